package io.tagwell.engine.model.compile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.Property;
import io.tagwell.engine.model.SchemaNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the {@code values} of one instance or pattern onto the leaves of its type. */
final class StaticsReader {
    /** Takes what is typed for one leaf. */
    interface Sink {
        /** @param key its path within the part that is read */
        void accept(Leaf leaf, String key, JsonNode typed);
    }

    private final Part part;
    private final ModelType type;
    private final Sink sink;
    private final Set<Integer> given = new HashSet<>();
    private final Map<String, Property> touched = new HashMap<>();

    private StaticsReader(Part part, ModelType type, Sink sink) {
        this.part = part;
        this.type = type;
        this.sink = sink;
    }

    /** @param statics gets the time and quality of each compound whose value is static */
    static void read(Part part, ModelType type, Map<Integer, Value> statics, Sink sink) {
        if (!part.has("values")) {
            return;
        }
        StaticsReader reader = new StaticsReader(part, type, sink);
        part.object("values").entries().forEach(entry -> reader.property(entry.getKey(), entry.getValue()));
        reader.touched.values().forEach(property -> reader.complete(property, statics));
    }

    private void property(String uri, JsonNode typed) {
        Property property = type.property(uri);
        if (property == null || property.node().kind() == SchemaNode.Kind.ENDPOINT) {
            part.unknown("values:" + uri, "property of " + type.uri() + ":", uri, type.propertyUris());
        } else {
            touched.put(uri, property);
            node(property.node(), "values:" + uri, typed);
        }
    }

    private void node(SchemaNode node, String key, JsonNode typed) {
        if (node.column() != null) {
            give(requireNonNull(type.leaf(node.column())), key, typed);
        } else if (typed.isObject()) {
            typed.forEachEntry((name, value) -> child(node, key + ":" + name, name, value));
        } else {
            List<Leaf> values = leavesUnder(node)
                    .filter(leaf -> leaf.source() == Leaf.Source.VALUE)
                    .toList();
            if (node.kind() == SchemaNode.Kind.COMPOSITE || values.isEmpty()) {
                part.fault(key, "Expected an object in { } with the parts of " + node.typeUri());
            } else {
                values.forEach(leaf -> give(leaf, key, typed));
            }
        }
    }

    private void child(SchemaNode parent, String key, String name, JsonNode typed) {
        parent.fields().stream()
                .filter(child -> child.name().equals(name) || name.equals(child.uri()))
                .findFirst()
                .ifPresentOrElse(
                        child -> node(child, key, typed),
                        () -> part.unknown(
                                key,
                                "part of " + parent.typeUri() + ":",
                                name,
                                parent.fields().stream().map(SchemaNode::name).toList()));
    }

    private Stream<Leaf> leavesUnder(SchemaNode node) {
        return node.column() == null
                ? node.fields().stream().flatMap(this::leavesUnder)
                : Stream.ofNullable(type.leaf(node.column()));
    }

    private void give(Leaf leaf, String key, JsonNode typed) {
        given.add(leaf.index());
        sink.accept(leaf, key, typed);
    }

    /** A static value is good and has no time, whatever a series of the same name says. */
    private void complete(Property property, Map<Integer, Value> statics) {
        Set<String> staticFields = new HashSet<>();
        for (Leaf leaf : property.leaves()) {
            if (leaf.source() == Leaf.Source.VALUE && given.contains(leaf.index())) {
                staticFields.add(requireNonNull(leaf.field()));
            }
        }
        for (Leaf leaf : property.leaves()) {
            if (!given.contains(leaf.index()) && staticFields.contains(leaf.field())) {
                Value quality = leaf.source() == Leaf.Source.QUALITY ? leaf.cell(Value.NULL, 0, Quality.GOOD) : null;
                statics.put(leaf.index(), quality == null ? Value.NULL : quality);
            }
        }
    }
}
