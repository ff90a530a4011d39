package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Every node that has been heard of, within a limit on what their births may hold in all. */
final class Nodes {
    /** A node or device without metrics takes about as much memory as this many of them. */
    private static final int DEVICE_WEIGHT = 4;

    /** Names that send data and never a birth must not use up the room of real nodes. */
    private static final int MAX_UNBORN = 10_000;

    private static final int HELD_BYTES_PER_METRIC = 32;
    private static final long MAX_HELD_BYTES = 64 << 20;

    private final long maxMetrics;
    private final Queue<Node> newest = new ArrayDeque<>();
    private final Map<String, Node> byName = new LinkedHashMap<>();
    private long weight;

    /** Whether any has been removed, so that the world must be there even if it is empty. */
    boolean anyRemoved;

    Nodes(long maxMetrics) {
        this.maxMetrics = maxMetrics;
    }

    @Nullable
    Node find(String group, String id) {
        return byName.get(group + "/" + id);
    }

    /** The node or device whose samples have this topic. */
    @Nullable
    Device find(String topic) {
        String[] levels = topic.split("/", -1);
        Node node = levels[0].equals("sparkplug") && (levels.length == 3 || levels.length == 4)
                ? find(levels[1], levels[2])
                : null;
        return node == null ? null : levels.length == 3 ? node.self : node.devices.get(levels[3]);
    }

    Node obtain(String group, String id) {
        Node node = find(group, id);
        if (node == null) {
            node = new Node(group, id);
            byName.put(node.toString(), node);
            weight += DEVICE_WEIGHT;
            newest.add(node);
            if (newest.size() > MAX_UNBORN) {
                forgetIfUnborn(newest.remove());
            }
        }
        return node;
    }

    private void forgetIfUnborn(Node node) {
        if (node.bornMicros == 0 && node.devices.isEmpty() && node.held.isEmpty()) {
            byName.remove(node.toString());
            weight -= DEVICE_WEIGHT;
        }
    }

    /** Removes a device, or a node with its devices. */
    void remove(Device device) {
        Node node = device.node;
        for (Device each : device.id == null ? node.all() : List.of(device)) {
            weight -= DEVICE_WEIGHT + each.birth.size();
        }
        if (device.id == null) {
            byName.remove(node.toString());
            newest.remove(node);
        } else {
            node.devices.remove(device.id);
        }
        anyRemoved |= node.bornMicros != 0;
    }

    /** How much data may wait for births, in all. */
    long maxHeldBytes() {
        return Math.min(MAX_HELD_BYTES, maxMetrics * HELD_BYTES_PER_METRIC);
    }

    Device obtain(Node node, @Nullable String device) {
        return device == null
                ? node.self
                : node.devices.computeIfAbsent(device, id -> {
                    weight += DEVICE_WEIGHT;
                    return new Device(node, id);
                });
    }

    /** Checks that this many more metrics fit. */
    void checkRoom(long metrics) throws WireException {
        if (metrics > 0 && weight + metrics > maxMetrics) {
            throw new WireException(
                    "The hub is at the limit of " + maxMetrics + " Sparkplug metrics, which its heap sets");
        }
    }

    void added(long metrics) {
        weight += metrics;
    }

    Collection<Node> all() {
        return byName.values();
    }
}
