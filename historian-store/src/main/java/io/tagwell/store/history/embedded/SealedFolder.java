package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.WritableFile;
import io.tagwell.store.history.file.FileOutput;
import io.tagwell.store.history.file.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder of sealed files: which there are, how far they reach, and how one arrives, is replaced or is set aside.
 * Thread-safe. Its lock is never held while the disk works.
 */
final class SealedFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SealedFolder.class);
    private static final long NONE = Long.MAX_VALUE;

    /** Writes what a file holds. */
    interface Content {
        void writeTo(FileOutput out) throws IOException;
    }

    private final Disk disk;
    private final Path folder;
    private final DamageListener damage;
    private final AtomicLong temporaryFiles = new AtomicLong();
    private final List<SealedFile> damaged;
    private final Object markLock = new Object();
    private OptionalLong mark;
    private List<StoredFile> files = List.of();
    private long lastNumber;
    private long sealUnderWay = NONE;
    private volatile long sealedThrough;
    private volatile boolean closing;

    SealedFolder(Disk disk, Path folder, DamageListener damage) throws IOException {
        this.disk = disk;
        this.folder = folder;
        this.damage = damage;
        FolderScan scan = FolderScan.of(disk, folder);
        damaged = new CopyOnWriteArrayList<>(scan.damaged());
        mark = scan.mark();
        lastNumber = scan.highest(SealedFile.Place::generation);
        sealedThrough = Math.max(mark.orElse(0), scan.highest(SealedFile.Place::through));
        swap(
                List.of(),
                scan.files().stream()
                        .map(file -> new StoredFile(disk, folder.resolve(file.name()), file))
                        .toList());
    }

    long sealedThrough() {
        return sealedThrough;
    }

    synchronized Pinned pin(Predicate<StoredFile> wanted) {
        return new Pinned(files.stream().filter(wanted).toList(), sealedThrough);
    }

    /** The files that may be joined: none follows a seal that is still to take its place before it. */
    synchronized Pinned pinSettled() {
        return pin(file -> file.place().last() < sealUnderWay);
    }

    /** The place of a file that holds later versions than all before it. */
    synchronized SealedFile.Place nextPlace(boolean archive) {
        lastNumber++;
        return new SealedFile.Place(archive, lastNumber, lastNumber, lastNumber, 0);
    }

    /** The place of a file that replaces these neighbours. */
    synchronized SealedFile.Place placeOf(List<StoredFile> replaced) {
        return new SealedFile.Place(
                replaced.get(0).place().archive(),
                replaced.get(0).place().first(),
                replaced.get(replaced.size() - 1).place().last(),
                ++lastNumber,
                replaced.stream()
                        .mapToLong(file -> file.place().through())
                        .max()
                        .orElseThrow());
    }

    /** The place of the next seal. It stays the same until that seal succeeds. */
    synchronized SealedFile.Place placeOfSeal(long through) {
        if (sealUnderWay == NONE) {
            sealUnderWay = ++lastNumber;
        }
        return new SealedFile.Place(false, sealUnderWay, sealUnderWay, sealUnderWay, through);
    }

    /** Makes samples from the journal durable. One call at a time; one that failed can be repeated. */
    void seal(SealedFile.Place place, Content content) throws IOException {
        List<StoredFile> written = write(place, content, () -> false).stream().toList();
        if (written.isEmpty()) {
            moveMark(place.through());
        }
        synchronized (this) {
            swap(List.of(), written);
            sealedThrough = place.through();
            sealUnderWay = NONE;
        }
    }

    /**
     * Writes a file that takes the place of the given ones, if any. A crash leaves it or them.
     *
     * @return the new file, unless it had no content
     */
    Optional<StoredFile> replace(List<StoredFile> old, SealedFile.Place place, Content content) throws IOException {
        Optional<StoredFile> written = write(place, content, () -> closing);
        if (written.isEmpty() && place.through() > 0) {
            // The name that is about to go may be the only one that says how far the journal is sealed.
            moveMark(place.through());
        }
        List<StoredFile> removed = swap(old, written.stream().toList());
        try {
            for (StoredFile file : removed) {
                file.retire();
            }
            if (!removed.isEmpty()) {
                disk.syncFolder(folder);
            }
        } finally {
            removed.forEach(StoredFile::unpin);
        }
        return written;
    }

    /** Returns those of the old files that were still there. */
    private synchronized List<StoredFile> swap(List<StoredFile> old, List<StoredFile> added) {
        List<StoredFile> removed = old.stream().filter(files::contains).toList();
        files = Stream.concat(files.stream().filter(file -> !old.contains(file)), added.stream())
                .sorted(Comparator.comparingLong(file -> file.place().first()))
                .toList();
        return removed;
    }

    private Optional<StoredFile> write(SealedFile.Place place, Content content, BooleanSupplier cancelled)
            throws IOException {
        Path temporary = temporary("write");
        Optional<SealedFile> file = writeTemporary(temporary, place, content, cancelled);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        Path path = folder.resolve(file.get().name());
        try {
            disk.rename(temporary, path);
            disk.syncFolder(folder);
        } catch (IOException e) {
            deleteAfter(e, temporary);
            deleteAfter(e, path);
            throw e;
        }
        return Optional.of(new StoredFile(disk, path, file.get()));
    }

    /** Writes a file that is no part of history. Unpinning deletes it. */
    Optional<StoredFile> stage(Content content) throws IOException {
        Path path = temporary("import");
        return writeTemporary(path, new SealedFile.Place(false, 0, 0, 0, 0), content, () -> closing)
                .map(file -> new StoredFile(disk, path, file));
    }

    private Optional<SealedFile> writeTemporary(
            Path path, SealedFile.Place place, Content content, BooleanSupplier cancelled) throws IOException {
        Optional<FileOutput.Written> written;
        try (WritableFile out = disk.create(path)) {
            FileOutput output = new FileOutput(out, cancelled);
            content.writeTo(output);
            written = output.finish();
            if (written.isPresent()) {
                out.sync();
            }
        } catch (IOException | RuntimeException e) {
            deleteAfter(e, path);
            throw e;
        }
        if (written.isEmpty()) {
            disk.delete(path);
        }
        return written.map(done -> new SealedFile(place, done));
    }

    private void deleteAfter(Exception failure, Path path) {
        try {
            disk.delete(path);
        } catch (IOException second) {
            failure.addSuppressed(second);
        }
    }

    /** The mark is an empty file whose name is the sequence: moving it is atomic, and needs no space. */
    private void moveMark(long through) throws IOException {
        synchronized (markLock) {
            long reached = Math.max(through, mark.orElse(0));
            Path moved = folder.resolve(FolderScan.MARK + reached);
            Path old = folder.resolve(FolderScan.MARK + mark.orElse(0));
            if (mark.isEmpty() || !disk.exists(old)) {
                try (WritableFile out = disk.create(moved)) {
                    out.sync();
                }
            } else if (!old.equals(moved)) {
                disk.rename(old, moved);
            }
            mark = OptionalLong.of(reached);
            disk.syncFolder(folder);
        }
    }

    Scratch scratch() throws IOException {
        return new Scratch(disk, temporary("read"));
    }

    private Path temporary(String purpose) {
        return folder.resolve(purpose + "-" + temporaryFiles.incrementAndGet() + FolderScan.TEMPORARY);
    }

    long usableBytes() throws IOException {
        return disk.usableBytes(folder);
    }

    /** Makes every write but a seal fail at its next step. */
    void beginClosing() {
        closing = true;
    }

    boolean isClosing() {
        return closing;
    }

    /** Takes the file out of history, reports that once, and returns what the read must throw. */
    IOException setAside(StoredFile file, String problem, IOException cause) {
        Path path = folder.resolve(file.sealed().name());
        boolean first = !swap(List.of(file), List.of()).isEmpty();
        if (first) {
            damaged.add(file.sealed());
            try {
                moveMark(file.place().through());
            } catch (IOException e) {
                LOG.warn("Could not record how far the damaged history file {} reached", path, e);
            }
            try {
                file.setAside();
                disk.syncFolder(folder);
            } catch (IOException e) {
                LOG.warn("Could not set the damaged history file {} aside", path, e);
            }
        }
        String report = "The history file " + path + " " + problem + ". History no longer shows its "
                + file.sealed().describeContent() + "."
                + (isAside(file.sealed())
                        ? " It is set aside as " + file.sealed().name() + FolderScan.DAMAGED + "."
                        : "");
        if (first) {
            damage.damaged(report);
        }
        return new IOException(report, cause);
    }

    private boolean isAside(SealedFile file) {
        return disk.exists(folder.resolve(file.name() + FolderScan.DAMAGED));
    }

    /** A sentence for each file that was set aside and may have held wanted rows, until the operator removes it. */
    List<String> warnings(Selection wanted) {
        return damaged.stream()
                .filter(file -> wanted.overlaps(file.content().extent()) && isAside(file))
                .map(file -> "This result may be incomplete: a damaged history file with " + file.describeContent()
                        + " is set aside.")
                .toList();
    }
}
