package io.tagwell.plugin.sparkplug.internal.wire;

import org.jspecify.annotations.Nullable;

/** Sparkplug's data types, in the order of their numbers. */
public enum DataType {
    UNKNOWN("Unknown"),
    INT8("Int8"),
    INT16("Int16"),
    INT32("Int32"),
    INT64("Int64"),
    UINT8("UInt8"),
    UINT16("UInt16"),
    UINT32("UInt32"),
    UINT64("UInt64"),
    FLOAT("Float"),
    DOUBLE("Double"),
    BOOLEAN("Boolean"),
    STRING("String"),
    DATE_TIME("DateTime"),
    TEXT("Text"),
    UUID("UUID"),
    DATA_SET("DataSet"),
    BYTES("Bytes"),
    FILE("File"),
    TEMPLATE("Template"),
    PROPERTY_SET("PropertySet"),
    PROPERTY_SET_LIST("PropertySetList"),
    INT8_ARRAY(INT8),
    INT16_ARRAY(INT16),
    INT32_ARRAY(INT32),
    INT64_ARRAY(INT64),
    UINT8_ARRAY(UINT8),
    UINT16_ARRAY(UINT16),
    UINT32_ARRAY(UINT32),
    UINT64_ARRAY(UINT64),
    FLOAT_ARRAY(FLOAT),
    DOUBLE_ARRAY(DOUBLE),
    BOOLEAN_ARRAY(BOOLEAN),
    STRING_ARRAY(STRING),
    DATE_TIME_ARRAY(DATE_TIME);

    private static final DataType[] BY_CODE = values();

    private final String label;
    private final @Nullable DataType element;

    DataType(String label) {
        this.label = label;
        this.element = null;
    }

    DataType(DataType element) {
        this.label = element.label + "Array";
        this.element = element;
    }

    /** {@link #UNKNOWN} for a number that Sparkplug 3.0 does not have. */
    public static DataType of(int code) {
        return code >= 0 && code < BY_CODE.length ? BY_CODE[code] : UNKNOWN;
    }

    public int code() {
        return ordinal();
    }

    /** The type of an array's elements, or null if this is no array. */
    public @Nullable DataType element() {
        return element;
    }

    /** The size of an integer or a time, and 0 for every other type. */
    int integerBits() {
        return switch (this) {
            case INT8, UINT8 -> 8;
            case INT16, UINT16 -> 16;
            case INT32, UINT32 -> 32;
            case INT64, UINT64, DATE_TIME -> 64;
            default -> 0;
        };
    }

    boolean unsigned() {
        return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
    }

    boolean textual() {
        return this == STRING || this == TEXT || this == UUID;
    }

    /** The specification's spelling. */
    @Override
    public String toString() {
        return label;
    }
}
