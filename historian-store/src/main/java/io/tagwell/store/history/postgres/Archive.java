package io.tagwell.store.history.postgres;

import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.file.Summaries;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The summaries of expired samples, within one transaction. What is added counts once it has been sent. */
final class Archive {
    private static final int FIELDS = 10;

    private final Session session;
    private final CopyIn out;

    Archive(Session session) {
        this.session = session;
        out = new CopyIn(session, "tagwell.archive");
    }

    static int seconds(Resolution resolution) {
        return (int) TimeUnit.MICROSECONDS.toSeconds(resolution.micros());
    }

    /** The summaries that start between two inclusive times, for {@link #summary}. */
    ResultSet query(long key, Resolution resolution, long first, long last) throws SQLException {
        return session.query(
                "select first_micros, summary from tagwell.archive where series = ? and seconds = ?"
                        + " and first_micros between ? and ? order by first_micros",
                key,
                seconds(resolution),
                first,
                last);
    }

    static Summarizer summary(ResultSet row) throws SQLException {
        return Hours.decode(row.getBytes(2), row.getLong(1)).get(0);
    }

    List<Summarizer> within(long key, Resolution resolution, long first, long last) throws SQLException {
        List<Summarizer> found = new ArrayList<>();
        try (ResultSet rows = query(key, resolution, first, last)) {
            while (rows.next()) {
                found.add(summary(rows));
            }
        }
        return found;
    }

    private List<Summarizer> spansOfDay(long key, long time) throws SQLException {
        long start = Resolution.DAY.floor(time);
        return within(key, Resolution.DAY, start, start + Resolution.DAY.micros() - 1);
    }

    void read(int series, long key, ExpiredDay.Sink sink) throws SQLException, IOException {
        try (ResultSet days = query(key, Resolution.DAY, Long.MIN_VALUE, Long.MAX_VALUE)) {
            while (days.next()) {
                Summarizer whole = summary(days);
                Map<Resolution, List<Summarizer>> parts = new EnumMap<>(Resolution.class);
                for (Resolution resolution : ExpiredDay.FINER) {
                    parts.put(resolution, within(key, resolution, whole.startMicros(), whole.endMicros()));
                }
                sink.accept(new ExpiredDay(series, whole, parts));
            }
        }
    }

    /** Adds it unless some of its time is summarized already. */
    void add(long key, ExpiredDay day) throws SQLException {
        Summarizer whole = day.whole();
        if (whole.startMicros() != Sql.storable(whole.startMicros())
                || spansOfDay(key, whole.startMicros()).stream()
                        .anyMatch(old ->
                                old.startMicros() <= whole.endMicros() && whole.startMicros() <= old.endMicros())) {
            return;
        }
        List<Summarizer> coarser = List.of(whole);
        write(key, Resolution.DAY, coarser);
        for (Resolution resolution : ExpiredDay.FINER) {
            // Readers in SQL take one resolution, so they need the only parts that the other store left out.
            Map<Long, Summarizer> level = new TreeMap<>();
            coarser.stream()
                    .filter(each -> resolution.period(each.startMicros()) == resolution.period(each.endMicros()))
                    .forEach(each -> level.put(each.startMicros(), each));
            day.at(resolution).forEach(each -> level.put(each.startMicros(), each));
            coarser = List.copyOf(level.values());
            write(key, resolution, coarser);
        }
    }

    /** Summarizes a day's samples, but for those in a time that is summarized already. That makes it safe to repeat. */
    void summarize(long key, long dayStart, Retention retention) throws SQLException {
        Deque<Summarizer> spans = new ArrayDeque<>(spansOfDay(key, dayStart));
        List<Summarizer> minutes = new ArrayList<>();
        Hours.scan(session, key, dayStart, dayStart + Resolution.DAY.micros(), (time, value, quality) -> {
            while (!spans.isEmpty() && spans.element().endMicros() < time) {
                // A new summary must not reach across an old one.
                endSpan(key, minutes, retention);
                spans.remove();
            }
            if (spans.isEmpty() || time < spans.element().startMicros()) {
                Summaries.at(minutes, Resolution.MINUTE, time).add(time, value, quality);
            }
        });
        endSpan(key, minutes, retention);
    }

    private void endSpan(long key, List<Summarizer> minutes, Retention retention) throws SQLException {
        List<Summarizer> level = minutes;
        for (Resolution resolution :
                Resolution.ALL.subList(Resolution.ALL.indexOf(Resolution.MINUTE), Resolution.ALL.size())) {
            level = Summaries.rollUp(level, resolution);
            if (!level.isEmpty() && level.get(0).startMicros() >= retention.horizon(resolution)) {
                write(key, resolution, level);
            }
        }
        minutes.clear();
    }

    private void write(long key, Resolution resolution, List<Summarizer> summaries) throws SQLException {
        for (Summarizer summary : summaries) {
            long first = summary.startMicros();
            out.row(FIELDS).int8(key).int8(first).int8(summary.endMicros()).time(resolution.floor(first));
            Summary.Numbers numbers = summary.toSummary().numbers();
            if (numbers == null) {
                out.int8(0).none().none().none();
            } else {
                out.int8(numbers.count())
                        .float8(numbers.min().value().asDouble())
                        .float8(numbers.max().value().asDouble())
                        .float8(numbers.mean());
            }
            out.int4(seconds(resolution)).bytes(Hours.encode(List.of(summary), first));
        }
    }

    void send() throws SQLException {
        out.send();
    }
}
