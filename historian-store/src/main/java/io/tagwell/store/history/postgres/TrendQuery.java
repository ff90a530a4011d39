package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Buckets;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.Summary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Summarizes one series into buckets, in one pass by time. An hour is taken as its summary or its minutes where those
 * fit the buckets, and else as samples. Archived days come in between, and hide any sample in their time.
 */
final class TrendQuery {
    private final Session session;
    private final Archive archive;
    private final long key;
    private final Buckets buckets;
    private final long from;
    private final long to;
    private final ResultSet days;
    private @Nullable Summarizer nextDay;

    /** Samples before this are outside the range, or in the time of an archived day. */
    private long floor;

    /** Hours that are yet to be read as samples, in one query. */
    private long unreadFrom;

    private long unreadTo;

    TrendQuery(Session session, long key, Buckets buckets) throws SQLException {
        this.session = session;
        this.key = key;
        this.buckets = buckets;
        from = buckets.from();
        to = buckets.to();
        floor = from;
        archive = new Archive(session);
        days = archive.query(key, Resolution.DAY, Resolution.DAY.floor(from), to - 1);
        nextDay = days.next() ? Archive.summary(days) : null;
    }

    List<Summary> run() throws SQLException {
        try (ResultSet hours = session.query(
                "select hour, summary, " + (buckets.cut(Resolution.HOUR) ? "minutes" : "null::bytea")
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
        return buckets.finish();
    }

    /** Takes an hour's stored summaries if they can all be taken whole. */
    private boolean take(byte @Nullable [] stored, long start) throws SQLException {
        List<Summarizer> summaries = stored == null ? List.of() : Hours.decode(stored, start);
        if (summaries.isEmpty() || !summaries.stream().allMatch(buckets::fitsOne)) {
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
        summaries.forEach(buckets::add);
        return true;
    }

    private void readSamples() throws SQLException {
        if (unreadFrom < unreadTo) {
            Hours.scan(session, key, Math.max(from, unreadFrom), Math.min(to, unreadTo), (time, value, quality) -> {
                takeDaysUpTo(time);
                if (time >= floor) {
                    buckets.at(time).add(time, value, quality);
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
        if (resolution != Resolution.MINUTE && !buckets.fitsOne(summary)) {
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
            buckets.add(summary);
        }
    }
}
