package io.tagwell.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A file that grows at its end. One thread at a time. Closing does not sync. */
public interface WritableFile extends Closeable {
    /** Appends all that remains of the buffer. If it throws, any part may have been written. */
    void write(ByteBuffer bytes) throws IOException;

    /** Makes the content and size durable. If it throws, what was not synced before may be lost whatever follows. */
    void sync() throws IOException;

    void truncate(long size) throws IOException;

    long size() throws IOException;
}
