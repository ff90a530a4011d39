package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.Summary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Summarizes one series into buckets, in one pass by time. An hour is taken as its summary or its minutes where those
 * fit the buckets, and else as samples. Archived days come in between, and hide any sample in their time.
 */
final class TrendQuery {
    private final Session session;
    private final Archive archive;
    private final long key;
    private final long[] boundaries;
    private final long from;
    private final long to;
    private final List<Summary> result = new ArrayList<>();
    private final ResultSet days;
    private @Nullable Summarizer nextDay;
    private @Nullable Summarizer bucket;
    private int bucketIndex;

    /** Samples before this are outside the range, or in the time of an archived day. */
    private long floor;

    /** Hours that are yet to be read as samples, in one query. */
    private long unreadFrom;

    private long unreadTo;

    TrendQuery(Session session, long key, long[] boundaries) throws SQLException {
        this.session = session;
        this.key = key;
        this.boundaries = boundaries;
        from = boundaries[0];
        to = boundaries[boundaries.length - 1];
        floor = from;
        archive = new Archive(session);
        days = archive.query(key, Resolution.DAY, Resolution.DAY.floor(from), to - 1);
        nextDay = days.next() ? Archive.summary(days) : null;
    }

    List<Summary> run() throws SQLException {
        boolean cutsHours = IntStream.range(1, boundaries.length - 1).anyMatch(i -> boundaries[i] % Hours.MICROS != 0);
        try (ResultSet hours = session.query(
                "select hour, summary, " + (cutsHours ? "minutes" : "null::bytea")
                        + " from tagwell.hours where series = ? and hour between ? and ? order by hour",
                key,
                Resolution.HOUR.period(from),
                Resolution.HOUR.period(to - 1))) {
            while (hours.next()) {
                long start = hours.getLong(1) * Hours.MICROS;
                if (!take(hours.getBytes(2), start) && !take(hours.getBytes(3), start)) {
                    unreadFrom = unreadFrom == unreadTo ? start : unreadFrom;
                    unreadTo = start + Hours.MICROS;
                }
            }
        }
        readSamples();
        takeDaysUpTo(Long.MAX_VALUE);
        endBucket();
        return result;
    }

    /** Takes an hour's stored summaries if they can all be taken whole. */
    private boolean take(byte @Nullable [] stored, long start) throws SQLException {
        List<Summarizer> summaries = stored == null ? List.of() : Hours.decode(stored, start);
        if (summaries.isEmpty() || !summaries.stream().allMatch(this::fitsOneBucket)) {
            return false;
        }
        readSamples();
        long first = summaries.get(0).startMicros();
        takeDaysUpTo(first);
        if (first < floor
                || (nextDay != null
                        && nextDay.startMicros()
                                <= summaries.get(summaries.size() - 1).endMicros())) {
            return false;
        }
        summaries.forEach(summary -> bucketAt(summary.startMicros()).add(summary));
        return true;
    }

    private void readSamples() throws SQLException {
        if (unreadFrom < unreadTo) {
            Hours.scan(session, key, Math.max(from, unreadFrom), Math.min(to, unreadTo), (time, value, quality) -> {
                takeDaysUpTo(time);
                if (time >= floor) {
                    bucketAt(time).add(time, value, quality);
                }
            });
            unreadFrom = unreadTo;
        }
    }

    private void takeDaysUpTo(long time) throws SQLException {
        while (nextDay != null && nextDay.startMicros() <= time) {
            Summarizer day = nextDay;
            takeArchived(day, Resolution.DAY);
            floor = Math.max(floor, day.endMicros() + 1);
            nextDay = days.next() ? Archive.summary(days) : null;
        }
    }

    private void takeArchived(Summarizer summary, Resolution resolution) throws SQLException {
        if (summary.endMicros() < from || summary.startMicros() >= to) {
            return;
        }
        if (resolution != Resolution.MINUTE && !fitsOneBucket(summary)) {
            Resolution finer = Resolution.ALL.get(Resolution.ALL.indexOf(resolution) - 1);
            List<Summarizer> parts = archive.within(key, finer, summary.startMicros(), summary.endMicros());
            for (Summarizer part : parts) {
                takeArchived(part, finer);
            }
            if (!parts.isEmpty()) {
                return;
            }
        }
        if (summary.startMicros() >= from) {
            bucketAt(summary.startMicros()).add(summary);
        }
    }

    private boolean fitsOneBucket(Summarizer summary) {
        int found = Arrays.binarySearch(boundaries, summary.startMicros());
        int next = found < 0 ? -found - 1 : found + 1;
        return next > 0 && next < boundaries.length && summary.endMicros() < boundaries[next];
    }

    private Summarizer bucketAt(long time) {
        while (time >= boundaries[bucketIndex + 1]) {
            endBucket();
            bucketIndex++;
        }
        if (bucket == null) {
            bucket = new Summarizer();
        }
        return bucket;
    }

    private void endBucket() {
        if (bucket != null) {
            result.add(bucket.toSummary());
            bucket = null;
        }
    }
}
