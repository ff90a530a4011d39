package io.tagwell.engine.history;

import io.tagwell.store.history.Bucket;
import io.tagwell.store.history.History;
import io.tagwell.store.history.Point;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.Trend;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** Pages of buckets, and charts, for ranges as users give them. An open end is {@code Long.MIN_VALUE} or {@code MAX_VALUE}. */
public final class Trends {
    /** How many buckets are asked of history at once. */
    private static final int WINDOW = 4096;

    private static final int SEEK_GROWTH = 16;

    /** Takes buckets in time order. */
    public interface Sink {
        void accept(Bucket bucket) throws IOException;
    }

    /** From inclusive to exclusive. */
    private record Range(long from, long to) {}

    private final History history;
    private final long nowMicros;

    Trends(History history, long nowMicros) {
        this.history = history;
        this.nowMicros = nowMicros;
    }

    /**
     * A bucket that the range cuts keeps its own start as its time, and counts only the samples in the range.
     *
     * @return where the next page starts, if there is one
     */
    public OptionalLong buckets(int series, long from, long to, Intervals intervals, boolean fill, int limit, Sink sink)
            throws IOException {
        Range known = closeEnds(series, from, to);
        if (known.from >= known.to) {
            return OptionalLong.empty();
        }
        long position = from == Long.MIN_VALUE ? intervals.floor(known.from) : from;
        long end = to == Long.MAX_VALUE ? intervals.next(known.to - 1) : to;
        int given = 0;
        while (position < end) {
            long[] boundaries = LongStream.iterate(
                            position, time -> time == end ? Long.MAX_VALUE : Math.min(end, intervals.next(time)))
                    .limit(WINDOW + 1)
                    .takeWhile(time -> time <= end)
                    .toArray();
            List<Bucket> found = Trend.buckets(history, series, boundaries, fill, nowMicros);
            for (Bucket bucket : found) {
                if (given++ == limit) {
                    return OptionalLong.of(bucket.timeMicros());
                }
                sink.accept(bucket.timeMicros() == from ? bucket.at(intervals.floor(from)) : bucket);
            }
            position = boundaries[boundaries.length - 1];
            if (found.isEmpty() && position < end) {
                long next = seek(series, position, end, position - boundaries[0]);
                position = next == end ? end : Math.max(position, intervals.floor(next));
            }
        }
        return OptionalLong.empty();
    }

    /** Skips time without numbers, in steps that grow, so that short buckets over a long and sparse range cost little. */
    private long seek(int series, long start, long end, long firstStep) throws IOException {
        long from = start;
        for (double step = (double) firstStep; from < end; step *= SEEK_GROWTH) {
            long to = step >= (double) (end - from) ? end : from + (long) step;
            for (Summary summary : history.summarize(series, new long[] {from, to})) {
                if (summary.numbers() != null) {
                    return summary.startMicros();
                }
            }
            from = to;
        }
        return end;
    }

    /** Open ends become those of the series' samples. */
    private Range closeEnds(int series, long from, long to) throws IOException {
        if (from >= to || (from != Long.MIN_VALUE && to != Long.MAX_VALUE)) {
            return new Range(from, to);
        }
        return history.summarize(series, new long[] {from, to}).stream()
                .map(all -> new Range(
                        from == Long.MIN_VALUE ? all.startMicros() : from,
                        to == Long.MAX_VALUE ? all.endMicros() + 1 : to))
                .findFirst()
                .orElse(new Range(0, 0));
    }

    /** As {@link Trend#chart}, with at least so many columns and about twice as many at most. */
    public List<Point> chart(int series, long from, long to, int columns) throws IOException {
        Range range = closeEnds(series, from, to);
        if (range.from >= range.to) {
            return List.of();
        }
        long widest = Math.max(1, (range.to - range.from) / columns);
        // Columns that are made of whole summaries need no sample to be read, and stay the same as the range moves.
        long unit = Resolution.ALL.stream()
                .mapToLong(Resolution::micros)
                .filter(micros -> micros <= widest)
                .max()
                .orElse(1);
        long width = widest / unit * unit;
        LongStream inner = LongStream.iterate(
                (Math.floorDiv(range.from, width) + 1) * width, time -> time < range.to, time -> time + width);
        long[] boundaries = LongStream.concat(
                        LongStream.concat(LongStream.of(range.from), inner), LongStream.of(range.to))
                .toArray();
        return Trend.chart(history, series, boundaries);
    }

    /** Both ends must be given. */
    public List<StateRuns.Run> states(int series, long from, long to, int columns) throws IOException {
        return from >= to ? List.of() : StateRuns.read(history, series, from, to, columns);
    }

    /** As {@link History#warnings}. */
    public List<String> warnings(int series, long from, long to) {
        return history.warnings(new int[] {series}, from, to);
    }
}
