package io.tagwell.store.history.embedded;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Files as they were at one moment, oldest first, which stay readable until this is closed. */
final class Pinned implements AutoCloseable {
    private final List<StoredFile> files;
    private final long sealedThrough;
    private final AtomicBoolean closed = new AtomicBoolean();

    Pinned(List<StoredFile> files, long sealedThrough) {
        this.files = files;
        this.sealedThrough = sealedThrough;
        files.forEach(StoredFile::pin);
    }

    List<StoredFile> all() {
        return files;
    }

    List<StoredFile> sampleFiles() {
        return files.stream().filter(file -> !file.place().archive()).toList();
    }

    List<StoredFile> archives() {
        return files.stream().filter(file -> file.place().archive()).toList();
    }

    long sealedThrough() {
        return sealedThrough;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            files.forEach(StoredFile::unpin);
        }
    }
}
