package io.tagwell.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A file read by offset. Thread-safe. */
public interface ReadableFile extends Closeable {
    /** Reads until the buffer is full or the file ends, and returns the number of bytes read. */
    int read(long offset, ByteBuffer into) throws IOException;

    long size() throws IOException;
}
