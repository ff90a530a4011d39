package io.tagwell.it.faults.disk;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Takes the name of {@link LocalDisk} in the campaign's copy of the distribution, and sends each change through the {@link Seam}. */
public final class FaultyDisk implements Disk {
    private final Disk real = new LocalDisk();
    private final Seam seam = Seam.over(real);

    @Override
    public void createDirectories(Path folder) throws IOException {
        real.createDirectories(folder);
    }

    @Override
    public WritableFile create(Path file) throws IOException {
        return seam.create(file);
    }

    @Override
    public WritableFile append(Path file) throws IOException {
        return seam.append(file);
    }

    @Override
    public ReadableFile read(Path file) throws IOException {
        return real.read(file);
    }

    @Override
    public List<Path> list(Path folder) throws IOException {
        return real.list(folder);
    }

    @Override
    public boolean exists(Path path) {
        return real.exists(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        seam.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        seam.delete(file);
    }

    @Override
    public void syncFolder(Path folder) throws IOException {
        seam.syncFolder(folder);
    }

    @Override
    public void resync(Path file, long from) throws IOException {
        seam.resync(file, from);
    }

    @Override
    public long usableBytes(Path folder) throws IOException {
        return seam.usableBytes(folder);
    }
}
