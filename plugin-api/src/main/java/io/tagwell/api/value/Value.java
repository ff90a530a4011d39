package io.tagwell.api.value;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One immutable, exact value. A getter for another type than {@link #type()} throws IllegalStateException. */
public final class Value {
    public static final Value NULL = new Value(ValueType.NULL, 0, null);
    public static final Value TRUE = new Value(ValueType.BOOLEAN, 1, null);
    public static final Value FALSE = new Value(ValueType.BOOLEAN, 0, null);

    private final ValueType type;
    private final long bits;
    private final @Nullable Object content;

    private Value(ValueType type, long bits, @Nullable Object content) {
        this.type = type;
        this.bits = bits;
        this.content = content;
    }

    public static Value of(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Value of(long value) {
        return new Value(ValueType.LONG, value, null);
    }

    public static Value of(double value) {
        return new Value(ValueType.DOUBLE, Double.doubleToLongBits(value), null);
    }

    public static Value of(String text) {
        return new Value(ValueType.TEXT, 0, requireNonNull(text));
    }

    /** The 64 bits, read as a number without a sign. */
    public static Value ofUnsigned(long bits) {
        return bits >= 0 ? of(bits) : new Value(ValueType.UNSIGNED_LONG, bits, null);
    }

    /** The caller vouches that the text is well-formed JSON: it is written into rows as it is. */
    public static Value ofJson(String json) {
        return new Value(ValueType.JSON, 0, requireNonNull(json));
    }

    public static Value ofBytes(byte[] bytes) {
        return new Value(ValueType.BYTES, 0, bytes.clone());
    }

    public ValueType type() {
        return type;
    }

    public boolean isNull() {
        return type == ValueType.NULL;
    }

    public boolean isNumber() {
        return type == ValueType.DOUBLE || type == ValueType.LONG || type == ValueType.UNSIGNED_LONG;
    }

    public boolean asBoolean() {
        expect(type == ValueType.BOOLEAN, "a boolean");
        return bits != 0;
    }

    /** An integer's 64 bits. For {@link ValueType#UNSIGNED_LONG} they look negative. */
    public long asLong() {
        expect(type == ValueType.LONG || type == ValueType.UNSIGNED_LONG, "an integer");
        return bits;
    }

    /** Any number, as the nearest double. */
    public double asDouble() {
        expect(isNumber(), "a number");
        return switch (type) {
            case LONG -> (double) bits;
            case UNSIGNED_LONG -> (double) ((bits >>> 1) | (bits & 1)) * 2;
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** The text of a {@link ValueType#TEXT} or {@link ValueType#JSON} value. */
    public String asText() {
        expect(content instanceof String, "text");
        return (String) requireNonNull(content);
    }

    /** A copy of the bytes. */
    public byte[] asBytes() {
        expect(type == ValueType.BYTES, "bytes");
        return ((byte[]) requireNonNull(content)).clone();
    }

    /** Roughly how many bytes the value takes when written out, for sizing buffers and batches. */
    public int weight() {
        if (content instanceof String text) {
            return text.length();
        }
        return content instanceof byte[] bytes ? bytes.length : Long.BYTES;
    }

    private void expect(boolean matches, String wanted) {
        if (!matches) {
            throw new IllegalStateException("A " + type + " value is not " + wanted);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value that
                && type == that.type
                && bits == that.bits
                && Objects.deepEquals(content, that.content);
    }

    @Override
    public int hashCode() {
        int contentHash = content instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(content);
        return (type.ordinal() * 31 + Long.hashCode(bits)) * 31 + contentHash;
    }

    /** The value as a person would write it, without quotes; bytes in Base64. */
    @Override
    public String toString() {
        return switch (type) {
            case NULL -> "null";
            case BOOLEAN -> Boolean.toString(bits != 0);
            case LONG -> Long.toString(bits);
            case UNSIGNED_LONG -> Long.toUnsignedString(bits);
            case DOUBLE -> Double.toString(asDouble());
            case TEXT, JSON -> asText();
            case BYTES -> Base64.getEncoder().encodeToString(asBytes());
        };
    }
}
