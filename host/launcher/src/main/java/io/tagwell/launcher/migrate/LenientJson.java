package io.tagwell.launcher.migrate;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** JSON as configuration files have it: with comments, trailing commas, and keys in any letter case. */
final class LenientJson {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private static final int MAX_BYTES = 16 << 20;

    private LenientJson() {}

    static byte[] bytes(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException(file + " is over the limit of 16 MiB.");
        }
        return Files.readAllBytes(file);
    }

    /** Every top-level value. A fault gives its place and never the text, which may be a secret. */
    static List<JsonNode> values(Path file) throws IOException {
        byte[] content = bytes(file);
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser parser = MAPPER.createParser(content)) {
            while (parser.nextToken() != null) {
                values.add(MAPPER.readTree(parser));
            }
            return values;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new IOException(file + " is not valid JSON in UTF-8"
                    + (at == null ? "." : ": see line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        } catch (IOException undecodable) {
            throw new IOException(file + " is not text: save it as UTF-8.");
        }
    }

    static JsonNode object(Path file) throws IOException {
        List<JsonNode> values = values(file);
        if (values.size() != 1 || !values.get(0).isObject()) {
            throw new IOException(file + " must hold one JSON object.");
        }
        return values.get(0);
    }

    static JsonNode child(JsonNode object, String key) {
        return object.propertyStream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Empty if there is none. */
    static String text(JsonNode object, String key) {
        JsonNode value = child(object, key);
        return value.isNull() ? "" : value.asText().strip();
    }
}
