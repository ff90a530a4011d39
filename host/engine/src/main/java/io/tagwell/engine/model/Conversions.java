package io.tagwell.engine.model;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.engine.payload.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The conversions behind {@link XsdType}. Each gives null where something would be lost. */
final class Conversions {
    /** Bounded, so that no text can make the arithmetic slow. */
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");

    private static final Pattern DURATION = Pattern.compile(
            "-?P(?=[\\dT])(\\d++Y)?(\\d++M)?(\\d++D)?(T(?=\\d)(\\d++H)?(\\d++M)?(\\d++(\\.\\d++)?S)?)?");
    private static final long EXACT_AS_DOUBLE = 1L << 53;
    private static final int LAST_YEAR = 9999;

    private Conversions() {}

    static @Nullable Value toBoolean(Value value) {
        if (value.type() == ValueType.BOOLEAN) {
            return value;
        }
        String text = value.type() == ValueType.TEXT ? value.asText().strip() : "";
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Value.of(Boolean.parseBoolean(text));
        }
        Value bit = toLong(value, 0, 1);
        return bit == null ? null : Value.of(bit.asLong() == 1);
    }

    static @Nullable Value toLong(Value value, long min, long max) {
        Value whole = value.type() == ValueType.LONG ? value : whole(value);
        boolean fits =
                whole != null && whole.type() == ValueType.LONG && whole.asLong() >= min && whole.asLong() <= max;
        return fits ? whole : null;
    }

    static @Nullable Value toUnsigned(Value value) {
        Value whole = value.type() == ValueType.LONG ? value : whole(value);
        return whole == null || (whole.type() == ValueType.LONG && whole.asLong() < 0) ? null : whole;
    }

    private static @Nullable Value whole(Value value) {
        BigDecimal number = exact(value);
        if (number == null || number.stripTrailingZeros().scale() > 0) {
            return null;
        }
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() < Long.SIZE) {
            return Value.of(whole.longValue());
        }
        return whole.bitLength() == Long.SIZE && whole.signum() > 0 ? Value.ofUnsigned(whole.longValue()) : null;
    }

    static @Nullable Value toDouble(Value value) {
        if (value.type() == ValueType.DOUBLE) {
            return value;
        }
        if (value.type() == ValueType.LONG && value.asLong() >= -EXACT_AS_DOUBLE && value.asLong() <= EXACT_AS_DOUBLE) {
            return Value.of(value.asDouble());
        }
        BigDecimal number = exact(value);
        return number != null && keepsDigits(number, number.doubleValue()) ? Value.of(number.doubleValue()) : null;
    }

    /** 12.3 is no float exactly, but the nearest float reads as 12.3 again, so nothing that was sent is lost. */
    static @Nullable Value toFloat(Value value) {
        Value wide = toDouble(value);
        if (wide == null) {
            return null;
        }
        double number = wide.asDouble();
        double narrow = (float) number;
        return narrow == number || Double.isNaN(number) || keepsDigits(BigDecimal.valueOf(number), narrow)
                ? wide
                : null;
    }

    static @Nullable Value toDecimal(Value value) {
        Value wide = toDouble(value);
        if (wide != null) {
            return Double.isFinite(wide.asDouble()) ? wide : null;
        }
        BigDecimal number = exact(value);
        return number == null ? null : Value.ofJson(number.toString());
    }

    /** Whether the binary number, written with as many digits as the decimal one has, is that one again. */
    private static boolean keepsDigits(BigDecimal decimal, double binary) {
        int digits = Math.max(decimal.stripTrailingZeros().precision(), decimal.precision() - decimal.scale());
        int compared = decimal.scale() < 0 ? decimal.precision() : digits;
        return Double.isFinite(binary)
                && new BigDecimal(binary)
                                .round(new MathContext(compared, RoundingMode.HALF_EVEN))
                                .compareTo(decimal)
                        == 0;
    }

    private static @Nullable BigDecimal exact(Value value) {
        return switch (value.type()) {
            case BOOLEAN -> value.asBoolean() ? BigDecimal.ONE : BigDecimal.ZERO;
            case LONG, UNSIGNED_LONG -> new BigDecimal(value.toString());
            case DOUBLE -> Double.isFinite(value.asDouble()) ? new BigDecimal(value.asDouble()) : null;
            case TEXT, JSON -> {
                String text = value.asText().strip();
                yield NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
            }
            default -> null;
        };
    }

    static @Nullable Value toText(Value value) {
        return switch (value.type()) {
            case TEXT -> value;
            case BYTES -> null;
            default -> Value.of(value.toString());
        };
    }

    static @Nullable Value toMicros(Value value) {
        long micros = Times.of(value, null, 0);
        if (micros >= 0) {
            return Value.of(micros);
        }
        if (value.type() != ValueType.TEXT) {
            return null;
        }
        // A sample's own time is never before 2000, but a date of manufacture may be.
        try {
            OffsetDateTime time = OffsetDateTime.parse(value.asText().strip());
            return time.getYear() >= 1 && time.getYear() <= LAST_YEAR ? Value.of(Micros.of(time.toInstant())) : null;
        } catch (DateTimeException notATime) {
            return null;
        }
    }

    static @Nullable Value toDuration(Value value) {
        return value.type() == ValueType.TEXT
                        && DURATION.matcher(value.asText()).matches()
                ? value
                : null;
    }

    static @Nullable Value ifReadable(Value value, Function<String, Object> reader) {
        if (value.type() != ValueType.TEXT) {
            return null;
        }
        try {
            var unused = reader.apply(value.asText());
            return value;
        } catch (DateTimeException unreadable) {
            return null;
        }
    }

    static @Nullable Value toBytes(Value value, Function<String, byte[]> decoder) {
        if (value.type() != ValueType.TEXT) {
            return value.type() == ValueType.BYTES ? value : null;
        }
        try {
            return Value.ofBytes(decoder.apply(value.asText()));
        } catch (IllegalArgumentException unreadable) {
            return null;
        }
    }
}
