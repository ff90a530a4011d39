package io.tagwell.engine.decoders;

import io.tagwell.engine.threads.Deadline;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Asks one decoder to get past a sequence, save all that it has done, and stand still. Either side may end it. */
final class Halt {
    private final long sequence;
    private final Runnable wake;
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final AtomicBoolean over = new AtomicBoolean();

    Halt(long sequence, Runnable wake) {
        this.sequence = sequence;
        this.wake = wake;
    }

    boolean isDueAt(long decodedThrough) {
        return !isOver() && decodedThrough >= sequence;
    }

    void begin() {
        reached.complete(true);
    }

    /** Ends it unless the decoder stands still in time. */
    void await(Deadline deadline) {
        if (!reached.completeOnTimeout(false, deadline.left().toNanos(), TimeUnit.NANOSECONDS)
                .join()) {
            end();
        }
    }

    boolean isOver() {
        return over.get();
    }

    /** False if it had ended already. */
    boolean end() {
        boolean ended = over.compareAndSet(false, true);
        wake.run();
        return ended;
    }
}
