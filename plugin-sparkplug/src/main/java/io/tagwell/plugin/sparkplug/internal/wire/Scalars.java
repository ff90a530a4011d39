package io.tagwell.plugin.sparkplug.internal.wire;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;

/**
 * Single values, as metrics, properties, parameters and cells all hold them. A value in an unusual field is read where
 * its meaning is certain, and refused otherwise. One of {@link DataType#UNKNOWN} type is read as its field says.
 */
final class Scalars {
    private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    private static final int QUOTED_CHARACTERS = 40;

    private Scalars() {}

    /** Some nodes extend the sign of a small type to 32 bits, and some do not. */
    static Value ofInt(DataType type, int bits) throws WireException {
        if (bits < 0 && (type.integerBits() == Long.SIZE || type == DataType.UNKNOWN) && type != DataType.UINT64) {
            throw new WireException(
                    "The sign of int_value " + Integer.toUnsignedString(bits) + " is uncertain for type " + type);
        }
        return ofLong(type, type.integerBits() >= Integer.SIZE ? Integer.toUnsignedLong(bits) : bits);
    }

    /** Tahu puts a UInt32 in the 64-bit field, and extends the sign of small unsigned types. */
    static Value ofLong(DataType type, long bits) throws WireException {
        int size = type == DataType.UNKNOWN ? Long.SIZE : type.integerBits();
        if (size == 0) {
            throw misplaced(type, "an integer");
        }
        if (type == DataType.DATE_TIME) {
            return Value.of(Instant.ofEpochMilli(bits).toString());
        }
        int spare = Long.SIZE - size;
        long signed = (bits << spare) >> spare;
        long unsigned = (bits << spare) >>> spare;
        if (bits != signed && bits != unsigned) {
            throw new WireException(bits + " does not fit type " + type);
        }
        return type.unsigned() ? Value.ofUnsigned(unsigned) : Value.of(signed);
    }

    static Value ofFloat(DataType type, float value) throws WireException {
        return ofDouble(type, widen(value));
    }

    static Value ofDouble(DataType type, double value) throws WireException {
        if (type != DataType.DOUBLE && type != DataType.FLOAT && type != DataType.UNKNOWN) {
            throw misplaced(type, "a floating-point number");
        }
        return Value.of(value);
    }

    static Value ofBoolean(DataType type, boolean value) throws WireException {
        if (type != DataType.BOOLEAN && type != DataType.UNKNOWN) {
            throw misplaced(type, "a boolean");
        }
        return Value.of(value);
    }

    static Value ofString(DataType type, String value) throws WireException {
        if (!type.textual() && type != DataType.UNKNOWN) {
            throw misplaced(type, "text");
        }
        return Value.of(value);
    }

    /** The shortest decimal that is this very float, so that 23.4 does not become 23.399999618530273. */
    private static double widen(float value) {
        for (double power : POWERS_OF_TEN) {
            double decimal = Math.rint(value * power) / power;
            if ((float) decimal == value) {
                return decimal;
            }
        }
        return value;
    }

    /** The bits of an integer or a time. A time is milliseconds since 1970, or ISO 8601 text with an offset. */
    static long toInteger(DataType type, Value value) throws WireException {
        if (type == DataType.DATE_TIME && value.type() == ValueType.TEXT) {
            try {
                return OffsetDateTime.parse(value.asText()).toInstant().toEpochMilli();
            } catch (DateTimeException | ArithmeticException e) {
                throw unfit(type, value);
            }
        }
        if (value.type() == ValueType.UNSIGNED_LONG && type == DataType.UINT64) {
            return value.asLong();
        }
        boolean whole = value.type() == ValueType.DOUBLE
                && value.asDouble() == Math.rint(value.asDouble())
                && Math.abs(value.asDouble()) < 0x1p63;
        if (type.integerBits() == 0 || !(whole || value.type() == ValueType.LONG)) {
            throw unfit(type, value);
        }
        long number = whole ? (long) value.asDouble() : value.asLong();
        int spare = Long.SIZE - type.integerBits();
        if (type.unsigned()
                ? number < 0 || (number << spare) >>> spare != number
                : (number << spare) >> spare != number) {
            throw unfit(type, value);
        }
        return number;
    }

    static double toDouble(DataType type, Value value) throws WireException {
        if (!value.isNumber()
                || (type == DataType.FLOAT
                        && Double.isFinite(value.asDouble())
                        && Float.isInfinite((float) value.asDouble()))) {
            throw unfit(type, value);
        }
        return value.asDouble();
    }

    static boolean toBoolean(Value value) throws WireException {
        if (value.type() != ValueType.BOOLEAN) {
            throw unfit(DataType.BOOLEAN, value);
        }
        return value.asBoolean();
    }

    static WireException misplaced(DataType type, String found) {
        return new WireException("Its type is " + type + ", but it holds " + found);
    }

    static WireException unfit(DataType type, Value value) {
        String text = value.toString();
        String shown = text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "…" : text;
        return new WireException(
                (value.type() == ValueType.TEXT ? "\"" + shown + "\"" : shown) + " does not fit type " + type);
    }
}
