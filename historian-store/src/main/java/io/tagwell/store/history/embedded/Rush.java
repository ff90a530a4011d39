package io.tagwell.store.history.embedded;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Tells whether samples come so fast that the search for the smallest file would take the processor from ingest. They do
 * while heads fill within seconds of each other. Thread-safe.
 */
final class Rush implements BooleanSupplier {
    /** With a head of 32 MiB, about 40,000 samples a second. */
    private static final long FILL_NANOS = Duration.ofSeconds(30).toNanos();

    private final LongSupplier nanoTime;
    private long begun;
    private boolean filledFast;

    Rush(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        begun = nanoTime.getAsLong();
    }

    synchronized void headFilled() {
        long now = nanoTime.getAsLong();
        filledFast = now - begun < FILL_NANOS;
        begun = now;
    }

    @Override
    public synchronized boolean getAsBoolean() {
        return filledFast && nanoTime.getAsLong() - begun < FILL_NANOS;
    }
}
