package io.tagwell.store.segment;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A durable log in one folder: commits, rolling over, recovery and trimming. Thread-safe. The rules that it follows are
 * in docs/formats/journal.md.
 */
public final class SegmentLog implements Closeable {
    /** How far a new epoch's sequences start beyond any that may have been seen. */
    public static final long EPOCH_JUMP = 1L << 32;

    private static final Logger LOG = LoggerFactory.getLogger(SegmentLog.class);

    private final Disk disk;
    private final LogFormat format;
    private final long segmentBytes;
    private final SegmentFolder folder;
    private final Quarantine quarantine;
    private final SegmentChain chain = new SegmentChain();
    private final SegmentReader reader;
    private final SecureRandom random = new SecureRandom();
    private final Object tailMoved = new Object();
    private final Object trimming = new Object();
    private final SegmentRewriter rewriter;

    /** The files before this number are known to be deleted. Guarded by {@link #trimming}. */
    private long deletedBefore;
    /** Fair, so that a busy writer lets a trim in. Guards the three fields below. */
    private final ReentrantLock writing = new ReentrantLock(true);

    private @Nullable SegmentWriter writer;
    /** A segment whose file may exist although creating it failed. No other may take its number. */
    private @Nullable Segment planned;

    private boolean needsNewEpoch;
    private volatile boolean closed;

    private SegmentLog(Disk disk, Path path, LogFormat format, long segmentBytes, DamageListener listener) {
        this.disk = disk;
        this.format = format;
        this.segmentBytes = segmentBytes;
        this.folder = new SegmentFolder(disk, path);
        this.quarantine = new Quarantine(disk, path, listener);
        this.reader = new SegmentReader(disk, format, chain, quarantine, this::beginEpoch);
        this.rewriter = new SegmentRewriter(disk, format, folder, chain, trimming);
    }

