package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts a batch's rows off as they are answered for. Thread-safe. */
final class PendingWrite {
    /** Loaded on the host's thread: Felix would keep a producer's, and so this bundle, if it lost a race for the class. */
    private static final WriteResult ACCEPTED = WriteResult.accepted();

    private final CompletableFuture<WriteResult> result = new CompletableFuture<>();
    private final Queue<Rejection> rejections = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered;

    PendingWrite(int rows) {
        unanswered = new AtomicInteger(rows);
    }

    CompletableFuture<WriteResult> result() {
        return result;
    }

    void answered() {
        if (unanswered.decrementAndGet() == 0) {
            result.complete(
                    rejections.isEmpty()
                            ? ACCEPTED
                            : WriteResult.acceptedExcept(rejections.stream()
                                    .sorted(Comparator.comparingInt(Rejection::row))
                                    .toList()));
        }
    }

    void reject(int row, String reason) {
        rejections.add(new Rejection(row, reason));
        answered();
    }

    void fail(Exception cause) {
        result.completeExceptionally(cause);
    }
}
