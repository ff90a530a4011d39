package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A temporary file in which one read keeps decoded samples that do not fit its memory. Closing deletes it. */
final class Scratch implements Closeable {
    private final Disk disk;
    private final Path path;
    private final WritableFile out;
    private @Nullable ReadableFile in;
    private long size;

    Scratch(Disk disk, Path path) throws IOException {
        this.disk = disk;
        this.path = path;
        this.out = disk.create(path);
    }

    /** Appends the first bytes of the array, and returns their offset. */
    long append(byte[] bytes, int length) throws IOException {
        out.write(ByteBuffer.wrap(bytes, 0, length));
        size += length;
        return size - length;
    }

    byte[] read(long offset, int length) throws IOException {
        if (in == null) {
            in = disk.read(path);
        }
        byte[] bytes = new byte[length];
        if (in.read(offset, ByteBuffer.wrap(bytes)) != length) {
            throw new IOException("The temporary file " + path + " ends early");
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        try (out) {
            if (in != null) {
                in.close();
            }
        } finally {
            disk.delete(path);
        }
    }
}
