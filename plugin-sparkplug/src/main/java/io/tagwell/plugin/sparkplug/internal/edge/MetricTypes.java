package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.MetricValues;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.math.BigDecimal;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Which Sparkplug type a column or a value has, and which values a type holds exactly. */
final class MetricTypes {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private MetricTypes() {}

    static DataType of(io.tagwell.api.destination.DataType column, Value value) {
        return switch (column) {
            case BOOLEAN -> DataType.BOOLEAN;
            case INT8 -> DataType.INT8;
            case INT16 -> DataType.INT16;
            case INT32 -> DataType.INT32;
            case INT64 -> DataType.INT64;
            case UINT8 -> DataType.UINT8;
            case UINT16 -> DataType.UINT16;
            case UINT32 -> DataType.UINT32;
            case UINT64 -> DataType.UINT64;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case DECIMAL -> value.type() == ValueType.JSON ? DataType.STRING : DataType.DOUBLE;
            case TEXT -> DataType.STRING;
            case DATE_TIME -> DataType.DATE_TIME;
            case BYTES -> DataType.BYTES;
        };
    }

    /** A field that has only been null is most likely a number. */
    static DataType of(Value value) {
        return switch (value.type()) {
            case NULL, DOUBLE -> DataType.DOUBLE;
            case BOOLEAN -> DataType.BOOLEAN;
            case LONG -> isExactDouble(value) ? DataType.DOUBLE : DataType.INT64;
            case UNSIGNED_LONG -> isExactDouble(value) ? DataType.DOUBLE : DataType.UINT64;
            case TEXT, JSON -> DataType.STRING;
            case BYTES -> DataType.BYTES;
        };
    }

    static boolean holds(DataType type, Reading reading) {
        Value value = reading.value();
        if (value.isNull() || type == reading.type()) {
            return true;
        }
        return switch (type) {
            case DOUBLE -> value.isNumber() && isExactDouble(value);
            case FLOAT -> value.isNumber() && isExactDouble(value) && (float) value.asDouble() == value.asDouble();
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 -> isInteger(type, value);
            default -> false;
        };
    }

    private static boolean isExactDouble(Value number) {
        if (number.type() == ValueType.DOUBLE
                || (number.type() == ValueType.LONG
                        && number.asLong() >= -EXACT_IN_DOUBLE
                        && number.asLong() <= EXACT_IN_DOUBLE)) {
            return true;
        }
        return new BigDecimal(number.toString()).compareTo(new BigDecimal(number.asDouble())) == 0;
    }

    private static boolean isInteger(DataType type, Value value) {
        try {
            MetricValues.write(Metric.newBuilder(), type, value);
            return true;
        } catch (WireException unfit) {
            return false;
        }
    }
}
