package io.tagwell.store.binary;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reading or rewriting a record takes several times its size. Background threads take turns at records that are large
 * for this heap, so that their copies do not add up. A thread's turn begins with the first such record that it
 * {@linkplain #expect expects}, and lasts until it closes its work.
 */
public final class BulkyWork implements AutoCloseable {
    private static final long BULKY_BYTES =
            Math.max(4L << 20, Runtime.getRuntime().maxMemory() / 128);

    /** A thread that is stuck in its turn, on a disk or a lock, must not stop the others for good. */
    private static final long PATIENCE_SECONDS = 10;

    private static final ReentrantLock TURN = new ReentrantLock(true);
    private static final ThreadLocal<@Nullable BulkyWork> OPEN = new ThreadLocal<>();

    private boolean asked;
    private boolean inTurn;

    private BulkyWork() {}

    /** One at a time on a thread. */
    public static BulkyWork begin() {
        BulkyWork work = new BulkyWork();
        OPEN.set(work);
        return work;
    }

    public static boolean isBulky(long bytes) {
        return bytes >= BULKY_BYTES;
    }

    /** Call before holding this many bytes in one piece. It waits only on a thread that has begun such work. */
    public static void expect(long bytes) {
        BulkyWork work = isBulky(bytes) ? OPEN.get() : null;
        if (work != null && !work.asked) {
            work.asked = true;
            try {
                work.inTurn = TURN.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        OPEN.remove();
        if (inTurn) {
            TURN.unlock();
        }
    }
}
