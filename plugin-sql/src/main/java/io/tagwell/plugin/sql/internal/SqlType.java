package io.tagwell.plugin.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.DataType;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The type of a column, and the class of its values. */
enum SqlType {
    BOOLEAN,
    /** This and the next: Long. */
    INTEGER,
    BIGINT,
    /** Of 20 digits, for UInt64. This and the next: BigDecimal. */
    WHOLE_DECIMAL,
    DECIMAL,
    REAL,
    DOUBLE,
    TEXT,
    /** Instant. */
    TIME,
    BYTES;

    /** Integers below this keep every digit on their way through a double into any other type. */
    private static final long SAFE_AS_DOUBLE = 1_000_000_000_000_000L;

    static SqlType of(DataType type) {
        return switch (type) {
            case BOOLEAN -> BOOLEAN;
            case INT8, INT16, INT32, UINT8, UINT16 -> INTEGER;
            case INT64, UINT32 -> BIGINT;
            case UINT64 -> WHOLE_DECIMAL;
            case FLOAT -> REAL;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> DECIMAL;
            case TEXT -> TEXT;
            case DATE_TIME -> TIME;
            case BYTES -> BYTES;
        };
    }

    /** Nothing for a type such as a UUID, which only the database can convert to. */
    static Optional<SqlType> of(ResultSetMetaData table, int column) throws SQLException {
        return Optional.ofNullable(
                switch (table.getColumnType(column)) {
                    case Types.BIT, Types.BOOLEAN -> BOOLEAN;
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> BIGINT;
                    case Types.BIGINT -> table.isSigned(column) ? BIGINT : WHOLE_DECIMAL;
                    case Types.NUMERIC, Types.DECIMAL ->
                        table.getScale(column) == 0
                                        && table.getPrecision(column) > 0
                                        && table.getPrecision(column) <= 20
                                ? WHOLE_DECIMAL
                                : DECIMAL;
                    case Types.REAL -> REAL;
                    case Types.FLOAT, Types.DOUBLE -> DOUBLE;
                    case Types.CHAR,
                            Types.VARCHAR,
                            Types.LONGVARCHAR,
                            Types.NCHAR,
                            Types.NVARCHAR,
                            Types.LONGNVARCHAR,
                            Types.CLOB -> TEXT;
                    case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> TIME;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BYTES;
                    default -> null;
                });
    }

    /** The type of a value that no model describes. */
    static SqlType ofValue(Object value) {
        if (value instanceof Number) {
            return value instanceof Long ? BIGINT : value instanceof BigDecimal ? WHOLE_DECIMAL : DOUBLE;
        }
        return value instanceof Boolean ? BOOLEAN : value instanceof byte[] ? BYTES : TEXT;
    }

    /** A type that holds all of these undescribed numbers exactly. */
    static SqlType ofNumbers(List<Object> numbers) {
        return numbers.stream()
                        .allMatch(each -> each instanceof Double
                                || (each instanceof Long whole && whole > -SAFE_AS_DOUBLE && whole < SAFE_AS_DOUBLE))
                ? DOUBLE
                : DECIMAL;
    }

    /** The value as this type holds it. Only a fraction's last digits may go, and only into a REAL. */
    Object convert(Object value, String column) throws RefusedException {
        try {
            return switch (this) {
                case BOOLEAN ->
                    value instanceof Boolean ? value : bit(decimal(value).longValueExact());
                case INTEGER, BIGINT ->
                    value instanceof Long ? value : (Object) decimal(value).longValueExact();
                case WHOLE_DECIMAL -> new BigDecimal(decimal(value).toBigIntegerExact());
                case DECIMAL -> decimal(value);
                case REAL -> value instanceof Float ? value : (Object) real(value);
                case DOUBLE ->
                    value instanceof Double || value instanceof Float
                            ? floating((Number) value)
                            : exactDouble(decimal(value));
                case TEXT ->
                    value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
                case TIME ->
                    value instanceof Instant
                            ? value
                            : OffsetDateTime.parse(value.toString()).toInstant();
                case BYTES -> value instanceof byte[] ? value : value.toString().getBytes(UTF_8);
            };
        } catch (ArithmeticException | NumberFormatException | DateTimeParseException e) {
            String shown = value instanceof byte[] ? "bytes" : String.format("'%.60s'", value);
            throw new RefusedException("The column " + column + " is of type " + this + " and cannot hold " + shown);
        }
    }

    private static Boolean bit(long number) {
        if (number != 0 && number != 1) {
            throw new ArithmeticException();
        }
        return number == 1;
    }

    private static BigDecimal decimal(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        String text = value instanceof byte[] ? "" : value.toString();
        // A device's text may be a number that takes minutes to read or to write out.
        BigDecimal number = new BigDecimal(text.length() > 1000 ? "" : text);
        if (number.scale() > 1000 || number.scale() < -1000) {
            throw new ArithmeticException();
        }
        return number;
    }

    private static Double floating(Number number) {
        return number instanceof Double wide ? wide : Double.valueOf(number.toString());
    }

    private static Double exactDouble(BigDecimal number) {
        double near = number.doubleValue();
        if (new BigDecimal(near).compareTo(number) != 0
                && BigDecimal.valueOf(near).compareTo(number) != 0) {
            throw new ArithmeticException();
        }
        return near;
    }

    private static float real(Object value) {
        double wide = value instanceof Double number ? number : exactDouble(decimal(value));
        float narrow = (float) wide;
        if (narrow != wide
                && !Double.isNaN(wide)
                && (Float.isInfinite(narrow) || narrow == 0 || !(value instanceof Double))) {
            throw new ArithmeticException();
        }
        return narrow;
    }
}
