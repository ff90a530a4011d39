package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.history.Pace;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Shares out the connections for reading. Each kind of read that waits for a client may have a quarter, so slow clients
 * hold up only their own kind. Thread-safe.
 */
final class ReadTurns {
    private static final int SHARES = 4;

    private final Semaphore all;
    private final Map<Pace, Semaphore> shares = new EnumMap<>(Pace.class);

    ReadTurns(int connections) {
        all = new Semaphore(connections, true);
        for (Pace pace : Pace.values()) {
            shares.put(pace, new Semaphore(pace == Pace.HUB ? connections : connections / SHARES, true));
        }
    }

    /** False if none came free in time. */
    boolean take(Pace pace, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        if (!share(pace).tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS)) {
            return false;
        }
        boolean taken = false;
        try {
            taken = all.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            return taken;
        } finally {
            if (!taken) {
                share(pace).release();
            }
        }
    }

    void giveBack(Pace pace) {
        all.release();
        share(pace).release();
    }

    private Semaphore share(Pace pace) {
        return requireNonNull(shares.get(pace));
    }
}
