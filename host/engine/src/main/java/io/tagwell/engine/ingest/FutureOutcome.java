package io.tagwell.engine.ingest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** An outcome that can be waited for. */
public final class FutureOutcome implements Outcome {
    private final CompletableFuture<Optional<String>> result = new CompletableFuture<>();

    @Override
    public void stored() {
        result.complete(Optional.empty());
    }

    @Override
    public void refused(String reason) {
        result.complete(Optional.of(reason));
    }

    @Override
    public void failed(IOException cause) {
        result.completeExceptionally(cause);
    }

    /** Returns once it is on disk: with the reason if it was refused. */
    public Optional<String> await() throws IOException {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        }
    }
}
