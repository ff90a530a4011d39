package io.tagwell.store.journal;

import io.tagwell.store.segment.Frame;
import io.tagwell.store.segment.Place;
import io.tagwell.store.segment.ReplacedException;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads from memory where it can, and from segments where it must. It holds no file between reads, so it pins no space. */
final class SegmentedReader<R> implements JournalReader<R> {
    private final SegmentLog log;
    private final SegmentIndexes indexes;
    private final RecentEntries<R> recent;
    private final RecordCodec<R> codec;
    private final IntPredicate keys;
    private volatile long position;
    /** Where the last scan stopped, which saves the next one looking for it. */
    private @Nullable Bookmark bookmark;

    private record Bookmark(Segment segment, Place place) {}

    SegmentedReader(
            SegmentLog log,
            SegmentIndexes indexes,
            RecentEntries<R> recent,
            RecordCodec<R> codec,
            long after,
            IntPredicate keys) {
        this.log = log;
        this.indexes = indexes;
        this.recent = recent;
        this.codec = codec;
        this.position = after;
        this.keys = keys;
    }

    @Override
    public List<JournalEntry<R>> read(long through, int maxRecords, int maxBytes) throws IOException {
        long last = Math.min(through, log.tail());
        Batch batch = new Batch(maxRecords, maxBytes);
        // The position moves only at the end, so that a read that throws passes over nothing.
        long at = Math.max(position, Math.min(last, log.segments().trimmedThrough()));
        while (at < last && !batch.full) {
            RecentEntries.Commit<R> commit = recent.following(at);
            try {
                at = commit == null ? readSegment(at, last, batch) : readMemory(commit, at, last, batch);
            } catch (ReplacedException e) {
                // The next turn finds the thinned segment.
                bookmark = null;
            }
        }
        position = at;
        return batch.entries;
    }

    private long readMemory(RecentEntries.Commit<R> commit, long after, long last, Batch batch) {
        int end = (int) (Math.min(last, commit.through()) - commit.after());
        for (int i = (int) (after - commit.after()); i < end; i++) {
            if (keys.test(commit.keys()[i])) {
                JournalEntry<R> entry = commit.entries().get(i);
                if (!batch.admit(entry.bytes())) {
                    return entry.sequence() - 1;
                }
                batch.entries.add(entry);
            }
        }
        return commit.after() + end;
    }

    private long readSegment(long after, long last, Batch batch) throws IOException {
        Segment segment = log.segments().after(after).get(0);
        if (after < segment.after()) {
            return Math.min(last, segment.after());
        }
        long through = Math.min(last, segment.through());
        Place from;
        if (bookmark != null && bookmark.segment.equals(segment) && bookmark.place.sequence() == after) {
            from = bookmark.place;
        } else if (!segment.equals(log.segments().newest())
                && !indexes.of(segment).hasAny(keys)) {
            return through;
        } else {
            from = indexes.placeBefore(segment, after);
        }
        Place stop = log.reader().scan(segment, from, after, through, keys, frame -> {
            boolean admitted = batch.admit(frame.payloadLength());
            if (admitted) {
                batch.entries.add(
                        new JournalEntry<>(segment.epoch(), frame.sequence(), frame.payloadLength(), decode(frame)));
            }
            return admitted;
        });
        bookmark = new Bookmark(segment, stop);
        return stop.sequence();
    }

    private R decode(Frame frame) throws IOException {
        try {
            return codec.decode(frame.payload());
        } catch (RuntimeException e) {
            throw new IOException(
                    "Record " + frame.sequence() + " of the journal is intact but cannot be decoded: " + e.getMessage(),
                    e);
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() {
        recent.leftBy(this);
        bookmark = null;
    }

    private final class Batch {
        private final List<JournalEntry<R>> entries = new ArrayList<>();
        private final int maxRecords;
        private long bytesLeft;
        private boolean full;

        Batch(int maxRecords, int maxBytes) {
            this.maxRecords = maxRecords;
            this.bytesLeft = maxBytes;
        }

        boolean admit(int bytes) {
            bytesLeft -= bytes;
            full = !entries.isEmpty() && (entries.size() >= maxRecords || bytesLeft < 0);
            return !full;
        }
    }
}
