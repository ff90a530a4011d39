package io.tagwell.engine.routing;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.records.StoredMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * A look at messages as they pass. Unlike a {@link Feed} it holds nothing of the journal: what its short queue has no
 * room for is only counted. Thread-safe.
 */
public final class Tap implements AutoCloseable {
    /** Of a longer payload it keeps the start. */
    public static final int MAX_PAYLOAD_BYTES = 64 << 10;

    private static final int QUEUE_BYTES = 1 << 20;
    private static final int OVERHEAD_BYTES = 100;
    private static final int MAX_CONTINUATION_BYTES = 3;

    /** @param payloadBytes the size of the whole payload */
    public record Seen(long arrivalMicros, String topic, byte[] payload, int payloadBytes) {}

    /** @param skipped how many messages came after these and are left out */
    public record Taken(List<Seen> messages, long skipped) {}

    private final Router router;
    private final TopicFilter filter;
    private volatile Predicate<String> allowed;
    private List<Seen> queue = new ArrayList<>();
    private int queuedBytes;
    private long skipped;

    Tap(Router router, TopicFilter filter, Predicate<String> allowed) {
        this.router = router;
        this.filter = filter;
        this.allowed = allowed;
    }

    /** Narrows the filter from now on. The router's thread asks the test, so it must be quick. */
    public void allow(Predicate<String> topics) {
        allowed = topics;
    }

    void offer(StoredMessage stored) {
        if (filter.matches(stored.topic()) && allowed.test(stored.topic())) {
            enqueue(stored);
        }
    }

    private synchronized void enqueue(StoredMessage stored) {
        if (queuedBytes >= QUEUE_BYTES) {
            skipped++;
            return;
        }
        byte[] payload = stored.message().payload();
        Seen seen = new Seen(stored.arrivalMicros(), stored.topic(), startOf(payload), payload.length);
        queue.add(seen);
        queuedBytes += OVERHEAD_BYTES + seen.topic().length() + seen.payload().length;
    }

    /** Cuts between characters, so that the start of a text is still text. */
    private static byte[] startOf(byte[] payload) {
        if (payload.length <= MAX_PAYLOAD_BYTES) {
            return payload;
        }
        int end = MAX_PAYLOAD_BYTES;
        while (end > MAX_PAYLOAD_BYTES - MAX_CONTINUATION_BYTES && (payload[end] & 0xC0) == 0x80) {
            end--;
        }
        return Arrays.copyOf(payload, end);
    }

    /** All that has passed since the last call. */
    public synchronized Taken take() {
        Taken taken = new Taken(queue, skipped);
        queue = new ArrayList<>();
        queuedBytes = 0;
        skipped = 0;
        return taken;
    }

    @Override
    public void close() {
        router.remove(this);
    }
}
