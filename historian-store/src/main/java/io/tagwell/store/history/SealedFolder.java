package io.tagwell.store.history;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Micros;
import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of sealed files: which there are, how far they reach, and how one arrives or is set aside. Thread-safe. */
final class SealedFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SealedFolder.class);
    private static final String TEMPORARY = ".tmp";
    private static final String DAMAGED = ".damaged";
    private static final String MARK = "v" + SealedFile.FORMAT + "_sealed_through_";
    private static final Pattern MARK_NAME = Pattern.compile(MARK + "(\\d{1,19})");
    private static final Pattern VERSIONED_NAME = Pattern.compile("v(\\d{1,9})_");

    private final Disk disk;
    private final Path folder;
    private final SeriesNames names;
    private final DamageListener damage;
    private final FooterCache footers = new FooterCache();
    private final AtomicLong scratchFiles = new AtomicLong();
    private final AtomicReference<List<SealedFile>> files = new AtomicReference<>(List.of());
    private volatile long sealedThrough;
    private volatile @Nullable Path mark;

    private SealedFolder(Disk disk, Path folder, SeriesNames names, DamageListener damage) {
        this.disk = disk;
        this.folder = folder;
        this.names = names;
        this.damage = damage;
    }

    static SealedFolder open(Disk disk, Path folder, SeriesNames names, DamageListener damage) throws IOException {
        SealedFolder opened = new SealedFolder(disk, folder, names, damage);
        opened.recover();
        return opened;
    }

    private void recover() throws IOException {
        disk.createDirectories(folder);
        // A process that was killed may have renamed a file and not synced the folder. The journal is about to trust
        // it.
        disk.syncFolder(folder);
        List<SealedFile> found = new ArrayList<>();
        List<Path> leftovers = new ArrayList<>();
        TreeMap<Long, Path> marks = new TreeMap<>();
        long through = 0;
        for (Path path : disk.list(folder)) {
            String name = path.getFileName().toString();
            boolean setAside = name.endsWith(DAMAGED);
            Optional<SealedFile> file =
                    SealedFile.parse(setAside ? name.substring(0, name.length() - DAMAGED.length()) : name);
            if (file.isPresent()) {
                through = Math.max(through, file.get().through());
                if (!setAside) {
                    found.add(file.get());
                }
            } else if (name.endsWith(TEMPORARY)) {
                leftovers.add(path);
            } else {
                refuseNewerFormat(path, name);
                Matcher marked = MARK_NAME.matcher(name);
                if (marked.matches()) {
                    marks.put(Long.parseLong(marked.group(1)), path);
                }
            }
        }
        Map.Entry<Long, Path> newestMark = marks.pollLastEntry();
        if (newestMark != null) {
            through = Math.max(through, newestMark.getKey());
            mark = newestMark.getValue();
        }
        leftovers.addAll(marks.values());
        for (Path leftover : leftovers) {
            disk.delete(leftover);
        }
        found.sort(Comparator.comparingLong(SealedFile::through));
        files.set(List.copyOf(found));
        sealedThrough = through;
    }

    private static void refuseNewerFormat(Path path, String name) throws IOException {
        Matcher versioned = VERSIONED_NAME.matcher(name);
        if (versioned.lookingAt() && Integer.parseInt(versioned.group(1)) > SealedFile.FORMAT) {
            throw new IOException("The history file " + path + " has format " + versioned.group(1)
                    + ", and this Tagwell reads format " + SealedFile.FORMAT
                    + ". Use the newer Tagwell that wrote it.");
        }
    }

    long sealedThrough() {
        return sealedThrough;
    }

    /** Oldest first. The list never changes. */
    List<SealedFile> files() {
        return requireNonNull(files.get());
    }

    /** Makes a head's published rows durable. One call at a time; one that failed can be repeated. */
    void seal(Head head, long through) throws IOException {
        if (head.published().rows() == 0) {
            moveMark(through);
        } else {
            SealedFile file = write(head, through);
            files.updateAndGet(
                    old -> Stream.concat(old.stream(), Stream.of(file)).toList());
        }
        sealedThrough = through;
    }

    private SealedFile write(Head head, long through) throws IOException {
        Path temporary = folder.resolve("seal" + TEMPORARY);
        try {
            SealedFile file;
            try (WritableFile out = disk.create(temporary)) {
                file = new SealWriter(out, names, sealedThrough, through).write(head);
                out.sync();
            }
            disk.rename(temporary, folder.resolve(file.name()));
            disk.syncFolder(folder);
            return file;
        } catch (IOException | RuntimeException e) {
            try {
                disk.delete(temporary);
            } catch (IOException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }

    /** The mark is an empty file whose name is the sequence: moving it is atomic, and needs no space. */
    private void moveMark(long through) throws IOException {
        Path moved = folder.resolve(MARK + through);
        Path old = mark;
        if (old == null || !disk.exists(old)) {
            try (WritableFile out = disk.create(moved)) {
                out.sync();
            }
        } else if (!old.equals(moved)) {
            disk.rename(old, moved);
        }
        mark = moved;
        disk.syncFolder(folder);
    }

    List<RowGroup> rowGroups(SealedFile file) throws IOException {
        List<RowGroup> groups = footers.get(file);
        if (groups == null) {
            groups = read(file, in -> ParquetFooter.read(in, file));
            footers.put(file, groups);
        }
        return groups;
    }

    /** The group's rows that the query wants, with ranks in place of series. */
    Samples rows(SealedFile file, RowGroup group, Query query) throws IOException {
        return read(file, in -> new RowGroupReader(in, group).read(query));
    }

    Scratch scratch() throws IOException {
        return new Scratch(disk, folder.resolve("read-" + scratchFiles.incrementAndGet() + TEMPORARY));
    }

    private interface FileRead<T> {
        T from(ReadableFile file) throws IOException;
    }

    /** Opens the file for each step, so that a read across thousands of files holds none open. */
    private <T> T read(SealedFile file, FileRead<T> step) throws IOException {
        Path path = folder.resolve(file.name());
        try (ReadableFile in = disk.read(path)) {
            return step.from(in);
        } catch (DamagedFileException e) {
            throw setAside(file, "is damaged (" + e.getMessage() + ")", e);
        } catch (NoSuchFileException e) {
            throw setAside(file, "is missing or damaged", e);
        }
    }

    /** Takes the file out of history, reports that once, and returns what the read must throw. */
    private synchronized IOException setAside(SealedFile file, String problem, IOException cause) {
        Path path = folder.resolve(file.name());
        Path aside = folder.resolve(file.name() + DAMAGED);
        boolean first = files().contains(file);
        if (first) {
            files.updateAndGet(
                    old -> old.stream().filter(other -> !other.equals(file)).toList());
            try {
                if (disk.exists(path)) {
                    disk.rename(path, aside);
                    disk.syncFolder(folder);
                }
            } catch (IOException e) {
                LOG.warn("Could not set the damaged history file {} aside", path, e);
            }
        }
        String report = "The history file " + path + " " + problem + ". History no longer shows its " + file.samples()
                + " samples from " + Micros.toInstant(file.extent().minTime()) + " to "
                + Micros.toInstant(file.extent().maxTime()) + "."
                + (disk.exists(aside) ? " It is set aside as " + aside.getFileName() + "." : "");
        if (first) {
            damage.damaged(report);
        }
        return new IOException(report, cause);
    }
}
