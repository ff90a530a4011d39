package io.tagwell.broker.session;

import io.tagwell.engine.ingest.Outcome;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection's packets that wait for the journal. Each is answered once it is synced, in the order in which they came. */
final class Replies {
    private static final int MAX_WAITING_BYTES = 4 << 20;

    /** What one packet waits for. The journal's thread settles it, and the loop answers. */
    abstract class Reply implements Outcome {
        private final int bytes;
        private volatile boolean settled;
        private @Nullable String refusal;
        private @Nullable IOException failure;

        Reply(int bytes) {
            this.bytes = bytes;
            waiting.add(this);
            account(bytes);
        }

        /** At most one of the two is given. */
        abstract void answer(@Nullable String refused, @Nullable IOException failed);

        @Override
        public void stored() {
            settled = true;
            if (!woken.get() && woken.compareAndSet(false, true)) {
                loop.execute(wake);
            }
        }

        @Override
        public void refused(String reason) {
            refusal = reason;
            stored();
        }

        @Override
        public void failed(IOException cause) {
            failure = cause;
            stored();
        }
    }

    private final Executor loop;
    private final Runnable wake;
    private final IntakeBudget budget;
    private final Deque<Reply> waiting = new ArrayDeque<>(0);
    private final AtomicBoolean woken = new AtomicBoolean();
    private long waitingBytes;

    /** @param answered runs after each round of answers */
    Replies(Executor loop, IntakeBudget budget, Runnable answered) {
        this.loop = loop;
        this.budget = budget;
        wake = () -> {
            woken.set(false);
            answerSettled();
            answered.run();
        };
    }

    private void answerSettled() {
        while (!waiting.isEmpty() && waiting.peek().settled) {
            Reply reply = waiting.remove();
            account(-reply.bytes);
            reply.answer(reply.refusal, reply.failure);
        }
    }

    private void account(int bytes) {
        waitingBytes += bytes;
        budget.waitingBytes += bytes;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** Whether the client must wait with its next packet. With nothing waiting it never must, so all get their turn. */
    boolean isFull(int maxPackets) {
        return !waiting.isEmpty()
                && (waiting.size() >= maxPackets || waitingBytes >= MAX_WAITING_BYTES || budget.isSpent());
    }
}
