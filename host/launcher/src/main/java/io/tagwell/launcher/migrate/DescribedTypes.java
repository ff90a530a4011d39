package io.tagwell.launcher.migrate;

import static io.tagwell.launcher.migrate.LenientJson.child;
import static io.tagwell.launcher.migrate.LenientJson.text;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns type descriptions into the types of a model. */
final class DescribedTypes {
    private final Map<String, JsonNode> descriptions;
    private final Consumer<String> todo;
    private final Map<String, ObjectNode> types = new LinkedHashMap<>();

    DescribedTypes(Map<String, JsonNode> descriptions, Consumer<String> todo) {
        this.descriptions = descriptions;
        this.todo = todo;
        descriptions.forEach((uri, description) -> declare(uri, text(description, "kind")));
        descriptions.forEach(this::add);
    }

    Collection<ObjectNode> all() {
        return types.values();
    }

    private ObjectNode declare(String uri, String kind) {
        return types.computeIfAbsent(uri, unused -> {
            ObjectNode type = LenientJson.MAPPER.createObjectNode().put("uri", uri);
            return kind.isEmpty() || kind.equalsIgnoreCase("entity")
                    ? type
                    : type.put("kind", kind.toLowerCase(Locale.ROOT));
        });
    }

    private void add(String uri, JsonNode description) {
        ObjectNode type = requireNonNull(types.get(uri));
        copy(description, "label", type);
        String kind = type.path("kind").asText();
        if (kind.equals("enum")) {
            JsonNode enumType = child(description, "enumType");
            copy(enumType, "keyType", type);
            ArrayNode members = type.putArray("members");
            for (JsonNode member : child(enumType, "members")) {
                ObjectNode added = members.addObject();
                Stream.of("key", "name", "label").forEach(key -> copy(member, key, added));
            }
            return;
        }
        String parent = text(description, "parentUri");
        Set<String> inherited = new HashSet<>();
        if (!parent.isEmpty()) {
            type.put("parentUri", parent);
            declare(parent, kind);
            child(descriptions.getOrDefault(parent, type), "schema").forEach(node -> inherited.add(text(node, "uri")));
        }
        for (String end : kind.equals("relationship") ? List.of("sourceTypes", "targetTypes") : List.<String>of()) {
            ArrayNode allowed = type.withObjectProperty("endpoints").putArray(end);
            child(child(description, "endpoints"), end)
                    .forEach(entity -> allowed.add(declare(entity.asText(), "").get("uri")));
        }
        addProperties(
                uri,
                child(description, "schema")
                        .valueStream()
                        .filter(node -> !text(node, "kind").equalsIgnoreCase("endpoint")
                                && !inherited.contains(text(node, "uri")))
                        .toList());
    }

    private static void copy(JsonNode from, String key, ObjectNode to) {
        JsonNode value = child(from, key);
        if (value.isValueNode() && !value.isNull()) {
            to.set(key, value);
        }
    }

    /** @param nodes as a description's schema has them. The type is made if it is new. */
    void addProperties(String typeUri, List<JsonNode> nodes) {
        ArrayNode properties = declare(typeUri, "").withArrayProperty("properties");
        for (JsonNode node : nodes) {
            String uri = text(node, "uri").isEmpty() ? typeUri + ":" + text(node, "name") : text(node, "uri");
            properties.addObject().put("uri", uri).put("type", typeOf(node));
        }
    }

    /** The URI of a node's type, which is declared if this is its first use. */
    private String typeOf(JsonNode node) {
        String uri = text(node, "typeUri");
        String enumUri = text(node, "enumTypeUri");
        List<JsonNode> fields = child(node, "fields").valueStream().toList();
        if (!enumUri.isEmpty() && !types.containsKey(enumUri)) {
            declare(enumUri, "enum").put("keyType", uri).putArray("members");
            todo.accept("list the members of the enum " + enumUri + ", which has no description.");
        } else if (!fields.isEmpty() && !types.containsKey(uri)) {
            if (text(node, "kind").equalsIgnoreCase("composite")) {
                declare(uri, "composite");
                addProperties(uri, fields);
            } else {
                addCompound(uri, fields);
            }
        }
        return enumUri.isEmpty() ? uri : enumUri;
    }

    /** A description does not say what fills a field, so the usual names decide. */
    private void addCompound(String uri, List<JsonNode> nodes) {
        ArrayNode fields = declare(uri, "compound").putArray("fields");
        List<ObjectNode> unfilled = new ArrayList<>();
        boolean hasValue = false;
        for (JsonNode node : nodes) {
            String name = text(node, "name");
            ObjectNode field = fields.addObject().put("name", name).put("type", typeOf(node));
            if (!child(node, "fields").isEmpty()) {
                hasValue = true;
            } else if (child(node, "isTimeAxis").asBoolean()) {
                field.put("from", "time").put("isTimeAxis", true);
            } else if (isTime(name) && text(node, "typeUri").equals("xsd:dateTime")) {
                field.put("from", "time");
            } else if (name.equalsIgnoreCase("Quality") || name.equalsIgnoreCase("Value")) {
                field.put("from", name.toLowerCase(Locale.ROOT));
                hasValue |= name.equalsIgnoreCase("Value");
            } else {
                unfilled.add(field);
            }
        }
        if (!hasValue && unfilled.size() == 1) {
            unfilled.remove(0).put("from", "value");
        }
        for (ObjectNode field : unfilled) {
            field.putNull("constant");
            todo.accept("give the field " + text(field, "name") + " of " + uri
                    + " its constant, or a from. It is null now.");
        }
    }

    static boolean isTime(String fieldName) {
        return fieldName.equalsIgnoreCase("Timestamp") || fieldName.equalsIgnoreCase("Time");
    }
}
