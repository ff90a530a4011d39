package io.tagwell.store.journal;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A place in the journal. One thread at a time. Near the tail it reads from memory. */
public interface JournalReader<R> extends Closeable {
    /**
     * Returns the next records, without waiting for new ones. Empty only if none is left up to {@code through}.
     *
     * @param through the last sequence to look at; the tail if that is lower
     * @param maxBytes by encoded size. The first record is returned whatever its size.
     */
    List<JournalEntry<R>> read(long through, int maxRecords, int maxBytes) throws IOException;

    /** Everything up to this sequence has been returned or passed over. */
    long position();

    @Override
    void close();
}
