package io.tagwell.store.history;

import io.tagwell.api.value.Value;
import java.io.Closeable;
import java.io.IOException;

/**
 * Samples that enter history together or not at all, whatever fails. They may come in any order and any number: memory
 * does not grow with them. One thread at a time. Closing without a commit discards them.
 */
public interface HistoryImport extends Closeable {
    void add(int series, long timeMicros, Value value, int quality) throws IOException;

    /**
     * Makes the samples durable and readable, as later versions than those that are sealed. Where history's versions of
     * a sample already end with the imported ones, nothing is added, so importing twice changes nothing.
     *
     * @return how many samples were new
     */
    long commit() throws IOException;

    /** As {@link #commit}, but adds the versions whatever history's end with. For one who knows that they are new. */
    long commitAll() throws IOException;
}
