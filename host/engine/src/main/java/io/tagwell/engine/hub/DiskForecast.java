package io.tagwell.engine.hub;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;

/** How fast the disk is filling for good, judged from its room over the last day. Thread-safe. */
final class DiskForecast {
    private static final int BURST_HOURS = 2;

    private final Window minutes = new Window(Duration.ofMinutes(5), 6);

    /** History seals at least hourly, so each of these steps has its share of the growth. */
    private final Window hours = new Window(Duration.ofHours(1), 24);

    /** @param roomBytes the free space, with what will be free again once the journal is trimmed or thinned */
    synchronized void note(Instant now, long roomBytes) {
        minutes.note(now, roomBytes);
        hours.note(now, roomBytes);
    }

    /** Nothing if the disk is not filling, or that is not yet known. */
    synchronized Optional<Duration> timeToFill(long bytes) {
        double bytesPerSecond = Math.max(sustained(), usual());
        return bytesPerSecond > 0
                ? Optional.of(Duration.ofSeconds((long) (Math.max(0, bytes) / bytesPerSecond)))
                : Optional.empty();
    }

    /** The growth that has not let up for half an hour. */
    private double sustained() {
        return minutes.rates.size() < minutes.steps ? 0 : Collections.min(minutes.rates);
    }

    /** The mean without the highest and the lowest hours, which a burst or a clear-out may have made. */
    private double usual() {
        int count = hours.rates.size();
        int outliers = count > 2 * BURST_HOURS ? BURST_HOURS : 1;
        return hours.rates.stream()
                .mapToDouble(Double::doubleValue)
                .sorted()
                .skip(outliers)
                .limit(Math.max(0, count - 2 * outliers))
                .average()
                .orElse(0);
    }

    /** The growth in each of the latest steps, in bytes a second. */
    private static final class Window {
        private final Duration step;
        private final int steps;
        private final Deque<Double> rates = new ArrayDeque<>();
        private Instant since = Instant.MAX;
        private long roomThen;

        Window(Duration step, int steps) {
            this.step = step;
            this.steps = steps;
        }

        void note(Instant now, long room) {
            // The first note, or the clock was set back.
            boolean afresh = now.isBefore(since);
            boolean complete = !afresh && !now.isBefore(since.plus(step));
            if (complete) {
                rates.add((double) (roomThen - room)
                        / Duration.between(since, now).toSeconds());
                if (rates.size() > steps) {
                    rates.remove();
                }
            }
            if (afresh || complete) {
                since = now;
                roomThen = room;
            }
        }
    }
}
