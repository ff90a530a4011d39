package io.tagwell.engine.csv;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * How values other than numbers stand in a cell. Text that a spreadsheet or an import would take for something else,
 * such as a formula, a number or a date, is guarded by an apostrophe before it.
 */
final class CellText {
    private static final char GUARD = '\'';
    private static final String BYTES = "base64:";
    private static final String JSON = "json:";
    private static final String NO_NUMBER = "[+-]?(nan|inf|infinity)|n/?a|null|-{1,3}|#(n/a|[a-z/0]{3,8}[!?])";
    private static final Pattern MISSING = Pattern.compile("(?i)" + NO_NUMBER);
    private static final Pattern MISTAKABLE = Pattern.compile("(?i)(true|false|" + NO_NUMBER + ")$|" + BYTES + "|"
            + JSON + "|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-./ ]{0,2}[0-9]");
    private static final JsonFactory JSON_SYNTAX = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private CellText() {}

    static String write(Value value) {
        return switch (value.type()) {
            case NULL -> "";
            case BOOLEAN, LONG, UNSIGNED_LONG, DOUBLE -> value.toString();
            case TEXT -> guard(value.asText());
            case JSON -> isStructure(value.asText()) ? value.asText() : JSON + value.asText();
            case BYTES -> BYTES + value;
        };
    }

    /** Reads a cell that is neither empty nor a number. */
    static Value read(String cell) {
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            return Value.of(Boolean.parseBoolean(cell));
        }
        if (isStructure(cell) && isJson(cell)) {
            return Value.ofJson(cell);
        }
        if (cell.startsWith(JSON) && isJson(cell.substring(JSON.length()))) {
            return Value.ofJson(cell.substring(JSON.length()));
        }
        return cell.startsWith(BYTES) ? bytes(cell) : Value.of(unguard(cell));
    }

    /** Whether it says that a number is missing, as n/a, NaN and a spreadsheet's errors do. */
    static boolean isMissing(String cell) {
        return MISSING.matcher(cell).matches();
    }

    static String guard(String text) {
        return needsGuard(text) ? GUARD + text : text;
    }

    static String unguard(String cell) {
        return isGuarded(cell) ? cell.substring(1) : cell;
    }

    /** As in a spreadsheet, any apostrophe at the start is one. */
    static boolean isGuarded(String cell) {
        return !cell.isEmpty() && cell.charAt(0) == GUARD;
    }

    private static boolean needsGuard(String text) {
        if (text.isEmpty() || !Character.isLetter(text.codePointAt(0))) {
            return true;
        }
        char last = text.charAt(text.length() - 1);
        return last <= ' '
                || Character.isWhitespace(last)
                || MISTAKABLE.matcher(text).lookingAt();
    }

    private static boolean isStructure(String text) {
        return text.startsWith("[") || text.startsWith("{");
    }

    private static boolean isJson(String text) {
        try (JsonParser parser = JSON_SYNTAX.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    private static Value bytes(String cell) {
        try {
            return Value.ofBytes(Base64.getDecoder().decode(cell.substring(BYTES.length())));
        } catch (IllegalArgumentException e) {
            return Value.of(cell);
        }
    }
}
