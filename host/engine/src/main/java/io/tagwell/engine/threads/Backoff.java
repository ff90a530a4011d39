package io.tagwell.engine.threads;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double from a quarter of a second up to 30 seconds. Not thread-safe. */
public final class Backoff {
    public static final Duration LONGEST = Duration.ofSeconds(30);
    private static final long FIRST_MILLIS = 250;

    private long nextMillis = FIRST_MILLIS;

    /** Shortened at random by up to a quarter, so that hubs which failed together do not return together. */
    public Duration next() {
        long wait = nextMillis;
        nextMillis = Math.min(wait * 2, LONGEST.toMillis());
        return Duration.ofMillis(wait - ThreadLocalRandom.current().nextLong(wait / 4));
    }

    public void reset() {
        nextMillis = FIRST_MILLIS;
    }
}
