package io.tagwell.engine.model.compile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Uris;
import io.tagwell.engine.model.XsdType;
import io.tagwell.runtime.settings.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One object of a model, with its place in it. Keys match in any case, and what is wrong with one is reported. */
final class Part {
    private static final int MAX_URI_LENGTH = 2048;

    private final JsonNode node;
    private final String path;
    private final Faults faults;

    Part(JsonNode node, String path, Faults faults) {
        this.node = node;
        this.path = path;
        this.faults = faults;
    }

    /** Reports the keys that are not among these, and those that are there twice. Any part may have a description. */
    Part allowing(List<String> keys) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        node.forEachEntry((key, value) -> {
            if (!seen.add(key)) {
                fault(key, "This key is here twice");
            } else if (!key.equalsIgnoreCase("description") && keys.stream().noneMatch(key::equalsIgnoreCase)) {
                unknown(key, "key", key, keys);
            }
        });
        return this;
    }

    void fault(String key, String message) {
        faults.add(Names.join(path, key), message);
    }

    void unknown(String key, String what, String typed, Collection<String> known) {
        faults.unknown(Names.join(path, key), what, typed, known);
    }

    JsonNode get(String key) {
        JsonNode exact = node.get(key);
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            if (entry.getKey().equalsIgnoreCase(key)) {
                return entry.getValue();
            }
        }
        return MissingNode.getInstance();
    }

    boolean has(String key) {
        JsonNode value = get(key);
        return !value.isMissingNode() && !value.isNull();
    }

    /** A number counts as text, since a label or a field may well be 101. */
    @Nullable
    String text(String key) {
        JsonNode value = get(key);
        if (value.isTextual() || value.isNumber()) {
            return value.asText();
        }
        if (has(key)) {
            fault(key, "Expected text in double quotes");
        }
        return null;
    }

    /** Text that must be there, and is not blank. */
    @Nullable
    String name(String key) {
        String text = text(key);
        if (text == null ? !has(key) : text.isBlank()) {
            fault(key, "This is required");
            return null;
        }
        return text;
    }

    @Nullable
    String uri(String key) {
        String uri = name(key);
        if (uri != null && uri.length() > MAX_URI_LENGTH) {
            fault(key, "A URI has at most " + MAX_URI_LENGTH + " characters");
            return null;
        }
        if (uri != null && (!uri.strip().equals(uri) || uri.chars().anyMatch(Character::isISOControl))) {
            fault(key, "A URI has no space at either end, and no control character");
        } else if (uri != null && Uris.shortName(uri).isEmpty()) {
            fault(key, "A URI ends with a name, not with a colon");
        }
        return uri;
    }

    boolean flag(String key) {
        JsonNode value = get(key);
        if (has(key)
                && !value.asText().equalsIgnoreCase("true")
                && !value.asText().equalsIgnoreCase("false")) {
            fault(key, "Expected true or false");
        }
        return Boolean.parseBoolean(value.asText());
    }

    <E extends Enum<E>> @Nullable E choice(String key, List<E> choices) {
        String typed = text(key);
        if (typed == null) {
            return null;
        }
        List<String> names = choices.stream()
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int at = names.indexOf(typed.strip().toLowerCase(Locale.ROOT));
        if (at < 0) {
            fault(key, "Expected one of " + String.join(", ", names) + ", not " + typed);
        }
        return at < 0 ? null : choices.get(at);
    }

    /** An absent object is an empty one. */
    Part object(String key) {
        JsonNode value = get(key);
        if (has(key) && !value.isObject()) {
            fault(key, "Expected an object in { }");
        }
        return new Part(value, Names.join(path, key), faults);
    }

    Set<Map.Entry<String, JsonNode>> entries() {
        return node.properties();
    }

    /** The objects of a list, which may be absent. */
    List<Part> objects(String key) {
        List<Part> parts = new ArrayList<>();
        List<JsonNode> items = items(key);
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i).isObject()) {
                parts.add(new Part(items.get(i), Names.join(path, key + ":" + i), faults));
            } else {
                fault(key + ":" + i, "Expected an object in { }");
            }
        }
        return parts;
    }

    List<JsonNode> items(String key) {
        JsonNode value = get(key);
        if (has(key) && !value.isArray()) {
            fault(key, "Expected a list in [ ]");
        }
        return value.isArray() ? value.valueStream().toList() : List.of();
    }

    /** A value typed into the model, as the type that it is for. */
    @Nullable
    Value converted(String key, JsonNode typed, XsdType type) {
        Value value = valueOf(typed, type);
        Value converted = type.convert(value);
        if (converted == null) {
            fault(key, type.whyNot(value));
        }
        return converted;
    }

    private static Value valueOf(JsonNode typed, XsdType type) {
        if (typed.isNull()) {
            return Value.NULL;
        } else if (typed.isBoolean()) {
            return Value.of(typed.booleanValue());
        } else if (typed.isTextual()) {
            return Value.of(typed.textValue());
        } else if (typed.isIntegralNumber() && typed.canConvertToLong()) {
            return Value.of(typed.longValue());
        }
        // A fraction goes as its digits, so that each type can tell whether it would lose some.
        boolean asDouble = typed.isFloatingPointNumber() && (type == XsdType.ANY_TYPE || type == XsdType.DATE_TIME);
        return asDouble ? Value.of(typed.doubleValue()) : Value.ofJson(typed.toString());
    }
}
