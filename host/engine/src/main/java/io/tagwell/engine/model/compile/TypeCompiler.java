package io.tagwell.engine.model.compile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.Property;
import io.tagwell.engine.model.SchemaNode;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.XsdType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Flattens declared types into their leaves. What {@link Declarations} has found faulty is left out. */
final class TypeCompiler {
    static final String SOURCE = "Source";
    static final String TARGET = "Target";

    /** Nesting and inheritance multiply, so a small file could otherwise fill the heap. */
    private static final int MAX_NODES = 500_000;

    private static final int MAX_NAME_CHARACTERS = 64 << 20;

    private final Declarations declarations;
    private final Part model;
    private final Map<String, ModelType> compiled = new HashMap<>();
    private long nodes;
    private long nameCharacters;

    TypeCompiler(Declarations declarations, Part model) {
        this.declarations = declarations;
        this.model = model;
    }

    /** By URI, in the order of the file. */
    Map<String, ModelType> compileAll() {
        Map<String, ModelType> types = new LinkedHashMap<>();
        for (Declared type : declarations.all()) {
            if (declarations.isBounded(type)) {
                types.put(type.uri(), compile(type));
            }
        }
        if (isTooLarge()) {
            model.fault("types", "The types are over the limit of 500,000 columns, or 64 MiB of column names, in all");
        }
        return types;
    }

    private boolean isTooLarge() {
        return nodes > MAX_NODES || nameCharacters > MAX_NAME_CHARACTERS;
    }

    private ModelType compile(Declared type) {
        ModelType known = compiled.get(type.uri());
        if (known != null) {
            return known;
        }
        Declared declaredParent = declarations.parentOf(type);
        ModelType parent = declaredParent == null ? null : compile(declaredParent);
        List<Property> properties = type.kind().hasInstances() && !isTooLarge() ? properties(type, parent) : List.of();
        TypeShape shape = new TypeShape(
                type.uri(),
                type.label(),
                type.kind(),
                type.parentUri(),
                type.kind() == TypeShape.Kind.RELATIONSHIP ? endpoints(type, parent) : null,
                properties.stream().map(Property::node).toList(),
                declarations.enumeration(type.uri()));
        ModelType result = new ModelType(shape, parent, properties);
        for (Leaf leaf : result.leaves()) {
            if (requireNonNull(result.leaf(leaf.name())).index() != leaf.index()) {
                type.part().fault("properties", type.uri() + " has two columns named " + leaf.name());
            }
        }
        compiled.put(type.uri(), result);
        return result;
    }

    private List<Property> properties(Declared type, @Nullable ModelType parent) {
        Map<String, Property> byUri = new LinkedHashMap<>();
        if (parent != null) {
            parent.properties().forEach(property -> byUri.put(property.uri(), property));
            nodes += parent.leaves().size();
        } else if (type.kind() == TypeShape.Kind.RELATIONSHIP) {
            byUri.put(SOURCE, endpoint(0, SOURCE));
            byUri.put(TARGET, endpoint(1, TARGET));
        }
        int leaves = byUri.values().stream()
                .mapToInt(property -> property.leaves().size())
                .sum();
        for (Declared.Member member : type.members()) {
            String uri = requireNonNull(member.uri());
            Property inherited = byUri.get(uri);
            Flattening flattening = new Flattening(
                    uri, inherited == null ? leaves : inherited.leaves().get(0).index());
            SchemaNode node = flattening.node(member, uri, List.of(member.name()), requireNonNull(member.field()));
            if (node == null || flattening.leaves.isEmpty()) {
                continue;
            }
            if (inherited == null) {
                byUri.put(uri, new Property(uri, member.name(), member.label(), node, List.copyOf(flattening.leaves)));
                leaves += flattening.leaves.size();
            } else if (inherited.node().equals(node)) {
                String label = member.label() == null ? inherited.label() : member.label();
                List<Leaf> own = member.part().has("field") ? List.copyOf(flattening.leaves) : inherited.leaves();
                byUri.put(uri, new Property(uri, member.name(), label, node, own));
            } else if (!isTooLarge()) {
                member.part()
                        .fault(
                                "type",
                                type.uri() + " has " + uri + " already, as "
                                        + inherited.node().typeUri()
                                        + ". A subtype may give it another field or label, but not another type");
            }
        }
        return List.copyOf(byUri.values());
    }

