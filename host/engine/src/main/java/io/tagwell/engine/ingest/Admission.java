package io.tagwell.engine.ingest;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the hub takes messages now, and why not. Thread-safe. */
public final class Admission {
    private volatile @Nullable String noSpace;
    private volatile @Nullable IOException writeFailure;
    private volatile boolean closed;

    /** Why messages are not taken, or nothing if they are. */
    public Optional<String> obstacle() {
        String full = noSpace;
        return full != null ? Optional.of(full) : obstacleToReserve();
    }

    /** The same for writers that may use the disk reserve. */
    Optional<String> obstacleToReserve() {
        IOException failure = writeFailure;
        if (failure != null) {
            return Optional.of("The journal cannot be written: " + failure.getMessage());
        }
        return closed ? Optional.of("The hub is stopping") : Optional.empty();
    }

    /** @param reason what to tell senders, or null when there is space again */
    public void setNoSpace(@Nullable String reason) {
        noSpace = reason;
    }

    public void close() {
        closed = true;
    }

    /**
     * For the journal to call before each commit. After a failed one, records that were already on their way must fail
     * too, or they would be stored ahead of the ones that are sent again.
     */
    public void checkCommit() throws IOException {
        IOException failure = writeFailure;
        if (failure != null) {
            throw failure;
        }
    }

    void setWriteFailure(@Nullable IOException cause) {
        writeFailure = cause;
    }

    boolean hasWriteFailure() {
        return writeFailure != null;
    }
}
