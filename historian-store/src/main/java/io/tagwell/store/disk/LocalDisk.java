package io.tagwell.store.disk;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;

/** The machine's own file system. */
public final class LocalDisk implements Disk {
    private static final Disk SYSTEM =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
                    ? new PosixDisk()
                    : new WindowsDisk();

    @Override
    public void createDirectories(Path folder) throws IOException {
        SYSTEM.createDirectories(folder);
    }

    @Override
    public WritableFile create(Path file) throws IOException {
        return SYSTEM.create(file);
    }

    @Override
    public WritableFile append(Path file) throws IOException {
        return SYSTEM.append(file);
    }

    @Override
    public ReadableFile read(Path file) throws IOException {
        return SYSTEM.read(file);
    }

    @Override
    public List<Path> list(Path folder) throws IOException {
        return SYSTEM.list(folder);
    }

    @Override
    public boolean exists(Path path) {
        return SYSTEM.exists(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        SYSTEM.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        SYSTEM.delete(file);
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        SYSTEM.syncFolder(folder);
    }

    @Override
    public void resync(Path file, long from) throws IOException {
        SYSTEM.resync(file, from);
    }

    @Override
    public long usableBytes(Path folder) throws IOException {
        return SYSTEM.usableBytes(folder);
    }
}
