package io.tagwell.engine.payload;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks one JSON payload once, and flattens it into leaves. */
final class JsonWalker {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            // With many colliding keys the parser then stops sharing names, and goes on.
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.MAX_DEPTH)
                    .maxNameLength(Limits.MAX_NAME_CHARS)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final Value EMPTY_OBJECT = Value.ofJson("{}");

    /** Room for the time, id and quality keys of the open objects, which are leaves until their object ends. */
    private static final int MAX_LEAVES = Limits.MAX_SAMPLES + 2 * Limits.MAX_DEPTH;

    private final JsonParser parser;
    private final char[] chars;
    private final Timing timing;
    private final FieldNames names = new FieldNames();
    private final TagEntries tags;
    private final List<Leaf> leaves = new ArrayList<>();
    private boolean inTagList;

    private JsonWalker(String topic, JsonParser parser, char[] chars, DecoderRule rule, Timing timing) {
        this.parser = parser;
        this.chars = chars;
        this.timing = timing;
        this.tags = new TagEntries(topic, rule, names, timing);
    }

    /** @param text from the start of its array */
    static List<Leaf> leaves(String topic, CharBuffer text, DecoderRule rule, Timing timing)
            throws JsonParseException, RefusedPayloadException {
        try (JsonParser parser = JSON.createParser(text.array(), 0, text.length())) {
            return new JsonWalker(topic, parser, text.array(), rule, timing).payload();
        } catch (JsonParseException notJson) {
            throw notJson;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Leaf> payload() throws IOException, RefusedPayloadException {
        try {
            JsonToken first = parser.nextToken();
            if (first == JsonToken.START_OBJECT) {
                message();
            } else if (first != JsonToken.START_ARRAY) {
                scalar(PayloadDecoder.BARE_FIELD);
            } else if (tags.isListAt("")) {
                tagList(PayloadDecoder.BARE_FIELD);
            } else {
                messages();
            }
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More follows the value");
            }
            return leaves;
        } catch (StreamConstraintsException e) {
            throw parser.getParsingContext().getNestingDepth() > Limits.MAX_DEPTH
                    ? Limits.tooDeep()
                    : Limits.nameTooLong();
        }
    }

    /** A top-level list: its objects one by one, or one JSON value if it holds anything else. */
    private void messages() throws IOException, RefusedPayloadException {
        boolean any = false;
        while (parser.nextToken() == JsonToken.START_OBJECT) {
            message();
            any = true;
        }
        if (!any || parser.currentToken() != JsonToken.END_ARRAY) {
            leaves.clear();
            timing.forget();
            restOfArray(PayloadDecoder.BARE_FIELD, 0);
        }
    }

    private void message() throws IOException, RefusedPayloadException {
        int from = leaves.size();
        object(null);
        timing.stampMessage(leaves.subList(from, leaves.size()));
    }

    private void object(@Nullable String path) throws IOException, RefusedPayloadException {
        int valueFrom = -1;
        int valueTo = -1;
        int qualityAt = -1;
        boolean empty = true;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            empty = false;
            int from = leaves.size();
            JsonToken token = parser.nextToken();
            member(names.of(path, key), token);
            if (key.equalsIgnoreCase("value")) {
                valueFrom = from;
                valueTo = leaves.size();
            } else if (key.equalsIgnoreCase("quality") && token.isScalarValue()) {
                qualityAt = from;
            }
        }
        if (empty && path != null) {
            add(path, EMPTY_OBJECT, Quality.GOOD);
        }
        int stated = valueFrom < 0 || qualityAt < 0 ? Qualities.NONE : Qualities.of(leaves.get(qualityAt).value);
        if (stated != Qualities.NONE) {
            leaves.subList(valueFrom, valueTo).forEach(leaf -> leaf.state(stated));
            leaves.remove(qualityAt);
        }
    }

    private void member(String field, JsonToken token) throws IOException, RefusedPayloadException {
        if (token == JsonToken.START_OBJECT) {
            object(field);
        } else if (token != JsonToken.START_ARRAY) {
            scalar(field);
        } else if (!inTagList && tags.isListAt(field)) {
            tagList(field);
        } else {
            int start = tokenStart();
            parser.nextToken();
            restOfArray(field, start);
        }
    }

    /** Entries that are no tags stay together, as one JSON array under the list's own name. */
    private void tagList(String field) throws IOException, RefusedPayloadException {
        StringBuilder others = new StringBuilder("[");
        boolean nonNumbers = false;
        boolean anyTag = false;
        inTagList = true;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            int start = tokenStart();
            if (tagEntry()) {
                anyTag = true;
            } else {
                others.append(others.length() > 1 ? "," : "");
                nonNumbers |= JsonText.appendCompact(chars, start, tokenEnd(), others);
            }
        }
        inTagList = false;
        if (others.length() > 1 || !(anyTag || tags.declared())) {
            addJson(field, others.append(']'), nonNumbers);
        }
    }

    /** Reads an entry to its end, and says whether it was a tag. */
    private boolean tagEntry() throws IOException, RefusedPayloadException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return false;
        }
        int from = leaves.size();
        object(null);
        List<Leaf> entry = leaves.subList(from, leaves.size());
        boolean tag = tags.rewrite(entry);
        if (!tag) {
            entry.clear();
        }
        return tag;
    }

    /** Takes an array as one value, from the parser's place at an element or at the end. */
    private void restOfArray(String field, int start) throws IOException, RefusedPayloadException {
        while (parser.currentToken() != JsonToken.END_ARRAY) {
            parser.skipChildren();
            parser.nextToken();
        }
        int end = tokenEnd();
        StringBuilder json = new StringBuilder(end - start);
        addJson(field, json, JsonText.appendCompact(chars, start, end, json));
    }

    private void scalar(String field) throws IOException, RefusedPayloadException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()) {
            add(field, Value.NULL, Quality.BAD);
            return;
        }
        Value value = switch (token) {
            case VALUE_NUMBER_FLOAT -> JsonNumbers.decimal(parser);
            case VALUE_NUMBER_INT -> JsonNumbers.integer(parser);
            case VALUE_STRING -> text();
            case VALUE_TRUE -> Value.TRUE;
            case VALUE_FALSE -> Value.FALSE;
            default -> Value.NULL;
        };
        add(field, value, Quality.GOOD);
    }

    private Value text() throws IOException {
        String text = parser.getText();
        if (JsonText.hasLoneSurrogate(text)) {
            return Value.ofJson(new String(chars, tokenStart(), tokenEnd() - tokenStart()));
        }
        return Value.of(text);
    }

    private void addJson(String field, StringBuilder json, boolean nonNumbers) throws RefusedPayloadException {
        add(field, Value.ofJson(json.toString()), nonNumbers ? Quality.UNCERTAIN : Quality.GOOD);
    }

    private void add(String field, Value value, int quality) throws RefusedPayloadException {
        if (leaves.size() >= MAX_LEAVES) {
            throw Limits.tooManySamples();
        }
        leaves.add(new Leaf(field, value, quality));
    }

    private int tokenStart() {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    private int tokenEnd() throws IOException {
        parser.finishToken();
        return (int) parser.currentLocation().getCharOffset();
    }
}
