package io.tagwell.store.segment;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.OpenFiles;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of a log. Beside the segments lies an empty range file, whose name says which segments there should be.
 * Renaming it takes no space, makes a trim atomic, and tells a lost segment from a trimmed one.
 */
final class SegmentFolder {
    private static final Pattern RANGE = Pattern.compile("range-(\\d{1,10})-(\\d{1,10})-(\\d{1,18})");
    private static final Pattern NUMBERED = Pattern.compile("(\\d{10})-.*\\.(log|idx)");

    private final Disk disk;
    private final Path path;
    private long first = 1;
    private long last;
    private long lastAfter;
    private @Nullable Path rangeFile;

    SegmentFolder(Disk disk, Path path) {
        this.disk = disk;
        this.path = path;
    }

    Path path() {
        return path;
    }

    /** Finds the segments, oldest first, and clears away what a crash left of a trim or a thinning. Reads none of them. */
    synchronized List<Segment> load() throws IOException {
        disk.createDirectories(path);
        // After a kill, names may be only in the cache. Nothing may be built on them until they are durable.
        disk.syncFolder(path);
        List<Path> files = disk.list(path);
        for (Path file : files) {
            Matcher range = RANGE.matcher(name(file));
            if (range.matches()) {
                readRange(file, range);
            }
        }
        List<Segment> segments = new ArrayList<>();
        for (Path file : files) {
            if (name(file).endsWith(Segment.SUFFIX) && !name(file).startsWith(".") && !isTrimmed(file, first)) {
                Segment segment = Segment.named(path, name(file));
                try (ReadableFile in = disk.read(file)) {
                    segment.extend(in.size(), segment.after());
                }
                segments.add(segment);
            }
        }
        deleteBefore(first);
        disk.delete(draft());
        return withoutSuperseded(segments);
    }

    private List<Segment> withoutSuperseded(List<Segment> found) throws IOException {
        found.sort(Comparator.comparingLong(Segment::number).thenComparingInt(segment -> -segment.generation()));
        List<Segment> kept = new ArrayList<>();
        for (Segment segment : found) {
            Segment before = kept.isEmpty() ? null : kept.get(kept.size() - 1);
            if (before != null
                    && before.epoch() == segment.epoch()
                    && before.generation() > segment.generation()
                    && before.nextNumber() >= segment.nextNumber()) {
                disk.delete(segment.file());
                disk.delete(segment.indexFile());
            } else {
                kept.add(segment);
            }
        }
        return kept;
    }

    /** Where a thinned segment is written, until it is whole. */
    Path draft() {
        return path.resolve("thinning.tmp");
    }

    /** Should there be two range files, each number only rises, so the higher ones are the later. */
    private void readRange(Path file, Matcher range) {
        long foundFirst = Long.parseLong(range.group(1));
        long foundLast = Long.parseLong(range.group(2));
        if (foundFirst >= first && foundLast >= last) {
            first = foundFirst;
            last = foundLast;
            lastAfter = Long.parseLong(range.group(3));
            rangeFile = file;
        }
    }

    /** The number of the oldest segment that was not trimmed. */
    synchronized long first() {
        return first;
    }

    /** The number of a segment that is known to have been created, or 0. */
    synchronized long last() {
        return last;
    }

    /** The sequence that segment began after. */
    synchronized long lastAfter() {
        return lastAfter;
    }

    /** Call once the segment's name is durable. The note itself may be lost: it then merely knows less. */
    synchronized void noteNewest(Segment segment) throws IOException {
        rename(first, segment.number(), segment.after());
    }

    /** Durably gives up the segments before this one. */
    void noteOldest(Segment segment) throws IOException {
        synchronized (this) {
            rename(Math.max(first, segment.number()), last, lastAfter);
        }
        disk.syncFolder(path);
    }

    /** The files of a log that has just these segments, as far as they are synced. None may be deleted meanwhile. */
    Snapshot snapshot(List<Segment> segments) throws IOException {
        OpenFiles files = new OpenFiles();
        try {
            for (Segment segment : segments) {
                files.add(name(segment.file()), disk.read(segment.file()), segment.length());
            }
        } catch (IOException e) {
            try (files) {
                throw e;
            }
        }
        Segment newest = segments.get(segments.size() - 1);
        files.add(rangeName(segments.get(0).number(), newest.number(), newest.after()), new byte[0]);
        return files;
    }

    private static String rangeName(long first, long last, long lastAfter) {
        return "range-" + first + "-" + last + "-" + lastAfter;
    }

    void deleteBefore(long number) throws IOException {
        for (Path file : disk.list(path)) {
            if (isTrimmed(file, number)) {
                disk.delete(file);
            }
        }
    }

    private void rename(long newFirst, long newLast, long newLastAfter) throws IOException {
        Path next = path.resolve(rangeName(newFirst, newLast, newLastAfter));
        if (rangeFile == null || !disk.exists(rangeFile)) {
            disk.create(next).close();
        } else if (!next.equals(rangeFile)) {
            disk.rename(rangeFile, next);
        }
        rangeFile = next;
        first = newFirst;
        last = newLast;
        lastAfter = newLastAfter;
    }

    private static boolean isTrimmed(Path file, long first) {
        Matcher numbered = NUMBERED.matcher(name(file));
        return numbered.matches() && Long.parseLong(numbered.group(1)) < first;
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