    /**
     * Opens or creates a log. It reads only the newest segment, and needs no free space.
     *
     * @param knownSequence a sequence that the log is known to have reached
     */
    public static SegmentLog open(
            Disk disk, Path path, LogFormat format, long segmentBytes, long knownSequence, DamageListener listener)
            throws IOException {
        SegmentLog log = new SegmentLog(disk, path, format, segmentBytes, listener);
        try {
            log.recover(knownSequence, listener);
            return log;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private void recover(long knownSequence, DamageListener listener) throws IOException {
        List<Segment> found = folder.load();
        Segment last = found.isEmpty() ? null : found.get(found.size() - 1);
        long afterLast = last == null ? 1 : last.nextNumber();
        // Only a closed segment is thinned, so there was another after it.
        long created = last != null && last.isThinned() ? afterLast : afterLast - 1;
        long nextNumber = Math.max(Math.max(folder.last(), created) + 1, folder.first());
        for (int i = 0; i + 1 < found.size(); i++) {
            findEnd(found.get(i), found.get(i + 1));
        }
        boolean damaged = false;
        boolean newestIsMissing = afterLast < nextNumber;
        if (last != null && newestIsMissing) {
            endAtLastMark(last);
        } else if (last != null) {
            Survey survey = Survey.of(disk, format, last);
            writer = SegmentWriter.recover(disk, format, last, survey);
            damaged = survey.damaged();
        }
        chain.addAll(found);
        long tail = last == null ? 0 : last.through();
        if (knownSequence > tail) {
            listener.damaged("The " + format.title() + " in " + folder.path() + " ends at record " + tail
                    + ", but record "
                    + knownSequence + " has been seen. It was deleted, cut short or restored from an older copy,"
                    + " and the records in between are lost.");
        }
        if (damaged || newestIsMissing || knownSequence > tail) {
            long seen = Math.max(Math.max(tail, knownSequence), folder.lastAfter());
            start(newEpoch(nextNumber, tail, seen + EPOCH_JUMP));
        } else if (last == null) {
            start(newEpoch(nextNumber, 0, 0));
        }
        reportMissingSegments();
        if (last != null && damaged) {
            reader.scanAll(last, frame -> {});
        }
    }

    private void findEnd(Segment segment, Segment next) throws IOException {
        if (next.number() == segment.nextNumber()) {
            segment.extend(segment.length(), next.previousTail());
        } else if (next.number() < segment.nextNumber()) {
            throw new IOException(
                    segment.file() + " and " + next.file() + " have the same number, so they belong to different"
                            + " copies of the " + format.title() + ". Restore one copy into an empty folder.");
        } else {
            endAtLastMark(segment);
        }
    }

    /** Without its successor to say where a segment ends, only what a mark vouches for is sure not to be abandoned. */
    private void endAtLastMark(Segment segment) throws IOException {
        segment.extend(
                segment.length(), Survey.of(disk, format, segment).lastMark().sequence());
    }

    private void reportMissingSegments() {
        long expected = folder.first();
        for (Segment segment : chain.all()) {
            String name = Quarantine.nameOfMissing(expected, segment.number() - 1);
            if (segment.number() > expected && !quarantine.isReported(name)) {
                beginEpoch();
                quarantine.report(
                        name,
                        "The " + format.title() + " files numbered " + expected + " to " + (segment.number() - 1)
                                + " are missing from " + folder.path()
                                + ". Their records are lost, and the others are kept.");
            }
            expected = segment.nextNumber();
        }
    }

    public SegmentChain segments() {
        return chain;
    }

    public SegmentReader reader() {
        return reader;
    }

    public SegmentRewriter rewriter() {
        return rewriter;
    }

    public long tail() {
        return chain.newest().through();
    }

    public boolean awaitPast(long sequence, Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        synchronized (tailMoved) {
            for (long left = nanos;
                    tail() <= sequence && !closed && left > 0;
                    left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(tailMoved, left);
            }
        }
        return tail() > sequence;
    }

    /**
     * Gives the frames the next sequences, writes them and syncs once.
     *
     * @param whenSynced told of their segment once they are durable, just before the tail moves
     */
    public void commit(FrameBuffer frames, Consumer<Segment> whenSynced) throws IOException {
        writing.lock();
        try {
            writable(segmentBytes).commit(frames, whenSynced);
        } finally {
            writing.unlock();
        }
        announce();
    }

    /** Moves on to an empty segment if the newest has at least this size and nothing past this sequence. */
    public void rollOver(long through, long minBytes) throws IOException {
        if (!isWorthRolling(through, minBytes)) {
            return;
        }
        writing.lock();
        try {
            if (isWorthRolling(through, minBytes)) {
                writable(0);
            }
        } finally {
            writing.unlock();
        }
    }

    private boolean isWorthRolling(long through, long minBytes) {
        Segment newest = chain.newest();
        return !newest.isEmpty() && newest.through() <= through && newest.length() >= minBytes;
    }

    /** Deletes the segments that hold nothing past this sequence, but never the newest. Commits do not wait for it. */
    public void trim(long through) throws IOException {
        synchronized (trimming) {
            requireOpen();
            // Taken first: a segment that is added meanwhile must not make this one look finished.
            Segment newest = chain.newest();
            List<Segment> needed = chain.after(through);
            Segment kept = needed.isEmpty() ? newest : needed.get(0);
            if (kept.number() > chain.oldest().number()) {
                folder.noteOldest(kept);
                chain.dropBefore(kept);
            }
            // Also when nothing more is given up: a delete that failed would hold its space until the next start.
            long first = chain.oldest().number();
            if (deletedBefore < first) {
                folder.deleteBefore(first);
                deletedBefore = first;
            }
        }
    }

    /** The synced records as they are after {@code meanwhile}, which sees none trimmed or thinned. Commits go on. */
    public Snapshot snapshot(Snapshot.Meanwhile meanwhile) throws IOException {
        synchronized (trimming) {
            requireOpen();
            meanwhile.run();
            return folder.snapshot(chain.all());
        }
    }

    /** As {@link #snapshot}, but commits wait too. */
    public Snapshot snapshotBetweenCommits(Snapshot.Meanwhile meanwhile) throws IOException {
        synchronized (trimming) {
            writing.lock();
            try {
                return snapshot(meanwhile);
            } finally {
                writing.unlock();
            }
        }
    }

    /** Goes on in a new epoch, far past this sequence and past the tail. */
    public void beginEpochPast(long sequence) throws IOException {
        writing.lock();
        try {
            writable(Long.MAX_VALUE);
            start(newEpoch(chain.newest().number() + 1, tail(), Math.max(sequence, tail()) + EPOCH_JUMP));
        } finally {
            writing.unlock();
        }
    }

    /** Returns a writer that has never failed, on a segment that is empty or below this size. */
    private SegmentWriter writable(long maxBytes) throws IOException {
        requireOpen();
        if (planned != null) {
            start(planned);
        }
        Segment newest = chain.newest();
        long tail = newest.through();
        boolean usable = writer != null && writer.isOpen();
        boolean epochIsUnused = newest.isEmpty() && newest.after() > newest.previousTail();
        boolean jump = needsNewEpoch && !epochIsUnused;
        needsNewEpoch = false;
        if (jump) {
            start(newEpoch(newest.number() + 1, tail, tail + EPOCH_JUMP));
        } else if (newest.isEmpty() && !usable) {
            writer = SegmentWriter.wipe(disk, format, newest);
        } else if (!newest.isEmpty() && (!usable || newest.length() >= maxBytes)) {
            start(new Segment(folder.path(), newest.number() + 1, tail, tail, newest.epoch(), random.nextLong()));
        }
        return requireNonNull(writer);
    }

    private Segment newEpoch(long number, long previousTail, long after) {
        return new Segment(
                folder.path(), number, previousTail, after, random.nextLong(1, Long.MAX_VALUE), random.nextLong());
    }

    /** A segment starts as an empty file, so that a full disk can still roll over, and then be trimmed. */
    private void start(Segment segment) throws IOException {
        planned = segment;
        if (writer != null) {
            writer.close();
        }
        disk.create(segment.file()).close();
        disk.syncFolder(folder.path());
        writer = new SegmentWriter(segment, format, disk.append(segment.file()));
        planned = null;
        chain.addAll(List.of(segment));
        announce();
        folder.noteNewest(segment);
    }

    private void beginEpoch() {
        writing.lock();
        try {
            needsNewEpoch = true;
            writable(segmentBytes);
        } catch (IOException e) {
            LOG.debug("The new epoch of {} will begin with the next commit", folder.path(), e);
        } finally {
            writing.unlock();
        }
    }

    private void announce() {
        synchronized (tailMoved) {
            tailMoved.notifyAll();
        }
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("The " + format.title() + " is closed");
        }
    }

    @Override
    public void close() {
        rewriter.stop();
        writing.lock();
        try {
            closed = true;
            if (writer != null) {
                writer.close();
            }
        } finally {
            writing.unlock();
        }
        announce();
    }
}
