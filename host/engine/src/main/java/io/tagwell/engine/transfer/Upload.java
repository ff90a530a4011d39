package io.tagwell.engine.transfer;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.FileStream;
import io.tagwell.store.disk.WritableFile;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** A file that was sent to the hub, kept on disk so that it can be read several times. Closing deletes it. */
final class Upload implements Closeable {
    private static final int BLOCK_BYTES = 1 << 16;

    /** Called for each block. It throws to stop the work. */
    interface Guard {
        void check() throws IOException;
    }

    private final Disk disk;
    private final Path path;
    private final Guard guard;
    private final AtomicLong size = new AtomicLong();
    private final AtomicLong bytesRead = new AtomicLong();

    Upload(Disk disk, Path path, Guard guard) {
        this.disk = disk;
        this.path = path;
        this.guard = guard;
    }

    void receive(InputStream body) throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        try (WritableFile out = disk.create(path)) {
            for (int count = body.readNBytes(block, 0, BLOCK_BYTES);
                    count > 0;
                    count = body.readNBytes(block, 0, BLOCK_BYTES)) {
                guard.check();
                out.write(ByteBuffer.wrap(block, 0, count));
                size.addAndGet(count);
            }
        }
    }

    long size() {
        return size.get();
    }

    /** By all its readers together. */
    long bytesRead() {
        return bytesRead.get();
    }

    InputStream open() throws IOException {
        return new FilterInputStream(new FileStream(disk.read(path), size())) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                guard.check();
                int count = super.read(into, offset, length);
                bytesRead.addAndGet(Math.max(0, count));
                return count;
            }
        };
    }

    @Override
    public void close() throws IOException {
        disk.delete(path);
    }
}
