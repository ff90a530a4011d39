package io.tagwell.engine.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * A parsed configuration file. Its tree is shared between threads, so it is copied before any change.
 *
 * @param repeated the paths of keys that an object has twice. They fault their record, not the whole file.
 */
public record Document(ObjectNode root, List<List<String>> repeated) {
    static final Document EMPTY = new Document(JsonNodeFactory.instance.objectNode(), List.of());

    /** Each is kept with its whole path, so without this a small file could fill the heap. */
    private static final int MAX_REPEATED = 10_000;

    static final ObjectMapper JSON = new JsonMapper(JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(64)
                    .maxTokenCount(10_000_000)
                    .build())
            .build());

    /** Jackson's messages quote the text, so they are only told apart here. The first that fits is used. */
    private static final List<Map.Entry<String, String>> CAUSES = List.of(
            Map.entry("end-of-input", "The file ends too soon: a closing bracket or quote is missing"),
            Map.entry(
                    "Invalid UTF-", "A stray character: a curly quote or no-break space, or a file not saved as UTF-8"),
            Map.entry("code 160", "A no-break space, as pasted from a web page: use a plain one"),
            Map.entry("escape", "A backslash in text is written twice, as in C:\\\\certs\\\\ca.pem"),
            Map.entry(
                    "Illegal unquoted", "Text lacks its closing quote, or holds a line break or tab: write \\n or \\t"),
            Map.entry("expecting comma", "Expected a comma or a closing bracket"),
            Map.entry("expecting a colon", "Expected a colon after the key"),
            Map.entry("to start field name", "Expected a key in straight double quotes"),
            Map.entry("close marker", "This closing bracket does not match the one that is open"),
            Map.entry("Token count", "The file is over the limit of 10 million keys, values and brackets"),
            Map.entry("Number value length", "A number is over the limit of 1,000 digits"),
            Map.entry("Name length", "A key is over the limit of 50,000 characters"),
            Map.entry("String value length", "A text is over the limit of 20 million characters"),
            Map.entry("nesting depth", "Brackets are nested more than 64 deep"),
            Map.entry(
                    "numeric value", "Not a JSON number: put text such as a duration or an address in double quotes"));

    public static Document parse(byte[] content) throws UnreadableException {
        try (JsonParser parser = JSON.createParser(content)) {
            return parse(parser);
        } catch (IOException undecodable) {
            throw new UnreadableException("", "The file is not text: save it as UTF-8");
        }
    }

    /** A private copy of what a client sent, with numbers as they will be read back from the file. */
    static ObjectNode copyOfBody(JsonNode body) {
        if (!body.isObject()) {
            throw new ConfigException.Invalid("", "Expected a JSON object");
        }
        try {
            return parse(JSON.writeValueAsBytes(body)).root();
        } catch (UnreadableException | JsonProcessingException e) {
            throw new ConfigException.Invalid("", String.valueOf(e.getMessage()));
        }
    }

    private static Document parse(JsonParser parser) throws IOException, UnreadableException {
        try {
            JsonToken first = parser.nextToken();
            if (first != JsonToken.START_OBJECT) {
                throw new UnreadableException(
                        place(parser.currentLocation()),
                        (first == null ? "The file is empty" : "The file does not start with {")
                                + ": it must hold one JSON object, if only {}");
            }
            List<List<String>> repeated = new ArrayList<>();
            ObjectNode root = (ObjectNode) value(parser, new ArrayDeque<>(), repeated);
            if (parser.nextToken() != null) {
                throw new UnreadableException(
                        place(parser.currentTokenLocation()), "There is more after the bracket that closes the file");
            }
            return new Document(root, List.copyOf(repeated));
        } catch (JsonProcessingException e) {
            String cause = CAUSES.stream()
                    .filter(known -> e.getOriginalMessage().contains(known.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse("Expected a JSON value: text in straight double quotes, a number, true, false or null");
            if (parser.getParsingContext().inRoot() && !(e instanceof StreamConstraintsException)) {
                cause = "The file must hold one JSON object, with only comments before its { and after its }";
            }
            throw new UnreadableException(
                    place(e.getLocation() == null ? parser.currentLocation() : e.getLocation()), cause);
        } catch (NumberFormatException outOfRange) {
            throw new UnreadableException(place(parser.currentTokenLocation()), "This number is too large");
        }
    }

    private static JsonNode value(JsonParser parser, Deque<String> path, List<List<String>> repeated)
            throws IOException, UnreadableException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            ObjectNode object = JSON.createObjectNode();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                path.addLast(key);
                parser.nextToken();
                if (object.replace(key, value(parser, path, repeated)) != null) {
                    if (repeated.size() == MAX_REPEATED) {
                        throw new UnreadableException(
                                place(parser.currentLocation()),
                                "The file is over the limit of 10,000 keys that are given twice");
                    }
                    repeated.add(List.copyOf(path));
                }
                path.removeLast();
            }
            return object;
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            ArrayNode list = JSON.createArrayNode();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                path.addLast(Integer.toString(list.size()));
                list.add(value(parser, path, repeated));
                path.removeLast();
            }
            return list;
        }
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case VALUE_STRING -> nodes.textNode(parser.getText());
            case VALUE_NUMBER_INT -> nodes.numberNode(parser.getBigIntegerValue());
            // Digits are kept as typed, since 12.50 may be a password.
            case VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
            default -> nodes.nullNode();
        };
    }

    private static String place(JsonLocation location) {
        return "line " + location.getLineNr() + ", column " + Math.max(1, location.getColumnNr());
    }
}
