package io.tagwell.plugin.sparkplug.internal.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertySet;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertyValue;

/** A metric's properties, of which {@code Quality} means something to the hub. */
public final class PropertySets {
    private static final String QUALITY = "Quality";

    private PropertySets() {}

    /** Good if the metric says nothing. A code that is no quality of the hub's, such as an OPC UA fault, is bad. */
    public static int quality(Metric metric) {
        PropertySet properties = metric.getProperties();
        for (int at = 0; at < Math.min(properties.getKeysCount(), properties.getValuesCount()); at++) {
            PropertyValue value = properties.getValues(at);
            if (properties.getKeys(at).equalsIgnoreCase(QUALITY) && (value.hasIntValue() || value.hasLongValue())) {
                long code = value.hasIntValue() ? value.getIntValue() : value.getLongValue();
                return code >= 0 && code <= Quality.MAX ? (int) code : Quality.BAD;
            }
        }
        return Quality.GOOD;
    }

    /** The set that holds this quality and nothing else. Sparkplug knows 0, 192 and 500. */
    public static PropertySet ofQuality(int code) {
        return PropertySet.newBuilder()
                .addKeys(QUALITY)
                .addValues(PropertyValue.newBuilder()
                        .setType(DataType.INT32.code())
                        .setIntValue(code))
                .build();
    }

    /** The properties that describe the metric, and not its value of the moment. */
    public static PropertySet withoutQuality(PropertySet properties) {
        PropertySet.Builder rest = PropertySet.newBuilder();
        for (int at = 0; at < Math.min(properties.getKeysCount(), properties.getValuesCount()); at++) {
            if (!properties.getKeys(at).equalsIgnoreCase(QUALITY)) {
                rest.addKeys(properties.getKeys(at)).addValues(properties.getValues(at));
            }
        }
        return rest.build();
    }

    /** A nested set is a JSON object, and a list of sets a JSON array. */
    public static Map<String, Value> read(PropertySet properties) throws WireException {
        if (properties.getKeysCount() != properties.getValuesCount()) {
            throw new WireException("A property set needs one value for each key");
        }
        Map<String, Value> values = new LinkedHashMap<>();
        for (int at = 0; at < properties.getKeysCount(); at++) {
            values.put(properties.getKeys(at), value(properties.getValues(at)));
        }
        return values;
    }

    private static Value value(PropertyValue property) throws WireException {
        if (property.getIsNull()) {
            return Value.NULL;
        }
        DataType type = DataType.of(property.getType());
        return switch (property.getValueCase()) {
            case INT_VALUE -> Scalars.ofInt(type, property.getIntValue());
            case LONG_VALUE -> Scalars.ofLong(type, property.getLongValue());
            case FLOAT_VALUE -> Scalars.ofFloat(type, property.getFloatValue());
            case DOUBLE_VALUE -> Scalars.ofDouble(type, property.getDoubleValue());
            case BOOLEAN_VALUE -> Scalars.ofBoolean(type, property.getBooleanValue());
            case STRING_VALUE -> Scalars.ofString(type, property.getStringValue());
            case PROPERTYSET_VALUE -> Json.build(json -> write(json, property.getPropertysetValue()));
            case PROPERTYSETS_VALUE ->
                Json.build(json -> {
                    json.writeStartArray();
                    for (PropertySet set : property.getPropertysetsValue().getPropertysetList()) {
                        write(json, set);
                    }
                    json.writeEndArray();
                });
            case EXTENSION_VALUE, VALUE_NOT_SET -> Value.NULL;
        };
    }

    private static void write(JsonGenerator json, PropertySet set) throws IOException, WireException {
        json.writeStartObject();
        for (Map.Entry<String, Value> property : read(set).entrySet()) {
            json.writeFieldName(property.getKey());
            Json.write(json, property.getValue());
        }
        json.writeEndObject();
    }
}
