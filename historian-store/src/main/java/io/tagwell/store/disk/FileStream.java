package io.tagwell.store.disk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The start of an open file, whatever is appended to it later. Closing it closes the file. */
public final class FileStream extends InputStream {
    private final ReadableFile file;
    private final long length;
    private long position;

    public FileStream(ReadableFile file, long length) {
        this.file = file;
        this.length = length;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
        int count = file.read(position, ByteBuffer.wrap(into, offset, (int) Math.min(wanted, length - position)));
        position += count;
        return count == 0 && wanted > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
