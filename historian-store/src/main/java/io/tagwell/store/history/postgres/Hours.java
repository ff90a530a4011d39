package io.tagwell.store.history.postgres;

import io.tagwell.api.value.Value;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.file.Summaries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Keeps a summary of each series' past hours, so that a long trend reads no samples. A late sample clears it. */
final class Hours {
    static final long MICROS = Resolution.HOUR.micros();

    /** An hour with fewer samples for each of its minutes is read as samples. */
    private static final int SAMPLES_PER_MINUTE = 5;

    private static final int AT_ONCE = 100;
    private static final long WORK_NANOS = 200_000_000;

    /** Takes the last versions, in time order. What is no number comes as null. */
    interface Numbers {
        void accept(long time, Value value, int quality) throws SQLException;
    }

    private Hours() {}

    static void scan(Session session, long key, long from, long to, Numbers sink) throws SQLException {
        try (ResultSet rows = session.query(
                "select series, timestamptz_send(time), 0, quality, case when value_double is null then 0 else kind end,"
                        + " value_double, value_long from tagwell.samples where series = ? and " + Sql.within(from, to)
                        + " order by time",
                key)) {
            while (rows.next()) {
                Row row = Row.read(rows, session, "tagwell.samples");
                sink.accept(row.time(), row.value(), row.quality());
            }
        }
    }

    static boolean areDue(Session session, long nowMicros) throws SQLException {
        return session.holds(
                "exists (select from tagwell.hours where summary is null and hour < ?)",
                Resolution.HOUR.period(nowMicros));
    }

    /** Does a short stretch of the work, since the feed waits for it. */
    static void summarize(Session session, long nowMicros) throws SQLException {
        long start = System.nanoTime();
        for (long[] due : session.list(
                row -> new long[] {row.getLong(1), row.getLong(2)},
                "select series, hour from tagwell.hours where summary is null and hour < ? order by hour limit "
                        + AT_ONCE,
                Resolution.HOUR.period(nowMicros))) {
            summarize(session, due[0], due[1]);
            if (System.nanoTime() - start > WORK_NANOS) {
                return;
            }
        }
    }

    private static void summarize(Session session, long key, long hour) throws SQLException {
        long start = hour * MICROS;
        List<Summarizer> minutes = new ArrayList<>();
        long[] samples = {0};
        scan(session, key, start, start + MICROS, (time, value, quality) -> {
            Summaries.at(minutes, Resolution.MINUTE, time).add(time, value, quality);
            samples[0]++;
        });
        session.execute(
                "update tagwell.hours set summary = ?, minutes = ? where series = ? and hour = ?",
                encode(Summaries.rollUp(minutes, Resolution.HOUR), start),
                encode(samples[0] >= (long) SAMPLES_PER_MINUTE * minutes.size() ? minutes : List.of(), start),
                key,
                hour);
    }

    static byte[] encode(List<Summarizer> summaries, long baseMicros) {
        BinaryWriter out = new BinaryWriter();
        summaries.forEach(summary -> summary.writeTo(out, baseMicros));
        return out.toBytes();
    }

    static List<Summarizer> decode(byte[] stored, long baseMicros) {
        List<Summarizer> summaries = new ArrayList<>();
        for (BinaryReader in = new BinaryReader(stored); in.remaining() > 0; ) {
            summaries.add(Summarizer.readFrom(in, baseMicros));
        }
        return summaries;
    }
}
