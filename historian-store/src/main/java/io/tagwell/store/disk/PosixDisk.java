package io.tagwell.store.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/**
 * The file system of Linux and its kin. It avoids {@code FileChannel}, which closes for everyone when one caller is
 * interrupted: bytes go through {@link RandomAccessFile}, and syncs through {@link AsynchronousFileChannel#force}, which
 * runs on the calling thread and ignores interrupts.
 */
final class PosixDisk implements Disk {
    /** The JDK copies each transfer through a native buffer of the same size. */
    private static final int MAX_TRANSFER = 1 << 20;

    @Override
    public void createDirectories(Path folder) throws IOException {
        Path absolute = folder.toAbsolutePath();
        Path parent = absolute.getParent();
        if (parent != null && !Files.isDirectory(absolute)) {
            createDirectories(parent);
            Files.createDirectories(absolute);
            syncFolder(parent);
        } else if (parent != null && Files.isWritable(parent) && Files.isReadable(parent)) {
            // An earlier call may have created it, and been killed or failed before its name was durable.
            syncFolder(parent);
        }
    }

    @Override
    public WritableFile create(Path file) throws IOException {
        Files.deleteIfExists(file);
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        return append(file);
    }

    @Override
    public WritableFile append(Path file) throws IOException {
        AsynchronousFileChannel syncer = AsynchronousFileChannel.open(file, WRITE);
        try {
            RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw");
            out.seek(out.length());
            return new Output(out, syncer);
        } catch (IOException e) {
            syncer.close();
            throw e;
        }
    }

    @Override
    public ReadableFile read(Path file) throws IOException {
        try {
            return new Input(new RandomAccessFile(file.toFile(), "r"));
        } catch (FileNotFoundException e) {
            // That exception also stands for "permission denied" and "too many open files".
            throw Files.notExists(file) ? new NoSuchFileException(file.toString()) : e;
        }
    }

    @Override
    public List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }

    @Override
    public boolean exists(Path path) {
        return Files.exists(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(folder, READ)) {
            channel.force(true);
        }
    }

    /** Linux marks pages clean when it fails to write them. Writing the same bytes over them makes it try again. */
    @Override
    public void resync(Path file, long from) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            byte[] chunk = new byte[64 << 10];
            bytes.seek(from);
            for (int count = bytes.read(chunk); count > 0; count = bytes.read(chunk)) {
                bytes.seek(bytes.getFilePointer() - count);
                bytes.write(chunk, 0, count);
            }
            bytes.getFD().sync();
        }
    }

    @Override
    public long usableBytes(Path folder) throws IOException {
        return Files.getFileStore(folder).getUsableSpace();
    }

    private record Output(RandomAccessFile file, AsynchronousFileChannel syncer) implements WritableFile {
        @Override
        @SuppressWarnings("ByteBufferBackingArray") // hasArray is checked and arrayOffset applied
        public void write(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                int length = Math.min(bytes.remaining(), MAX_TRANSFER);
                if (bytes.hasArray()) {
                    file.write(bytes.array(), bytes.arrayOffset() + bytes.position(), length);
                    bytes.position(bytes.position() + length);
                } else {
                    byte[] copy = new byte[length];
                    bytes.get(copy);
                    file.write(copy);
                }
            }
        }

        @Override
        public void sync() throws IOException {
            syncer.force(false); // fdatasync, which covers the size too
        }

        @Override
        public void truncate(long size) throws IOException {
            if (size < file.length()) {
                file.setLength(size);
            }
        }

        @Override
        public long size() throws IOException {
            return file.length();
        }

        @Override
        public void close() throws IOException {
            try (syncer) {
                file.close();
            }
        }
    }

    private record Input(RandomAccessFile file) implements ReadableFile {
        @Override
        public synchronized int read(long offset, ByteBuffer into) throws IOException {
            file.seek(offset);
            int start = into.position();
            boolean more = true;
            while (more && into.hasRemaining()) {
                more = readSome(into);
            }
            return into.position() - start;
        }

        @SuppressWarnings("ByteBufferBackingArray") // hasArray is checked and arrayOffset applied
        private boolean readSome(ByteBuffer into) throws IOException {
            int length = Math.min(into.remaining(), MAX_TRANSFER);
            int count;
            if (into.hasArray()) {
                count = file.read(into.array(), into.arrayOffset() + into.position(), length);
                into.position(into.position() + Math.max(count, 0));
            } else {
                byte[] copy = new byte[length];
                count = file.read(copy);
                into.put(copy, 0, Math.max(count, 0));
            }
            return count > 0;
        }

        @Override
        public synchronized long size() throws IOException {
            return file.length();
        }

        @Override
        public synchronized void close() throws IOException {
            file.close();
        }
    }
}
