package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Paths in JSON trees, where keys match in any letter case and a number is a place in a list. */
final class Trees {
    private static final Pattern INDEX = Pattern.compile("\\d{1,4}");

    private Trees() {}

    static boolean isAbsent(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }

    static JsonNode child(JsonNode parent, String key) {
        return parent.isArray() && isIndex(key) ? parent.path(Integer.parseInt(key)) : parent.path(keyIn(parent, key));
    }

    static JsonNode at(JsonNode root, List<String> path) {
        JsonNode node = root;
        for (String key : path) {
            node = child(node, key);
        }
        return node;
    }

    /** The key as the object spells it, or as given if the object lacks it. */
    static String keyIn(JsonNode object, String key) {
        return object.has(key)
                ? key
                : object.propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(key::equalsIgnoreCase)
                        .findFirst()
                        .orElse(key);
    }

    /** Sets a value, and makes the objects and lists on the way to it. */
    static void put(JsonNode parent, List<String> path, JsonNode value) {
        String key = path.get(0);
        JsonNode next = value;
        if (path.size() > 1) {
            next = child(parent, key);
            if (!next.isObject() && !(next.isArray() && isIndex(path.get(1)))) {
                next = isIndex(path.get(1)) ? Document.JSON.createArrayNode() : Document.JSON.createObjectNode();
            }
            put(next, path.subList(1, path.size()), value);
        }
        if (parent instanceof ArrayNode list) {
            int index = Integer.parseInt(key);
            while (list.size() <= index) {
                list.addNull();
            }
            list.set(index, next);
        } else {
            ((ObjectNode) parent).set(keyIn(parent, key), next);
        }
    }

    /** Removes a value. The later items of a list keep their places. */
    static void remove(JsonNode root, List<String> path) {
        JsonNode parent = at(root, parentOf(path));
        String key = path.get(path.size() - 1);
        if (parent instanceof ObjectNode object) {
            object.remove(keyIn(object, key));
        } else if (parent instanceof ArrayNode list && !child(list, key).isMissingNode()) {
            list.setNull(Integer.parseInt(key));
            while (list.path(list.size() - 1).isNull()) {
                list.remove(list.size() - 1);
            }
        }
    }

    /** Removes a key, and gives what it held. */
    static JsonNode take(ObjectNode object, String key) {
        JsonNode value = object.remove(keyIn(object, key));
        return value == null ? MissingNode.getInstance() : value;
    }

    /** A shallow copy with just the keys that are declared. */
    static ObjectNode only(List<Setting<?>> settings, JsonNode object) {
        ObjectNode kept = Document.JSON.createObjectNode();
        object.forEachEntry((key, value) -> {
            if (settings.stream().anyMatch(setting -> setting.key().equalsIgnoreCase(key))) {
                kept.set(key, value);
            }
        });
        return kept;
    }

    /** The single values at or below a node, by their paths, which go on from the given one. */
    static Map<List<String>, JsonNode> leaves(JsonNode node, List<String> path) {
        Map<List<String>, JsonNode> leaves = new LinkedHashMap<>();
        node.forEachEntry((key, value) -> leaves.putAll(leaves(value, plus(path, key))));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            leaves.putAll(leaves(node.get(i), plus(path, Integer.toString(i))));
        }
        if (node.isValueNode() && !node.isNull()) {
            leaves.put(path, node);
        }
        return leaves;
    }

    static List<String> plus(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }

    static List<String> parentOf(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    static String text(List<String> path) {
        return String.join(":", path);
    }

    private static boolean isIndex(String key) {
        return INDEX.matcher(key).matches();
    }
}
