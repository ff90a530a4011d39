package io.tagwell.store.history.file;

import io.tagwell.api.value.ValueType;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The columns of a sealed file, in order. A sample fills at most one value column: none if it is null. */
enum FileColumn {
    SERIES(Type.INT32, null),
    TOPIC(Type.BYTE_ARRAY, null),
    FIELD(Type.BYTE_ARRAY, null),
    TIME(Type.INT64, null),
    QUALITY(Type.INT32, null),
    VALUE_DOUBLE(Type.DOUBLE, ValueType.DOUBLE),
    VALUE_LONG(Type.INT64, ValueType.LONG),
    VALUE_UNSIGNED(Type.INT64, ValueType.UNSIGNED_LONG),
    VALUE_BOOLEAN(Type.BOOLEAN, ValueType.BOOLEAN),
    VALUE_TEXT(Type.BYTE_ARRAY, ValueType.TEXT),
    VALUE_JSON(Type.BYTE_ARRAY, ValueType.JSON),
    VALUE_BYTES(Type.BYTE_ARRAY, ValueType.BYTES),
    SEAL(Type.INT64, null),
    REVISION(Type.INT32, null);

    static final List<FileColumn> ALL = List.of(values());

    final Type storedAs;

    /** Null for a column that every row fills. */
    final @Nullable ValueType valueType;

    FileColumn(Type storedAs, @Nullable ValueType valueType) {
        this.storedAs = storedAs;
        this.valueType = valueType;
    }

    String columnName() {
        return name().toLowerCase(Locale.ROOT);
    }

    SchemaElement schema() {
        SchemaElement element = new SchemaElement(columnName())
                .setType(storedAs)
                .setRepetition_type(valueType == null ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
        return switch (this) {
            case TOPIC, FIELD, VALUE_TEXT ->
                element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
            case TIME ->
                element.setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(
                                LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
            case VALUE_UNSIGNED ->
                element.setConverted_type(ConvertedType.UINT_64)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) Long.SIZE, false)));
            case VALUE_JSON ->
                element.setConverted_type(ConvertedType.JSON).setLogicalType(LogicalType.JSON(new JsonType()));
            default -> element;
        };
    }
}
