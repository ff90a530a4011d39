package io.tagwell.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.JsonRows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;

/** JSON as the API writes it. A resource returns a {@link JsonNode}, a record, a map or a {@link Streamed}. */
public final class Json {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            // A reply that fails half-way must not look complete.
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT, StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    /** A reply that is written as it is made. */
    public interface Streamed {
        void write(JsonGenerator json) throws IOException;
    }

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** A record as a tree, to add to. */
    public static ObjectNode tree(Record value) {
        return MAPPER.valueToTree(value);
    }

    public static String time(long micros) {
        return Micros.toInstant(micros).toString();
    }

    public static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    /** Writes it as text if it is UTF-8, else in Base64, and {@code encoding} to say which. */
    public static void writePayload(JsonGenerator json, String name, byte[] payload) throws IOException {
        try {
            json.writeStringField(
                    name, UTF_8.newDecoder().decode(ByteBuffer.wrap(payload)).toString());
            json.writeStringField("encoding", "text");
        } catch (CharacterCodingException e) {
            json.writeBinaryField(name, payload);
            json.writeStringField("encoding", "base64");
        }
    }

    public static void writeSample(JsonGenerator json, long timeMicros, Value value, int quality) throws IOException {
        json.writeStartObject();
        writeSampleFields(json, timeMicros, value, quality);
        json.writeEndObject();
    }

    public static void writeSampleFields(JsonGenerator json, long timeMicros, Value value, int quality)
            throws IOException {
        json.writeStringField("time", time(timeMicros));
        json.writeFieldName("value");
        JsonRows.writeValue(json, value);
        json.writeNumberField("quality", quality);
    }
}
