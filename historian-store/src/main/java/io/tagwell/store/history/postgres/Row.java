package io.tagwell.store.history.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One version of a sample, and its columns.
 *
 * @param series the hub's id or the database's, as the place says
 * @param revision counts the versions of one series and time, from 0
 */
record Row(long series, long time, int revision, Value value, int quality) {
    /** Longer values are fetched one by one, so that a fetch of many rows stays small. */
    private static final int INLINE_BYTES = 4096;

    private static final String CONTENT = "coalesce(value_bytes, convert_to(value_text, 'UTF8'))";

    /** What {@link #read} takes. */
    static final String COLUMNS = "series, timestamptz_send(time), revision, quality, kind, value_double, value_long,"
            + " case when coalesce(octet_length(value_bytes), octet_length(value_text)) <= " + INLINE_BYTES
            + " then " + CONTENT + " end";

    /** Every version of every sample. */
    static final String VERSIONS = "(select * from tagwell.samples union all select * from tagwell.superseded) v";

    private static final int NULL = 0;
    private static final int BOOLEAN = 1;
    private static final int LONG = 2;
    private static final int UNSIGNED = 3;
    private static final int DOUBLE = 4;
    private static final int TEXT = 5;
    private static final int JSON = 6;
    private static final int BYTES = 7;
    private static final int FIELDS = 9;
    private static final int OVERHEAD_BYTES = 96;

    boolean repeats(Row other) {
        return quality == other.quality && value.equals(other.value);
    }

    boolean isVersionOf(Row other) {
        return series == other.series && time == other.time;
    }

    /** About how much heap it takes. */
    long bytes() {
        return OVERHEAD_BYTES + 2L * value.weight();
    }

    /** @param table where the row is from */
    static Row read(ResultSet row, Session session, String table) throws SQLException {
        long series = row.getLong(1);
        long time = Sql.micros(row, 2);
        int revision = row.getInt(3);
        int kind = row.getInt(5);
        Value value = switch (kind) {
            case NULL -> Value.NULL;
            case BOOLEAN -> Value.of(row.getLong(7) != 0);
            case LONG -> Value.of(row.getLong(7));
            case UNSIGNED -> Value.ofUnsigned(row.getLong(7));
            case DOUBLE -> Value.of(row.getDouble(6));
            default -> {
                byte[] inline = row.getBytes(8);
                yield of(kind, inline != null ? inline : fetch(session, table, series, time, revision));
            }
        };
        return new Row(series, time, revision, value, row.getInt(4));
    }

    private static byte[] fetch(Session session, String table, long series, long time, int revision)
            throws SQLException {
        return session.list(
                        row -> row.getBytes(1),
                        "select " + CONTENT + " from " + table + " where series = ? and revision = ? and time = "
                                + Sql.time(time),
                        series,
                        revision)
                .get(0);
    }

    private static Value of(int kind, byte[] content) {
        return switch (kind) {
            case TEXT -> Value.of(new String(content, UTF_8));
            case JSON -> Value.ofJson(new String(content, UTF_8));
            default -> Value.ofBytes(content);
        };
    }

    /** In the order of {@link Schema#SAMPLE_COLUMNS}. */
    void writeTo(CopyIn out, long asSeries, int asRevision) throws SQLException {
        int kind = kind();
        out.row(FIELDS).int8(asSeries).time(time);
        out.float8(value.isNumber() ? value.asDouble() : null);
        if (kind == BOOLEAN) {
            out.int8(value.asBoolean() ? 1 : 0);
        } else if (kind == LONG || kind == UNSIGNED) {
            out.int8(value.asLong());
        } else {
            out.none();
        }
        out.int4(asRevision).int4(quality).int2(kind);
        boolean asText = (kind == TEXT || kind == JSON) && value.asText().indexOf('\0') < 0;
        out.bytes(asText ? content() : null).bytes(asText ? null : content());
    }

    private byte @Nullable [] content() {
        return switch (value.type()) {
            case TEXT, JSON -> value.asText().getBytes(UTF_8);
            case BYTES -> value.asBytes();
            default -> null;
        };
    }

    private int kind() {
        return switch (value.type()) {
            case NULL -> NULL;
            case BOOLEAN -> BOOLEAN;
            case LONG -> LONG;
            case UNSIGNED_LONG -> UNSIGNED;
            case DOUBLE -> DOUBLE;
            case TEXT -> TEXT;
            case JSON -> JSON;
            case BYTES -> BYTES;
        };
    }
}
