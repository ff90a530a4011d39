package io.tagwell.plugin.sparkplug.internal.wire;

import com.google.protobuf.ByteString;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.util.Base64;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;

/**
 * A metric's value as the hub holds it. Integers are exact, a DateTime is RFC 3339 text, an array is a JSON array, and
 * a data set is {@code {"columns": […], "types": […], "rows": [[…]]}}. A template has members, and no value of its own.
 */
public final class MetricValues {
    private MetricValues() {}

    /** Reads the value as the given type, which for data is the one from the birth. */
    public static Value read(Metric metric, DataType type) throws WireException {
        if (metric.getIsNull()) {
            return Value.NULL;
        }
        return switch (metric.getValueCase()) {
            case INT_VALUE -> Scalars.ofInt(type, metric.getIntValue());
            case LONG_VALUE -> Scalars.ofLong(type, metric.getLongValue());
            case FLOAT_VALUE -> Scalars.ofFloat(type, metric.getFloatValue());
            case DOUBLE_VALUE -> Scalars.ofDouble(type, metric.getDoubleValue());
            case BOOLEAN_VALUE -> Scalars.ofBoolean(type, metric.getBooleanValue());
            case STRING_VALUE -> Scalars.ofString(type, metric.getStringValue());
            case BYTES_VALUE -> readBytes(type, metric.getBytesValue());
            case DATASET_VALUE -> {
                if (type != DataType.DATA_SET && type != DataType.UNKNOWN) {
                    throw Scalars.misplaced(type, "a data set");
                }
                yield DataSets.read(metric.getDatasetValue());
            }
            case TEMPLATE_VALUE -> throw Scalars.misplaced(type, "a template");
            case EXTENSION_VALUE -> throw Scalars.misplaced(type, "an extension");
            case VALUE_NOT_SET -> Value.NULL;
        };
    }

    private static Value readBytes(DataType type, ByteString bytes) throws WireException {
        DataType element = type.element();
        if (element != null) {
            return PackedArrays.read(element, bytes);
        }
        if (type != DataType.BYTES && type != DataType.FILE && type != DataType.UNKNOWN) {
            throw Scalars.misplaced(type, "bytes");
        }
        return Value.ofBytes(bytes.toByteArray());
    }

    /**
     * Sets the value or {@code is_null}, and not the data type, which only births and commands carry. Any value can be
     * text, and any number a Float or Double, as the nearest one. Bytes may be given as Base64 text.
     *
     * @throws WireException if the type cannot hold the value
     */
    public static Metric.Builder write(Metric.Builder metric, DataType type, Value value) throws WireException {
        if (value.isNull()) {
            return metric.clearValue().setIsNull(true);
        }
        DataType element = type.element();
        if (element != null) {
            return metric.setBytesValue(PackedArrays.write(type, element, value));
        }
        return switch (type) {
            case INT8, INT16, INT32, UINT8, UINT16, UINT32 -> metric.setIntValue((int) Scalars.toInteger(type, value));
            case INT64, UINT64, DATE_TIME -> metric.setLongValue(Scalars.toInteger(type, value));
            case FLOAT -> metric.setFloatValue((float) Scalars.toDouble(type, value));
            case DOUBLE -> metric.setDoubleValue(Scalars.toDouble(type, value));
            case BOOLEAN -> metric.setBooleanValue(Scalars.toBoolean(value));
            case STRING, TEXT, UUID -> metric.setStringValue(value.toString());
            case BYTES, FILE -> metric.setBytesValue(ByteString.copyFrom(bytes(type, value)));
            case DATA_SET -> metric.setDatasetValue(DataSets.write(value));
            default -> throw Scalars.unfit(type, value);
        };
    }

    private static byte[] bytes(DataType type, Value value) throws WireException {
        if (value.type() == ValueType.BYTES) {
            return value.asBytes();
        }
        if (value.type() != ValueType.TEXT) {
            throw Scalars.unfit(type, value);
        }
        try {
            return Base64.getDecoder().decode(value.asText());
        } catch (IllegalArgumentException e) {
            throw new WireException("Type " + type + " takes Base64 text");
        }
    }

    /** The value of a template's parameter. */
    public static Value read(Template.Parameter parameter, DataType type) throws WireException {
        return switch (parameter.getValueCase()) {
            case INT_VALUE -> Scalars.ofInt(type, parameter.getIntValue());
            case LONG_VALUE -> Scalars.ofLong(type, parameter.getLongValue());
            case FLOAT_VALUE -> Scalars.ofFloat(type, parameter.getFloatValue());
            case DOUBLE_VALUE -> Scalars.ofDouble(type, parameter.getDoubleValue());
            case BOOLEAN_VALUE -> Scalars.ofBoolean(type, parameter.getBooleanValue());
            case STRING_VALUE -> Scalars.ofString(type, parameter.getStringValue());
            case EXTENSION_VALUE, VALUE_NOT_SET -> Value.NULL;
        };
    }
}
