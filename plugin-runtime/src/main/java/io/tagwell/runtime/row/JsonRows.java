package io.tagwell.runtime.row;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/** The JSON row, and values as JSON. */
public final class JsonRows {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();
    private static final Set<String> ENVELOPE = Set.of("instanceUri", "anchor", "watermark", "emitTime", "quality");

    private JsonRows() {}

    /** A batch's row as JSON; for a raw row or a description, its payload. */
    public static byte[] of(Row row, Instant emitTime) {
        BatchRow own = (BatchRow) row;
        return row.kind() == RowKind.VALUES ? of(own.content(), own.watermarked(), emitTime) : row.payload();
    }

    public static byte[] of(RowContent row, boolean watermarked, Instant emitTime) {
        ByteArrayBuilder bytes = new ByteArrayBuilder(256);
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            String anchor = Micros.toInstant(row.timeMicros()).toString();
            json.writeStartObject();
            json.writeStringField("instanceUri", row.instance());
            json.writeStringField("anchor", anchor);
            if (watermarked) {
                json.writeStringField("watermark", anchor);
            }
            json.writeStringField(
                    "emitTime", emitTime.truncatedTo(ChronoUnit.MICROS).toString());
            Cells cells = row.cells();
            boolean allGood = true;
            for (int cell = 0; cell < cells.size(); cell++) {
                json.writeFieldName(key(row, cell));
                writeValue(json, cells.values()[cell]);
                allGood &= cells.qualities()[cell] == Quality.GOOD;
            }
            if (!allGood) {
                writeQualities(json, row);
            }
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

    private static void writeQualities(JsonGenerator json, RowContent row) throws IOException {
        int[] qualities = row.cells().qualities();
        json.writeObjectFieldStart("quality");
        for (int cell = 0; cell < qualities.length; cell++) {
            if (qualities[cell] != Quality.GOOD) {
                json.writeNumberField(key(row, cell), qualities[cell]);
            }
        }
        json.writeEndObject();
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
