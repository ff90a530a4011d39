package io.tagwell.engine.ingest;

import java.io.IOException;

/** Hears how a message ended: exactly one call. Usually on the journal's thread, so it must be quick and never block. */
public interface Outcome {
    /** It is on disk. */
    void stored();

    /** It can never be taken, and the refusal is on disk. */
    void refused(String reason);

    /** The fault is ours, and passing. The sender must not be acknowledged. */
    void failed(IOException cause);
}