    private static Property endpoint(int index, String name) {
        XsdType type = XsdType.ANY_URI;
        Leaf leaf =
                new Leaf(index, name, name, List.of(name), type, null, false, Leaf.Source.ENDPOINT, null, Value.NULL);
        SchemaNode node =
                new SchemaNode(name, null, name, type.uri(), SchemaNode.Kind.ENDPOINT, false, null, List.of());
        return new Property(name, name, null, node, List.of(leaf));
    }

    private TypeShape.Endpoints endpoints(Declared type, @Nullable ModelType parent) {
        TypeShape.Endpoints inherited = parent == null ? null : parent.shape().endpoints();
        if (inherited != null && !type.part().has("endpoints")) {
            return inherited;
        }
        Part part = type.part().object("endpoints").allowing(List.of("sourceTypes", "targetTypes"));
        return new TypeShape.Endpoints(entityTypes(part, "sourceTypes"), entityTypes(part, "targetTypes"));
    }

    private List<String> entityTypes(Part part, String key) {
        List<String> uris = part.items(key).stream().map(JsonNode::asText).toList();
        for (int i = 0; i < uris.size(); i++) {
            Declared end = declarations.get(uris.get(i));
            if (end == null) {
                part.unknown(key + ":" + i, "type", uris.get(i), declarations.uris());
            } else if (end.kind() != TypeShape.Kind.ENTITY) {
                part.fault(key + ":" + i, "A relationship joins entities, and " + end.uri() + " is none");
            }
        }
        return uris;
    }

    /** Collects the leaves of one root property. */
    private final class Flattening {
        private final String propertyUri;
        private final int firstIndex;
        private final List<Leaf> leaves = new ArrayList<>();

        Flattening(String propertyUri, int firstIndex) {
            this.propertyUri = propertyUri;
            this.firstIndex = firstIndex;
        }

        @Nullable
        SchemaNode node(Declared.Member member, String column, List<String> path, String field) {
            nodes++;
            nameCharacters += column.length() + field.length();
            if (isTooLarge()) {
                return null;
            }
            Optional<XsdType> scalar = declarations.scalar(member.type());
            if (scalar.isPresent()) {
                return leaf(member, scalar.get(), column, path, field);
            }
            Declared nested = declarations.get(member.type());
            if (nested == null || nested.kind().hasInstances() || !declarations.isBounded(nested)) {
                return null;
            }
            List<SchemaNode> children = new ArrayList<>();
            for (int i = 0; i < nested.members().size() && !isTooLarge(); i++) {
                Declared.Member child = nested.members().get(i);
                List<String> childPath =
                        Stream.concat(path.stream(), Stream.of(child.name())).toList();
                String childField = child.field() == null ? field : within(field, child.field());
                Optional.ofNullable(node(child, column + "." + child.name(), childPath, childField))
                        .ifPresent(children::add);
            }
            SchemaNode.Kind kind =
                    nested.kind() == TypeShape.Kind.COMPOUND ? SchemaNode.Kind.COMPOUND : SchemaNode.Kind.COMPOSITE;
            return new SchemaNode(
                    member.name(), member.uri(), null, nested.uri(), kind, false, null, List.copyOf(children));
        }

        private SchemaNode leaf(Declared.Member member, XsdType type, String column, List<String> path, String field) {
            Enumeration enumeration = declarations.enumeration(member.type());
            Leaf.Source source = member.from() == null ? Leaf.Source.VALUE : member.from();
            boolean isConstant = source == Leaf.Source.CONSTANT;
            Value constant = isConstant
                    ? member.part().converted("constant", member.part().get("constant"), type)
                    : null;
            leaves.add(new Leaf(
                    firstIndex + leaves.size(),
                    column,
                    propertyUri,
                    path,
                    type,
                    enumeration,
                    member.timeAxis(),
                    source,
                    isConstant ? null : field,
                    constant == null ? Value.NULL : constant));
            return new SchemaNode(
                    member.name(),
                    member.uri(),
                    column,
                    type.uri(),
                    SchemaNode.Kind.SCALAR,
                    member.timeAxis(),
                    enumeration == null ? null : enumeration.uri(),
                    List.of());
        }
    }

    /** A composite whose field is empty groups fields that the payload has side by side. */
    private static String within(String outer, String inner) {
        return outer.isEmpty() ? inner : outer + "." + inner;
    }
}
