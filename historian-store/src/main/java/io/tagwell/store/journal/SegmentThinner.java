package io.tagwell.store.journal;

import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.segment.PackWriter;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Decides which segments are worth rewriting, and what goes into the new ones. Thread-safe. */
final class SegmentThinner<R> {
    /** A thinned segment below this share of a segment's size is joined with its neighbours. */
    private static final int SMALL_SHARE = 4;

    private final SegmentLog log;
    private final SegmentIndexes indexes;
    private final RecordCodec<R> codec;
    private final long smallBytes;

    SegmentThinner(SegmentLog log, SegmentIndexes indexes, RecordCodec<R> codec, long segmentBytes) {
        this.log = log;
        this.indexes = indexes;
        this.codec = codec;
        smallBytes = segmentBytes / SMALL_SHARE;
    }

    /** As {@link Journal#thin}. */
    synchronized long thin(long after, long through, Thinning<R> thinning) throws IOException {
        // Taken first: a segment that is added meanwhile must not make this one look finished.
        Segment newest = log.segments().newest();
        List<Segment> next = log.segments().after(after);
        if (next.isEmpty() || !next.get(0).isBefore(newest) || next.get(0).through() > through) {
            return after;
        }
        Segment segment = next.get(0);
        Optional<Segment> thinned = segment.isThinned() && !isMostlyUnwanted(segment, thinning)
                ? Optional.of(segment)
                : rewrite(List.of(segment), thinning);
        List<Segment> run = thinned.map(this::smallRunEndingWith).orElse(List.of());
        if (run.size() > 1) {
            var unused = rewrite(run, thinning);
        }
        return segment.through();
    }

    private boolean isMostlyUnwanted(Segment segment, Thinning<R> thinning) throws IOException {
        SegmentIndex index = indexes.of(segment);
        long all = index.count(key -> true);
        return all > 0 && 2 * index.count(key -> thinning.wants(key, segment.after(), segment.through())) <= all;
    }

    /**
     * Takes in a neighbour only if it is not much larger than what has been gathered. So a record is rewritten a
     * logarithmic number of times, and the small segments that remain side by side halve in size.
     */
    private List<Segment> smallRunEndingWith(Segment last) {
        List<Segment> all = log.segments().all();
        int end = all.indexOf(last) + 1;
        int start = Math.max(0, end - 1);
        for (long bytes = last.length(); start > 0 && bytes < smallBytes; start--) {
            Segment before = all.get(start - 1);
            if (!before.isThinned()
                    || before.damageCount() > 0
                    || !all.get(start).continues(before)
                    || before.length() > Math.min(smallBytes, 2 * bytes)) {
                break;
            }
            bytes += before.length();
        }
        return all.subList(start, end);
    }

    private Optional<Segment> rewrite(List<Segment> old, Thinning<R> thinning) throws IOException {
        // A damaged file stays as it was found, for whoever wants to look into it or put a copy in its place.
        if (isDamaged(old)) {
            return Optional.empty();
        }
        Optional<Segment> thinned = log.rewriter().replace(old, out -> {
            for (Segment segment : old) {
                copy(segment, thinning, out);
            }
            return !isDamaged(old);
        });
        if (thinned.isPresent()) {
            // Reads the new file back, so that the first reader or count need not.
            var unused = indexes.of(thinned.get());
        }
        return thinned;
    }

    private static boolean isDamaged(List<Segment> segments) {
        return segments.stream().anyMatch(segment -> segment.damageCount() > 0);
    }

    private void copy(Segment segment, Thinning<R> thinning, PackWriter out) throws IOException {
        BinaryWriter payload = new BinaryWriter();
        log.reader().scan(segment, segment.start(), segment.after(), segment.through(), key -> true, frame -> {
            if (thinning.wants(frame.key(), frame.sequence() - 1, frame.sequence())) {
                payload.truncate(0);
                codec.pack(thinning.reduce(frame.key(), frame.sequence(), codec.decode(frame.payload())), payload);
                out.add(frame.sequence(), thinning.newKey(frame.key(), frame.sequence()), payload);
            }
            return true;
        });
    }
}
