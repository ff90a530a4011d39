package io.tagwell.engine.model;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The types that a column may declare. A value is converted to one only where nothing is lost. */
public enum XsdType {
    BOOLEAN("boolean", ValueType.BOOLEAN),
    BYTE("byte", Byte.MIN_VALUE, Byte.MAX_VALUE),
    SHORT("short", Short.MIN_VALUE, Short.MAX_VALUE),
    INT("int", Integer.MIN_VALUE, Integer.MAX_VALUE),
    LONG("long", Long.MIN_VALUE, Long.MAX_VALUE),
    INTEGER("integer", Long.MIN_VALUE, Long.MAX_VALUE),
    NON_NEGATIVE_INTEGER("nonNegativeInteger", 0, Long.MAX_VALUE),
    POSITIVE_INTEGER("positiveInteger", 1, Long.MAX_VALUE),
    UNSIGNED_BYTE("unsignedByte", 0, 0xFF),
    UNSIGNED_SHORT("unsignedShort", 0, 0xFFFF),
    UNSIGNED_INT("unsignedInt", 0, 0xFFFF_FFFFL),
    /** Its values below 2^63 are {@link ValueType#LONG}. */
    UNSIGNED_LONG("unsignedLong", ValueType.UNSIGNED_LONG),
    FLOAT("float", ValueType.DOUBLE),
    DOUBLE("double", ValueType.DOUBLE),
    /** A double where that keeps every digit, and otherwise the exact number as {@link ValueType#JSON}. */
    DECIMAL("decimal", null),
    STRING("string", ValueType.TEXT),
    ANY_URI("anyURI", ValueType.TEXT),
    /** Microseconds since 1970 in UTC. */
    DATE_TIME("dateTime", ValueType.LONG),
    DATE("date", ValueType.TEXT),
    TIME("time", ValueType.TEXT),
    DURATION("duration", ValueType.TEXT),
    BASE64_BINARY("base64Binary", ValueType.BYTES),
    HEX_BINARY("hexBinary", ValueType.BYTES),
    /** Whatever arrives, such as a JSON array. */
    ANY_TYPE("anyType", null);

    private static final int LONGEST_QUOTED = 40;
    private static final Map<String, XsdType> BY_URI =
            Arrays.stream(values()).collect(Collectors.toMap(type -> type.uri.toLowerCase(Locale.ROOT), type -> type));

    private final String uri;
    private final @Nullable ValueType valueType;
    private final long min;
    private final long max;

    XsdType(String name, @Nullable ValueType valueType) {
        this(name, valueType, 0, 0);
    }

    XsdType(String name, long min, long max) {
        this(name, ValueType.LONG, min, max);
    }

    XsdType(String name, @Nullable ValueType valueType, long min, long max) {
        this.uri = "xsd:" + name;
        this.valueType = valueType;
        this.min = min;
        this.max = max;
    }

    /** In any letter case. */
    public static Optional<XsdType> of(String uri) {
        return Optional.ofNullable(BY_URI.get(uri.toLowerCase(Locale.ROOT)));
    }

    /** Such as {@code xsd:double}. */
    public String uri() {
        return uri;
    }

    /** What {@link #convert} gives, where that is always the same. */
    public Optional<ValueType> valueType() {
        return Optional.ofNullable(valueType);
    }

    public boolean isInteger() {
        return max > 0 || this == UNSIGNED_LONG;
    }

    /** The value as this type, or null if something would be lost. {@link Value#NULL} stays as it is. */
    public @Nullable Value convert(Value value) {
        if (value.isNull()) {
            return value;
        }
        return switch (this) {
            case BOOLEAN -> Conversions.toBoolean(value);
            case UNSIGNED_LONG -> Conversions.toUnsigned(value);
            case FLOAT -> Conversions.toFloat(value);
            case DOUBLE -> Conversions.toDouble(value);
            case DECIMAL -> Conversions.toDecimal(value);
            case STRING -> Conversions.toText(value);
            case ANY_URI -> value.type() == ValueType.TEXT ? value : null;
            case DATE_TIME -> Conversions.toMicros(value);
            case DATE -> Conversions.ifReadable(value, text -> LocalDate.parse(text, DateTimeFormatter.ISO_DATE));
            case TIME -> Conversions.ifReadable(value, text -> LocalTime.parse(text, DateTimeFormatter.ISO_TIME));
            case DURATION -> Conversions.toDuration(value);
            case BASE64_BINARY -> Conversions.toBytes(value, Base64.getDecoder()::decode);
            case HEX_BINARY -> Conversions.toBytes(value, HexFormat.of()::parseHex);
            case ANY_TYPE -> value;
            default -> Conversions.toLong(value, min, max);
        };
    }

    /** Why {@link #convert} gave null, for the operator. */
    public String whyNot(Value value) {
        return quoted(value) + " is no " + uri + ", which is " + meaning();
    }

    private static String quoted(Value value) {
        if (value.type() == ValueType.BYTES) {
            return "A binary value";
        }
        String text = value.toString();
        String start = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "…" : text;
        return value.type() == ValueType.TEXT ? '"' + start + '"' : start;
    }

    private String meaning() {
        return switch (this) {
            case BOOLEAN -> "true, false, 1 or 0";
            case UNSIGNED_LONG -> "a whole number from 0 to " + Long.toUnsignedString(-1);
            case FLOAT -> "a number of about 7 digits";
            case DOUBLE -> "a number of about 16 digits";
            case DECIMAL -> "a finite number";
            case STRING, ANY_URI -> "text";
            case DATE_TIME -> "a time with its offset, such as 2026-07-09T10:00:00Z, or an epoch number";
            case DATE -> "a date such as 2026-07-09";
            case TIME -> "a time of day such as 10:00:00";
            case DURATION -> "a duration such as PT15S";
            case BASE64_BINARY -> "bytes, or Base64 text";
            case HEX_BINARY -> "bytes, or pairs of hex digits";
            case ANY_TYPE -> "any value";
            default -> "a whole number from " + min + " to " + max;
        };
    }
}
