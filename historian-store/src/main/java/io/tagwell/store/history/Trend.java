package io.tagwell.store.history;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Buckets and charts, the same from every kind of history. */
public final class Trend {
    /** How far back to look for the value that a range starts with, in turn. Most series answer at the first step. */
    private static final long[] LOOK_BACK_MICROS = {0, TimeUnit.DAYS.toMicros(1), TimeUnit.DAYS.toMicros(32)};

    /** The last value that counted, and whether it still holds. */
    private record Carried(Value value, boolean holds) {}

    private Trend() {}

    /**
     * The buckets that have a sample that counts.
     *
     * @param boundaries as for {@link History#summarize}
     * @param fill whether the others carry the last value, where there is one, up to the present
     * @param nowMicros no value is taken to hold beyond this
     */
    public static List<Bucket> buckets(History history, int series, long[] boundaries, boolean fill, long nowMicros)
            throws IOException {
        List<Summary> summaries = history.summarize(series, boundaries);
        List<Bucket> buckets = new ArrayList<>();
        Carried carried = carriedInto(history, series, boundaries[0]);
        int next = 0;
        for (int i = 0; i + 1 < boundaries.length; i++) {
            long start = boundaries[i];
            long end = boundaries[i + 1];
            Summary summary =
                    next < summaries.size() && summaries.get(next).startMicros() < end ? summaries.get(next++) : null;
            if (summary != null && summary.numbers() != null) {
                buckets.add(bucket(summary, start, end, carried, nowMicros));
            } else if (fill && carried != null && start <= nowMicros) {
                Value last = carried.value;
                buckets.add(new Bucket(start, 0, last, last, last.asDouble(), last, last, last.asDouble(), false));
            }
            if (summary != null) {
                carried = carriedOutOf(summary, carried);
            }
        }
        return buckets;
    }

    private static Bucket bucket(Summary summary, long start, long end, @Nullable Carried carried, long nowMicros) {
        Summary.Numbers numbers = requireNonNull(summary.numbers());
        WeightedMean weighted = new WeightedMean();
        if (carried != null && carried.holds) {
            weighted.add(carried.value.asDouble(), summary.startMicros() - start);
        }
        weighted.add(numbers.heldMean(), numbers.heldMicros());
        if (summary.holds()) {
            weighted.add(numbers.last().value().asDouble(), Math.min(end, nowMicros) - summary.endMicros());
        }
        return new Bucket(
                start,
                numbers.count(),
                numbers.min().value(),
                numbers.max().value(),
                numbers.mean(),
                numbers.first().value(),
                numbers.last().value(),
                weighted.orElse(numbers.mean()),
                summary.endMicros() >= end);
    }

    private static @Nullable Carried carriedOutOf(Summary summary, @Nullable Carried before) {
        Summary.Numbers numbers = summary.numbers();
        if (numbers != null) {
            return new Carried(numbers.last().value(), summary.holds());
        }
        return before == null ? null : new Carried(before.value, false);
    }

    private static @Nullable Carried carriedInto(History history, int series, long start) throws IOException {
        boolean interrupted = false;
        long to = start;
        for (int step = 0; to > Long.MIN_VALUE; step++) {
            long from = step < LOOK_BACK_MICROS.length && to > Long.MIN_VALUE / 2
                    ? Resolution.HOUR.floor(to - 1 - LOOK_BACK_MICROS[step])
                    : Long.MIN_VALUE;
            for (Summary summary : history.summarize(series, new long[] {from, to})) {
                Summary.Numbers numbers = summary.numbers();
                if (numbers != null) {
                    // A summary of expired samples may end after the start, and then does not say what held there.
                    return numbers.last().timeMicros() >= start
                            ? null
                            : new Carried(numbers.last().value(), summary.holds() && !interrupted);
                }
                interrupted = true;
            }
            to = from;
        }
        return null;
    }

    /**
     * Each bucket's first, lowest, highest and last sample, in time order, with a null where a sample that does not
     * count breaks the line. With a bucket for each column of pixels, their line is that of all the samples.
     */
    public static List<Point> chart(History history, int series, long[] boundaries) throws IOException {
        List<Point> points = new ArrayList<>();
        for (Summary summary : history.summarize(series, boundaries)) {
            TreeSet<Point> kept = new TreeSet<>(Comparator.comparingLong(Point::timeMicros));
            Summary.Numbers numbers = summary.numbers();
            if (numbers != null) {
                Collections.addAll(kept, numbers.first(), numbers.min(), numbers.max(), numbers.last());
            }
            summary.gapMicros().ifPresent(time -> kept.add(new Point(time, Value.NULL)));
            if (!summary.holds()) {
                kept.add(new Point(summary.endMicros(), Value.NULL));
            }
            for (Point point : kept) {
                boolean brokenAlready = !points.isEmpty()
                        && points.get(points.size() - 1).value().isNull();
                if (!brokenAlready || !point.value().isNull()) {
                    points.add(point);
                }
            }
        }
        return points;
    }

    private static final class WeightedMean {
        private double scaledSum;
        private double weight;
        private double min = Double.POSITIVE_INFINITY;
        private double max = Double.NEGATIVE_INFINITY;

        void add(double value, long micros) {
            if (micros > 0) {
                scaledSum += value * Summarizer.SCALE * (double) micros;
                weight += (double) micros;
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }

        double orElse(double fallback) {
            return weight == 0 ? fallback : Summarizer.mean(scaledSum, weight, min, max);
        }
    }
}
