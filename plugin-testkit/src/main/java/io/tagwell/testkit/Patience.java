package io.tagwell.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Waits for conditions. */
public final class Patience {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private Patience() {}

    /**
     * Fails the test unless the condition comes true within 30 seconds. An exception from it counts as "not yet".
     *
     * @param awaited completes "Waited in vain for"
     */
    public static void until(String awaited, Callable<Boolean> condition) {
        until(Duration.ofSeconds(30), condition, () -> "Waited in vain for " + awaited);
    }

    /** Fails the test unless the condition comes true in time. An exception from it counts as "not yet". */
    static void until(Duration limit, Callable<Boolean> condition, Supplier<String> complaint) {
        long start = System.nanoTime();
        while (true) {
            Exception last = null;
            try {
                if (condition.call()) {
                    return;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                last = e;
            } catch (Exception e) {
                last = e;
            }
            if (System.nanoTime() - start > limit.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new AssertionError(complaint.get(), last);
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
