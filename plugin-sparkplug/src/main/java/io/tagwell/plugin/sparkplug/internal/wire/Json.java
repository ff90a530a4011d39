package io.tagwell.plugin.sparkplug.internal.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;

/** JSON, which is how the hub holds arrays, data sets and property sets. */
final class Json {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    interface Content {
        void writeTo(JsonGenerator json) throws IOException, WireException;
    }

    private Json() {}

    static JsonNode read(String text) throws WireException {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new WireException("It is not JSON: " + e.getOriginalMessage());
        }
    }

    static Value build(Content content) throws WireException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = MAPPER.createGenerator(text)) {
            content.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Value.ofJson(text.toString());
    }

    /** JSON has no NaN and no infinity, so they become null. */
    static void write(JsonGenerator json, Value value) throws IOException {
        switch (value.type()) {
            case TEXT, BYTES -> json.writeString(value.toString());
            case DOUBLE -> json.writeRawValue(Double.isFinite(value.asDouble()) ? value.toString() : "null");
            default -> json.writeRawValue(value.toString());
        }
    }

    static Value value(JsonNode node) {
        if (node.isIntegralNumber()) {
            BigInteger number = node.bigIntegerValue();
            if (number.bitLength() < Long.SIZE) {
                return Value.of(number.longValue());
            }
            return number.signum() > 0 && number.bitLength() == Long.SIZE
                    ? Value.ofUnsigned(number.longValue())
                    : Value.ofJson(node.toString());
        }
        return switch (node.getNodeType()) {
            case NUMBER -> Value.of(node.doubleValue());
            case BOOLEAN -> Value.of(node.booleanValue());
            case STRING -> Value.of(node.textValue());
            case NULL -> Value.NULL;
            default -> Value.ofJson(node.toString());
        };
    }
}
