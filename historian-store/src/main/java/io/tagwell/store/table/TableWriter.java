package io.tagwell.store.table;

import io.tagwell.api.value.Value;
import java.io.IOException;

/** Writes a table row by row, in bounded memory. It neither flushes nor closes its stream. One thread at a time. */
public interface TableWriter {
    /** Fills a cell of the current row, at most once. A null value leaves it empty. */
    void set(int column, Value value);

    void endRow() throws IOException;

    /** Writes the rest. */
    void finish() throws IOException;
}
