package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One node's data messages that cannot be read until a birth, or a missing message, has come. */
final class HeldData {
    /** About what the heap spends on one, besides its bytes. */
    private static final int OVERHEAD_BYTES = 128;

    /**
     * @param device null for the node itself
     * @param needsBirth see {@link Birth#isNeededFor}
     */
    record Held(@Nullable String device, long order, long arrivalMicros, boolean needsBirth, byte[] payload) {
        long bytes() {
            return (long) OVERHEAD_BYTES + payload.length;
        }

        String topic(Node node) {
            return new SparkplugTopic(
                            node.group, device == null ? MessageType.NDATA : MessageType.DDATA, node.id, device)
                    .toString();
        }
    }

    /** The node itself is under the empty name, which no device has. */
    private final Map<String, NavigableMap<Long, Held>> byDevice = new TreeMap<>();

    private long bytes;

    void add(Held held) {
        byDevice.computeIfAbsent(held.device() == null ? "" : held.device(), unused -> new TreeMap<>())
                .put(held.order(), held);
        bytes += held.bytes();
    }

    /** Takes each device's oldest, for as long as they pass the test. */
    List<Held> takeWhile(Predicate<Held> test) {
        List<Held> taken = new ArrayList<>();
        for (NavigableMap<Long, Held> queue : byDevice.values()) {
            while (!queue.isEmpty() && test.test(queue.firstEntry().getValue())) {
                Held held = queue.pollFirstEntry().getValue();
                bytes -= held.bytes();
                taken.add(held);
            }
        }
        byDevice.values().removeIf(Map::isEmpty);
        return taken;
    }

    /** One for each device that has any. */
    List<Held> oldest() {
        return byDevice.values().stream()
                .map(queue -> queue.firstEntry().getValue())
                .toList();
    }

    List<Held> all() {
        return byDevice.values().stream()
                .flatMap(queue -> queue.values().stream())
                .toList();
    }

    int size() {
        return byDevice.values().stream().mapToInt(Map::size).sum();
    }

    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return byDevice.isEmpty();
    }
}
