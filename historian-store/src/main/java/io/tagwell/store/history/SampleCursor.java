package io.tagwell.store.history;

import io.tagwell.api.value.Value;
import java.io.Closeable;
import java.io.IOException;

/** A read in progress, which seals do not disturb. One thread at a time. The getters describe the current sample. */
public interface SampleCursor extends Closeable {
    /** Moves to the next sample. False at the end. */
    boolean next() throws IOException;

    /** Goes back to before the first sample. The same samples come again, whatever has been written since. */
    void rewind() throws IOException;

    int series();

    long timeMicros();

    Value value();

    int quality();
}
