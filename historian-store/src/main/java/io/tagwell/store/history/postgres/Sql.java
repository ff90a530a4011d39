package io.tagwell.store.history.postgres;

import io.tagwell.api.value.Micros;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Times on their way to and from SQL. They go as literals, so that TimescaleDB picks chunks while it plans. */
final class Sql {
    /** About 3900 BC and AD 288,000: within a timestamp's range, with room for a chunk's ends. */
    static final long EARLIEST = -2_143_000L * 86_400_000_000L;

    static final long LATEST = 104_500_000L * 86_400_000_000L;

    /** A binary timestamp counts microseconds from the year 2000. */
    static final long EPOCH = 946_684_800_000_000L;

    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 6, SignStyle.NOT_NEGATIVE)
            .appendPattern("-MM-dd HH:mm:ss.SSSSSS'+00' G")
            .toFormatter(Locale.US)
            .withZone(ZoneOffset.UTC);

    private Sql() {}

    /** A time that no timestamp can hold must not stop the feed for ever. */
    static long storable(long micros) {
        return Math.max(EARLIEST, Math.min(LATEST - 1, micros));
    }

    static String timeText(long micros) {
        return TIMESTAMP.format(Micros.toInstant(Math.max(EARLIEST, Math.min(LATEST, micros))));
    }

    static String time(long micros) {
        return "timestamptz '" + timeText(micros) + "'";
    }

    /** From inclusive to exclusive. */
    static String within(long from, long to) {
        return "time >= " + time(from) + " and time < " + time(to);
    }

    /** Reads the result of {@code timestamptz_send}. */
    static long micros(ResultSet row, int column) throws SQLException {
        return ByteBuffer.wrap(row.getBytes(column)).getLong() + EPOCH;
    }
}
