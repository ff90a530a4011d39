package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.threads.Deadline;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the large messages and rows that all subscriptions together have taken and had no answer for. Small ones are
 * bounded by each destination's batches, and never wait here. Thread-safe.
 */
final class InFlightBudget {
    static final long LARGE_BYTES = 1 << 20;

    private static final int PARTS_OF_HEAP = 16;
    /** A pump that can send asks several times a second, so one that has not asked for this long has left the queue. */
    private static final Duration PLACE_KEPT = Duration.ofSeconds(1);

    private record Wish(long bytes, Deadline keptUntil) {}

    private final long limit;
    /** In the order of their coming. */
    private final Map<Share, Wish> waiting = new LinkedHashMap<>();

    private long used;

    InFlightBudget(long heapBytes) {
        limit = heapBytes / PARTS_OF_HEAP;
    }

    /** @param wake hears when there may be room, and must be quick */
    Share share(Runnable wake) {
        return new Share(wake);
    }

    /** One subscription's part. Its lock guards it. */
    final class Share {
        private final Runnable wake;
        private long held;

        private Share(Runnable wake) {
            this.wake = wake;
        }

        boolean isEmpty() {
            return held == 0;
        }

        /** One that has nothing in flight queues for its turn, and at last goes whatever its size. */
        boolean hasRoomFor(long bytes) {
            synchronized (waiting) {
                waiting.values().removeIf(wish -> wish.keptUntil().passed());
                if (held > 0) {
                    // Only half, so that a destination that hangs with a full pipeline leaves room for the others.
                    return waiting.isEmpty() && used + bytes <= limit / 2;
                }
                waiting.put(this, new Wish(bytes, Deadline.in(PLACE_KEPT)));
                long ahead = used
                        + waiting.entrySet().stream()
                                .takeWhile(other -> !other.getKey().equals(this))
                                .mapToLong(other -> other.getValue().bytes())
                                .sum();
                return ahead == 0 || ahead + bytes <= limit;
            }
        }

        boolean take(long bytes) {
            synchronized (waiting) {
                if (!hasRoomFor(bytes)) {
                    return false;
                }
                waiting.remove(this);
                held += bytes;
                used += bytes;
                return true;
            }
        }

        /** Gives back all but this much. */
        void keep(long bytes) {
            synchronized (waiting) {
                if (bytes < held) {
                    used -= held - bytes;
                    held = bytes;
                    waiting.keySet().forEach(other -> other.wake.run());
                }
            }
        }
    }
}
