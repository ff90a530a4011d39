package io.tagwell.engine.delivery.lanes;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Remembers where a live lane's cursor was a while ago, for a destination that learns of an outage late. */
final class RewindWindow {
    private static final long NO_WINDOW = Long.MAX_VALUE;
    private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Passed(long nanos, long sequence) {}

    private final Deque<Passed> trail = new ArrayDeque<>();
    private long start;

    RewindWindow(long storedStart, long cursor) {
        start = storedStart < cursor ? storedStart : NO_WINDOW;
    }

    /** Notes the cursor while the destination is well, and lets go of what has left the window. */
    void note(long cursor, Duration window) {
        if (window.isZero()) {
            close();
            return;
        }
        long now = System.nanoTime();
        start = Math.min(start, cursor);
        if (trail.isEmpty() || now - trail.getLast().nanos() >= STEP_NANOS) {
            trail.add(new Passed(now, cursor));
        }
        while (!trail.isEmpty() && now - trail.getFirst().nanos() >= window.toNanos()) {
            start = trail.remove().sequence();
        }
    }

    /** Nothing before the cursor needs to be sent again. */
    void close() {
        trail.clear();
        start = NO_WINDOW;
    }

    /** The sequence after which rows are sent again if an outage began now. */
    long start(long cursor) {
        return Math.min(start, cursor);
    }
}
