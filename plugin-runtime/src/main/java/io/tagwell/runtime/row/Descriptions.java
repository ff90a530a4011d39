package io.tagwell.runtime.row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.destination.Description;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a description's document as a table. */
final class Descriptions {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Descriptions() {}

    static Description read(byte[] document) {
        JsonNode type;
        try {
            type = JSON.readTree(document);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Description.Leaf> leaves = new ArrayList<>();
        type.path("schema").forEach(root -> addLeaves(root, text(root, "uri"), List.of(), leaves));
        return new Description(
                type.path("typeUri").asText(),
                text(type, "label"),
                type.path("kind").asText(),
                text(type, "parentUri"),
                type.path("generation").asLong(),
                type.path("deleted").asBoolean(),
                leaves);
    }

    private static void addLeaves(
            JsonNode node, Optional<String> property, List<String> above, List<Description.Leaf> leaves) {
        List<String> path = new ArrayList<>(above);
        path.add(node.path("name").asText());
        text(node, "column")
                .ifPresent(column -> leaves.add(new Description.Leaf(
                        column,
                        path,
                        property,
                        node.path("typeUri").asText(),
                        node.path("kind").asText(),
                        text(node, "enumTypeUri"),
                        node.path("isTimeAxis").asBoolean())));
        node.path("fields").forEach(field -> addLeaves(field, property, path, leaves));
    }

    private static Optional<String> text(JsonNode node, String key) {
        return Optional.ofNullable(node.path(key).textValue());
    }
}
