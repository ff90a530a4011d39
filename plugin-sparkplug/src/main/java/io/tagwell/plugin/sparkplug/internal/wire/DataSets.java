package io.tagwell.plugin.sparkplug.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.util.Arrays;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.DataSet;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.DataSet.DataSetValue;

/** A data set as the JSON object of its columns, their types and its rows. */
final class DataSets {
    private DataSets() {}

    static Value read(DataSet set) throws WireException {
        int width = set.getColumnsCount();
        if (set.getTypesCount() != width
                || set.getRowsList().stream().anyMatch(row -> row.getElementsCount() != width)) {
            throw new WireException("A data set needs one type for each column, and one value for each in every row");
        }
        return Json.build(json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("columns");
            for (String column : set.getColumnsList()) {
                json.writeString(column);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("types");
            for (int type : set.getTypesList()) {
                json.writeString(DataType.of(type).toString());
            }
            json.writeEndArray();
            json.writeArrayFieldStart("rows");
            for (DataSet.Row row : set.getRowsList()) {
                json.writeStartArray();
                for (int column = 0; column < width; column++) {
                    Json.write(json, read(row.getElements(column), DataType.of(set.getTypes(column))));
                }
                json.writeEndArray();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private static Value read(DataSetValue cell, DataType type) throws WireException {
        return switch (cell.getValueCase()) {
            case INT_VALUE -> Scalars.ofInt(type, cell.getIntValue());
            case LONG_VALUE -> Scalars.ofLong(type, cell.getLongValue());
            case FLOAT_VALUE -> Scalars.ofFloat(type, cell.getFloatValue());
            case DOUBLE_VALUE -> Scalars.ofDouble(type, cell.getDoubleValue());
            case BOOLEAN_VALUE -> Scalars.ofBoolean(type, cell.getBooleanValue());
            case STRING_VALUE -> Scalars.ofString(type, cell.getStringValue());
            case EXTENSION_VALUE, VALUE_NOT_SET -> Value.NULL;
        };
    }

    static DataSet write(Value value) throws WireException {
        JsonNode json = Json.read(value.type() == ValueType.JSON ? value.asText() : "null");
        int width = json.path("columns").size();
        if (!json.path("columns").isArray()
                || !isList(json.path("types"), width)
                || !json.path("rows").isArray()) {
            throw shape();
        }
        DataSet.Builder set = DataSet.newBuilder().setNumOfColumns(width);
        for (int column = 0; column < width; column++) {
            String label = json.path("types").get(column).asText();
            set.addColumns(json.path("columns").get(column).asText());
            set.addTypes(Arrays.stream(DataType.values())
                    .filter(type -> type.toString().equalsIgnoreCase(label))
                    .findFirst()
                    .orElseThrow(() -> new WireException("\"" + label + "\" is not a Sparkplug type"))
                    .code());
        }
        for (JsonNode cells : json.path("rows")) {
            if (!isList(cells, width)) {
                throw shape();
            }
            DataSet.Row.Builder row = DataSet.Row.newBuilder();
            for (int column = 0; column < width; column++) {
                row.addElements(write(DataType.of(set.getTypes(column)), Json.value(cells.get(column))));
            }
            set.addRows(row);
        }
        return set.build();
    }

    private static DataSetValue.Builder write(DataType type, Value value) throws WireException {
        DataSetValue.Builder cell = DataSetValue.newBuilder();
        if (value.isNull()) {
            return cell;
        }
        return switch (type) {
            case INT8, INT16, INT32, UINT8, UINT16, UINT32 -> cell.setIntValue((int) Scalars.toInteger(type, value));
            case INT64, UINT64, DATE_TIME -> cell.setLongValue(Scalars.toInteger(type, value));
            case FLOAT -> cell.setFloatValue((float) Scalars.toDouble(type, value));
            case DOUBLE -> cell.setDoubleValue(Scalars.toDouble(type, value));
            case BOOLEAN -> cell.setBooleanValue(Scalars.toBoolean(value));
            case STRING, TEXT, UUID -> cell.setStringValue(value.toString());
            default -> throw new WireException("A data set cannot have a column of type " + type);
        };
    }

    private static boolean isList(JsonNode node, int size) {
        return node.isArray() && node.size() == size;
    }

    private static WireException shape() {
        return new WireException("A data set is {\"columns\": […], \"types\": […], \"rows\": [[…]]}, all of one width");
    }
}
