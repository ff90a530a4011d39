package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.history.file.Extent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file in use. Once it is replaced, it stays under a temporary name for as long as a reader has it pinned. */
final class StoredFile {
    private static final Logger LOG = LoggerFactory.getLogger(StoredFile.class);

    private final Disk disk;
    private final SealedFile sealed;

    /** The folder holds one, until it retires the file. */
    private final AtomicInteger pins = new AtomicInteger(1);

    /** Whether compaction has found a very large value in it. */
    volatile boolean bulky;

    private Path path;
    private boolean setAside;

    StoredFile(Disk disk, Path path, SealedFile sealed) {
        this.disk = disk;
        this.path = path;
        this.sealed = sealed;
    }

    SealedFile sealed() {
        return sealed;
    }

    SealedFile.Place place() {
        return sealed.place();
    }

    Extent extent() {
        return sealed.content().extent();
    }

    long bytes() {
        return sealed.content().bytes();
    }

    long samples() {
        return sealed.content().samples();
    }

    synchronized ReadableFile open() throws IOException {
        return disk.read(path);
    }

    void pin() {
        pins.incrementAndGet();
    }

    void unpin() {
        if (pins.decrementAndGet() == 0) {
            delete();
        }
    }

    private synchronized void delete() {
        try {
            if (!setAside) {
                disk.delete(path);
            }
        } catch (IOException e) {
            LOG.warn("Could not delete {}. The next start will.", path, e);
        }
    }

    /** Gives up its name at once, so that neither the next start nor another program takes it for history. */
    synchronized void retire() throws IOException {
        if (!setAside) {
            rename(FolderScan.TEMPORARY);
        }
    }

    synchronized void setAside() throws IOException {
        setAside = true;
        if (disk.exists(path)) {
            rename(FolderScan.DAMAGED);
        }
    }

    private void rename(String suffix) throws IOException {
        Path renamed = path.resolveSibling(sealed.name() + suffix);
        disk.rename(path, renamed);
        path = renamed;
    }
}
