package io.tagwell.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Setting.Trait;
import io.tagwell.runtime.template.TokenTemplate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks a JSON object against declared settings. It reports every fault, and never quotes a secret. */
public final class SettingsBinder {
    private final Problems problems;
    private final Set<String> secrets = new HashSet<>();

    private SettingsBinder(Problems problems) {
        this.problems = problems;
    }

    /**
     * Binds an object. Keys match in any letter case. Null is the same as leaving a key out, and so is empty text,
     * except for a text setting that has a default. A faulty value is reported and gives way to the default.
     *
     * @param json an object; a null or missing node counts as an empty one
     * @param path where the object is, to begin each problem's path; may be empty
     */
    public static BoundSettings bind(List<Setting<?>> settings, JsonNode json, String path, Problems problems) {
        return new SettingsBinder(problems).object(settings, json, path, false);
    }

    private BoundSettings object(List<Setting<?>> settings, JsonNode json, String path, boolean secret) {
        if (!json.isObject() && !isAbsent(json)) {
            problems.error(path, "Expected an object with keys, not " + Scalars.kind(json));
            return new SettingsBinder(new ProblemList()).object(settings, json.path(""), path, secret);
        }
        Map<String, JsonNode> given = byKey(settings, json, path);
        Map<String, Object> values = new LinkedHashMap<>();
        Set<String> secretKeys = new HashSet<>();
        for (Setting<?> setting : settings) {
            String place = Names.join(path, setting.key());
            JsonNode node = given.get(setting.key());
            boolean hidden = secret || setting.is(Trait.SECRET);
            Object value = null;
            if (setting.is(Trait.REQUIRED) && isMissing(setting, node)) {
                problems.error(place, "A value is required");
            } else if (node != null && !isUnset(setting, node)) {
                value = value(setting, node, place, hidden);
            }
            if (value == null) {
                value = defaultOf(setting);
            }
            if (value != null) {
                values.put(setting.key(), value);
            }
            if (hidden) {
                secretKeys.add(setting.key());
            }
        }
        return new BoundSettings(values, secretKeys, secrets);
    }

    private Map<String, JsonNode> byKey(List<Setting<?>> settings, JsonNode json, String path) {
        List<String> keys = settings.stream().map(Setting::key).toList();
        Map<String, String> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        keys.forEach(key -> inAnyCase.put(key, key));
        Map<String, String> typedAs = new HashMap<>();
        Map<String, JsonNode> given = new HashMap<>();
        for (Map.Entry<String, JsonNode> member : json.properties()) {
            String typed = member.getKey();
            String key = inAnyCase.get(typed);
            if (key == null) {
                problems.error(Names.join(path, typed), Names.unknown("key", typed, keys));
            } else if (typedAs.putIfAbsent(key, typed) != null) {
                problems.error(Names.join(path, key), "Given twice, as " + typedAs.get(key) + " and " + typed);
            } else if (!isAbsent(member.getValue())) {
                given.put(key, member.getValue());
            }
        }
        return given;
    }

    private @Nullable Object value(Setting<?> setting, JsonNode node, String path, boolean secret) {
        Shape shape = setting.shape();
        if (shape instanceof Shape.Group group) {
            return nested(group.members(), node, path, secret);
        } else if (shape instanceof Shape.GroupList list) {
            return list(node, path, (item, place) -> nested(list.members(), item, place, secret));
        } else if (shape instanceof Shape.TextList) {
            return list(node, path, (item, place) -> scalar(setting, item, place, secret));
        } else if (shape instanceof Shape.TextMap) {
            return textMap(setting, node, path, secret);
        }
        return scalar(setting, node, path, secret);
    }

    private BoundSettings nested(List<Setting<?>> members, JsonNode node, String path, boolean secret) {
        BoundSettings bound = new SettingsBinder(problems).object(members, node, path, secret);
        secrets.addAll(bound.secrets());
        return bound;
    }

    /** One item may stand without its brackets. */
    private static List<Object> list(JsonNode node, String path, BiFunction<JsonNode, String, @Nullable Object> read) {
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < (node.isArray() ? node.size() : 1); i++) {
            JsonNode item = node.isArray() ? node.get(i) : node;
            Object value = isAbsent(item) ? null : read.apply(item, node.isArray() ? path + ":" + i : path);
            if (value != null) {
                items.add(value);
            }
        }
        return List.copyOf(items);
    }

    private @Nullable Map<String, Object> textMap(Setting<?> setting, JsonNode node, String path, boolean secret) {
        if (!node.isObject()) {
            problems.error(path, "Expected an object of names and texts, not " + Scalars.kind(node));
            return null;
        }
        Map<String, Object> texts = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            Object text = isAbsent(member.getValue())
                    ? null
                    : scalar(setting, member.getValue(), Names.join(path, member.getKey()), secret);
            if (text != null) {
                texts.put(member.getKey(), text);
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    private @Nullable Object scalar(Setting<?> setting, JsonNode node, String path, boolean secret) {
        if (secret && !node.asText().isEmpty()) {
            secrets.add(node.asText());
        }
        try {
            return Scalars.read(setting, node);
        } catch (IllegalArgumentException fault) {
            problems.error(
                    path,
                    secret ? "Expected " + Scalars.expected(setting.shape()) : String.valueOf(fault.getMessage()));
            return null;
        }
    }

    private static @Nullable Object defaultOf(Setting<?> setting) {
        Object value = setting.defaultValue().orElse(null);
        return value instanceof String text && setting.shape() instanceof Shape.Tokens tokens
                ? TokenTemplate.parse(text, tokens)
                : value;
    }

    private static boolean isMissing(Setting<?> setting, @Nullable JsonNode node) {
        if (node == null) {
            return setting.defaultValue()
                    .filter(value -> !value.equals(List.of()) && !value.equals(Map.of()))
                    .isEmpty();
        }
        if (node.isArray()) {
            return node.valueStream().allMatch(SettingsBinder::isAbsent);
        }
        return node.isObject()
                ? node.isEmpty() && !(setting.shape() instanceof Shape.Group)
                : node.asText().isBlank();
    }

    private static boolean isUnset(Setting<?> setting, JsonNode node) {
        if (!node.isTextual()) {
            return false;
        }
        boolean text = setting.shape() instanceof Shape.Text || setting.shape() instanceof Shape.Tokens;
        return text
                ? node.asText().isEmpty() && setting.defaultValue().isEmpty()
                : node.asText().isBlank();
    }

    private static boolean isAbsent(JsonNode node) {
        return node.isNull() || node.isMissingNode();
    }
}
