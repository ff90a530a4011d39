package io.tagwell.store.journal;

import java.io.IOException;

/** Hears how an append ended. It must be quick and must not block: the next commit waits for it. */
public interface AppendListener {
    /** The record is on disk. */
    void stored(long sequence);

    /** The record must not be acknowledged. No reader sees it before the next start. */
    void failed(IOException cause);
}
