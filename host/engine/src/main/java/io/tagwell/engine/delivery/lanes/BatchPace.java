package io.tagwell.engine.delivery.lanes;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Spaces out the batches of destinations that have caught up. A batch costs as much as some twenty rows, so a hundred
 * destinations that each send whatever has just come would spend the processor on waking up. Thread-safe.
 */
public final class BatchPace {
    static final Duration SPACING = Duration.ofMillis(1).dividedBy(3);

    /** So that one message goes to many destinations at once, in a hub that is not busy. */
    static final int BURST = 300;

    static final Duration LONGEST_WAIT = Duration.ofMillis(100);

    private final LongSupplier nanoTime;
    private long nextTurn;

    BatchPace(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        nextTurn = nanoTime.getAsLong() - BURST * SPACING.toNanos();
    }

    /** Takes the hub's next turn, and tells how long it is until then. */
    public synchronized Duration takeTurn() {
        long now = nanoTime.getAsLong();
        long wait = Math.min(Math.max(nextTurn - now, -BURST * SPACING.toNanos()), LONGEST_WAIT.toNanos());
        nextTurn = now + wait + SPACING.toNanos();
        return Duration.ofNanos(Math.max(0, wait));
    }
}
