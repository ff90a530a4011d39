package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Setting.Trait;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the secrets and the addresses in a record, by its declarations. */
final class Fields {
    private Fields() {}

    /** What each secret setting holds, by path. That may be a list or a map. */
    static Map<List<String>, JsonNode> secrets(List<Setting<?>> declared, JsonNode record) {
        Map<List<String>, JsonNode> secrets = new LinkedHashMap<>();
        walk(declared, record, List.of(), secrets, new HashMap<>());
        return secrets;
    }

    /** Every secret text that is not empty, by path. */
    static Map<List<String>, JsonNode> secretTexts(List<Setting<?>> declared, JsonNode record) {
        Map<List<String>, JsonNode> texts = new LinkedHashMap<>();
        secrets(declared, record).forEach((path, value) -> texts.putAll(Trees.leaves(value, path)));
        texts.values().removeIf(value -> value.asText().isEmpty());
        return texts;
    }

    /** A copy to show. Whatever is not declared is masked too, since it may be a secret under a misspelt key. */
    static JsonNode masked(List<Setting<?>> declared, JsonNode record) {
        Map<List<String>, JsonNode> hidden = new LinkedHashMap<>();
        walk(declared, record, List.of(), hidden, hidden);
        JsonNode copy = record.deepCopy();
        hidden.forEach((path, value) -> Trees.leaves(value, path).forEach((place, leaf) -> {
            if (!place.isEmpty() && !leaf.isBoolean() && !leaf.asText().isEmpty()) {
                Trees.put(copy, place, TextNode.valueOf(BoundSettings.MASK));
            }
        }));
        return copy;
    }

    /** The values that decide where the record's secrets go, by path. */
    static Map<String, Object> addresses(List<Setting<?>> declared, Settings bound, String path) {
        Map<String, Object> addresses = new TreeMap<>();
        for (Setting<?> setting : declared) {
            String place = Names.join(path, setting.key());
            Object value = bound.find(setting).orElse(null);
            if (value != null && setting.is(Trait.ADDRESS)) {
                addresses.put(place, value);
            } else if (value instanceof Settings members && setting.shape() instanceof Shape.Group group) {
                addresses.putAll(addresses(group.members(), members, place));
            } else if (value instanceof List<?> items && setting.shape() instanceof Shape.GroupList list) {
                for (int i = 0; i < items.size(); i++) {
                    addresses.putAll(addresses(list.members(), (Settings) items.get(i), place + ":" + i));
                }
            }
        }
        return addresses;
    }

    /** Whether its entries may name broker definitions. */
    static boolean isBrokerList(Setting<?> setting) {
        return setting.key().equals(BrokerSettings.BROKERS)
                && setting.shape() instanceof Shape.GroupList list
                && list.members().contains(BrokerSettings.BROKER);
    }

    private static void walk(
            List<Setting<?>> declared,
            JsonNode object,
            List<String> path,
            Map<List<String>, JsonNode> secrets,
            Map<List<String>, JsonNode> undeclared) {
        if (!object.isObject()) {
            undeclared.put(path, object);
        }
        Map<String, Setting<?>> byKey = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        declared.forEach(setting -> byKey.put(setting.key(), setting));
        object.forEachEntry((key, value) -> {
            List<String> place = Trees.plus(path, key);
            Setting<?> setting = byKey.get(key);
            if (setting == null) {
                undeclared.put(place, value);
            } else if (setting.is(Trait.SECRET)) {
                secrets.put(place, value);
            } else if (setting.shape() instanceof Shape.Group group) {
                walk(group.members(), value, place, secrets, undeclared);
            } else if (setting.shape() instanceof Shape.GroupList list && value.isArray()) {
                for (int i = 0; i < value.size(); i++) {
                    if (!value.get(i).isTextual() || !isBrokerList(setting)) {
                        walk(list.members(), value.get(i), Trees.plus(place, Integer.toString(i)), secrets, undeclared);
                    }
                }
            } else if (setting.shape() instanceof Shape.GroupList list
                    && !(value.isTextual() && isBrokerList(setting))) {
                walk(list.members(), value, place, secrets, undeclared);
            } else if (value.isObject() && !(setting.shape() instanceof Shape.TextMap)) {
                undeclared.put(place, value);
            }
        });
    }
}
