package io.tagwell.store.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * An open file that Windows lets others rename and delete, as it does not a {@code RandomAccessFile}. Unlike a
 * {@code FileChannel}, it stays open when a caller is interrupted.
 */
final class SharedFile implements ReadableFile, WritableFile {
    /** The JDK copies each transfer through a native buffer of the same size, which its thread then keeps. */
    private static final int MAX_TRANSFER = 256 << 10;

    private final AsynchronousFileChannel channel;

    private SharedFile(AsynchronousFileChannel channel) {
        this.channel = channel;
    }

    static SharedFile toRead(Path file) throws IOException {
        return new SharedFile(AsynchronousFileChannel.open(file, READ));
    }

    static SharedFile toWrite(Path file) throws IOException {
        return new SharedFile(AsynchronousFileChannel.open(file, READ, WRITE));
    }

    @Override
    public int read(long offset, ByteBuffer into) throws IOException {
        int total = 0;
        while (into.hasRemaining()) {
            int count = await(channel.read(nextTransfer(into), offset + total));
            if (count < 0) {
                break;
            }
            into.position(into.position() + count);
            total += count;
        }
        return total;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        write(size(), bytes);
    }

    void write(long offset, ByteBuffer bytes) throws IOException {
        for (long next = offset; bytes.hasRemaining(); ) {
            int count = await(channel.write(nextTransfer(bytes), next));
            bytes.position(bytes.position() + count);
            next += count;
        }
    }

    @Override
    public void sync() throws IOException {
        channel.force(true);
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static ByteBuffer nextTransfer(ByteBuffer buffer) {
        return buffer.slice(buffer.position(), Math.min(buffer.remaining(), MAX_TRANSFER));
    }

    private static int await(Future<Integer> transfer) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return transfer.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
