package io.tagwell.runtime.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JSON row, and values as JSON. */
public final class JsonRows {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();
    static final Set<String> ENVELOPE = Set.of("instanceUri", "anchor", "watermark", "emitTime", "quality");

    private JsonRows() {}

    /** A batch's row as JSON; for a raw row or a description, its payload. */
    public static byte[] of(Row row, Instant emitTime) {
        BatchRow own = (BatchRow) row;
        return row.kind() == RowKind.VALUES || row.kind() == RowKind.HEARTBEAT
                ? of(own.content(), own.watermarked(), emitTime)
                : row.payload();
    }

    public static byte[] of(RowContent row, boolean watermarked, Instant emitTime) {
        ByteArrayBuilder bytes = new ByteArrayBuilder(256);
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            TypedSchema schema = row.schema();
            String time = Micros.toInstant(row.timeMicros()).toString();
            json.writeStartObject();
            if (schema == null || schema.namesInstance()) {
                json.writeStringField("instanceUri", row.instance());
            }
            if (row.anchored()) {
                json.writeStringField("anchor", time);
            }
            if (watermarked && row.sampled()) {
                json.writeStringField("watermark", time);
            }
            json.writeStringField(
                    "emitTime", emitTime.truncatedTo(ChronoUnit.MICROS).toString());
            if (schema == null) {
                writeFields(json, row);
            } else {
                writeColumns(json, schema, row.cells());
            }
            writeQualities(json, row);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Integers are exact, bytes are Base64 text, and a double that JSON cannot hold is null. */
    public static void writeValue(JsonGenerator json, Value value) throws IOException {
        switch (value.type()) {
            case NULL -> json.writeNull();
            case BOOLEAN -> json.writeBoolean(value.asBoolean());
            case LONG -> json.writeNumber(value.asLong());
            case UNSIGNED_LONG -> json.writeNumber(Long.toUnsignedString(value.asLong()));
            case DOUBLE -> {
                if (Double.isFinite(value.asDouble())) {
                    json.writeNumber(value.asDouble());
                } else {
                    json.writeNull();
                }
            }
            case TEXT -> json.writeString(value.asText());
            case JSON -> json.writeRawValue(value.asText());
            case BYTES -> json.writeBinary(value.asBytes());
        }
    }

    private static void writeFields(JsonGenerator json, RowContent row) throws IOException {
        for (int cell = 0; cell < row.cells().size(); cell++) {
            json.writeFieldName(key(row, cell));
            writeValue(json, row.cells().values()[cell]);
        }
    }

    /** The leaves of one object are neighbours, so each path closes and opens only what differs from the last. */
    private static void writeColumns(JsonGenerator json, TypedSchema schema, Cells cells) throws IOException {
        List<String> last = List.of();
        int open = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
            TypedColumn column = schema.column(cells.fields()[cell], cell);
            List<String> path = column.path();
            int shared = 0;
            while (shared < Math.min(open, path.size() - 1) && last.get(shared).equals(path.get(shared))) {
                shared++;
            }
            for (; open > shared; open--) {
                json.writeEndObject();
            }
            for (; open < path.size() - 1; open++) {
                json.writeObjectFieldStart(path.get(open));
            }
            json.writeFieldName(path.get(open));
            Value value = cells.values()[cell];
            if (column.dataType() == DataType.DATE_TIME) {
                json.writeString(column.text(value));
            } else {
                writeValue(json, value);
            }
            last = path;
        }
        for (; open > 0; open--) {
            json.writeEndObject();
        }
    }

    private static void writeQualities(JsonGenerator json, RowContent row) throws IOException {
        int[] qualities = row.cells().qualities();
        Map<String, Integer> notGood = new LinkedHashMap<>();
        for (int cell = 0; cell < qualities.length; cell++) {
            if (qualities[cell] != Quality.GOOD) {
                notGood.merge(qualityKey(row, cell), qualities[cell], Math::min);
            }
        }
        if (!notGood.isEmpty()) {
            json.writeObjectFieldStart("quality");
            for (Map.Entry<String, Integer> quality : notGood.entrySet()) {
                json.writeNumberField(quality.getKey(), quality.getValue());
            }
            json.writeEndObject();
        }
    }

    private static String qualityKey(RowContent row, int cell) {
        TypedSchema schema = row.schema();
        if (schema == null) {
            return key(row, cell);
        }
        TypedColumn column = schema.column(row.cells().fields()[cell], cell);
        return String.join(".", column.path().subList(0, column.qualityDepth()));
    }

    private static String key(RowContent row, int cell) {
        String key = row.cells().fields()[cell];
        if (ENVELOPE.contains(key)) {
            do {
                key = row.instance() + ":" + key;
            } while (row.cells().valueOf(key) != null);
        }
        return key;
    }
}
