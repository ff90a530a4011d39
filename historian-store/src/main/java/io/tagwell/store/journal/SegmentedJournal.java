package io.tagwell.store.journal;

import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.LogFormat;
import io.tagwell.store.segment.ReplacedException;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

/** The journal, in segment files in one folder. Its format and its recovery are described in docs/formats/journal.md. */
public final class SegmentedJournal<R> implements Journal<R> {
    /** Below this size, the segment being written is not worth closing in order to free it. */
    private static final long MIN_BYTES_TO_FREE = 64 << 10;

    private final SegmentLog log;
    private final RecordCodec<R> codec;
    private final CommitHook hook;
    private final long minBytesToFree;
    private final SegmentIndexes indexes;
    private final RecentEntries<R> recent;
    private final GroupCommitter<R> committer;
    private final SegmentThinner<R> thinner;
    /** Belongs to the writer's thread. */
    private long firstSequenceOfGroup;

    private SegmentedJournal(Disk disk, SegmentLog log, RecordCodec<R> codec, JournalOptions options, CommitHook hook)
            throws IOException {
        this.log = log;
        this.codec = codec;
        this.hook = hook;
        minBytesToFree = Math.min(MIN_BYTES_TO_FREE, options.segmentBytes() / 8);
        indexes = new SegmentIndexes(disk, log);
        thinner = new SegmentThinner<>(log, indexes, codec, options.segmentBytes());
        recent = new RecentEntries<>(options.recentBytes());
        committer = new GroupCommitter<>(codec, this::commit, options.segmentBytes());
    }

    /**
     * Opens the journal in this folder, or creates it. Works on a full disk.
     *
     * @param codec encodes on the journal's thread. A record that it throws on fails alone.
     * @param damage called during this call, and later by whichever thread first reads damaged bytes
     */
    public static <R> SegmentedJournal<R> open(
            Disk disk,
            Path folder,
            RecordCodec<R> codec,
            JournalOptions options,
            CommitHook beforeCommit,
            DamageListener damage)
            throws IOException {
        SegmentLog log = SegmentLog.open(
                disk, folder, LogFormat.JOURNAL, options.segmentBytes(), options.knownSequence(), damage);
        try {
            SegmentedJournal<R> journal = new SegmentedJournal<>(disk, log, codec, options, beforeCommit);
            journal.committer.start();
            return journal;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    @Override
    public void append(R record, AppendListener listener) {
        committer.append(record, listener);
    }

    private long commit(FrameBuffer frames, List<R> records) throws IOException {
        hook.beforeCommit();
        log.commit(frames, segment -> {
            firstSequenceOfGroup = segment.through() + 1;
            indexes.add(segment, frames);
            recent.add(segment, frames, records);
        });
        return firstSequenceOfGroup;
    }

    @Override
    public long tail() {
        return log.tail();
    }

    @Override
    public JournalReader<R> reader(long after, IntPredicate keys) {
        return new SegmentedReader<>(log, indexes, recent, codec, after, keys);
    }

    @Override
    public JournalReader<R> follower(long after, IntPredicate keys) {
        JournalReader<R> reader = reader(after, keys);
        recent.followedBy(reader);
        return reader;
    }

    @Override
    public boolean awaitPast(long sequence, Duration timeout) throws InterruptedException {
        return log.awaitPast(sequence, timeout);
    }

    @Override
    public long count(long after, long through, IntPredicate keys) throws IOException {
        try {
            return countOnce(after, Math.min(through, tail()), keys);
        } catch (ReplacedException e) {
            return count(after, through, keys);
        }
    }

    private long countOnce(long after, long last, IntPredicate keys) throws IOException {
        long total = 0;
        for (Segment segment : log.segments().after(after)) {
            if (segment.after() >= last) {
                break;
            }
            total += count(segment, Math.max(after, segment.after()), Math.min(last, segment.through()), keys);
        }
        return total;
    }

    private long count(Segment segment, long after, long through, IntPredicate keys) throws IOException {
        if (after >= through) {
            return 0;
        }
        if (recent.following(after) == null) {
            SegmentIndex index = indexes.of(segment);
            long inSegment = index.count(keys);
            if (inSegment == 0 || (after == segment.after() && index.through() <= through)) {
                return inSegment;
            }
        }
        long total = 0;
        long at = after;
        for (var commit = recent.following(at); at < through && commit != null; commit = recent.following(at)) {
            for (long end = Math.min(through, commit.through()); at < end; at++) {
                total += keys.test(commit.keys()[(int) (at - commit.after())]) ? 1 : 0;
            }
        }
        return at < through ? total + countOnDisk(segment, at, through, keys) : total;
    }

    private long countOnDisk(Segment segment, long after, long through, IntPredicate keys) throws IOException {
        long[] total = {0};
        log.reader().scan(segment, indexes.placeBefore(segment, after), after, through, keys, frame -> {
            total[0]++;
            return true;
        });
        return total[0];
    }

    @Override
    public OptionalLong epochOf(long sequence) {
        List<Segment> reaching = log.segments().after(sequence - 1);
        return reaching.isEmpty() || sequence <= log.segments().trimmedThrough()
                ? OptionalLong.empty()
                : OptionalLong.of(reaching.get(0).epoch());
    }

    @Override
    public boolean isOfEpoch(long sequence, long epoch) {
        return sequence <= tail()
                && log.segments().all().stream()
                        .filter(segment -> segment.after() < sequence)
                        .reduce((older, newer) -> newer)
                        .filter(segment -> segment.epoch() == epoch)
                        .isPresent();
    }

    @Override
    public void beginEpochPast(long sequence) throws IOException {
        log.beginEpochPast(sequence);
    }

    @Override
    public Snapshot snapshot(Snapshot.Meanwhile meanwhile) throws IOException {
        return log.snapshot(meanwhile);
    }

    @Override
    public long epoch() {
        return log.segments().newest().epoch();
    }

    @Override
    public void trim(long through) throws IOException {
        // First what needs no new file, in case the disk is too full even for an empty one.
        log.trim(through);
        log.rollOver(through, minBytesToFree);
        log.trim(through);
    }

    @Override
    public long thin(long after, long through, Thinning<R> thinning) throws IOException {
        return thinner.thin(after, through, thinning);
    }

    @Override
    public void roll() throws IOException {
        log.rollOver(Long.MAX_VALUE, minBytesToFree);
    }

    @Override
    public long bytesAfter(long sequence) {
        long total = 0;
        for (Segment segment : log.segments().after(sequence)) {
            double share = sequence <= segment.after()
                    ? 1
                    : (double) (segment.through() - sequence) / (segment.through() - segment.after());
            total += (long) Math.ceil(share * segment.length());
        }
        return total;
    }

    @Override
    public void close() {
        committer.close();
        log.close();
    }
}
