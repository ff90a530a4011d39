package io.tagwell.engine.model.compile;

import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.Uris;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type as the model declares it, before what it refers to is looked up. */
record Declared(
        Part part,
        String uri,
        TypeShape.Kind kind,
        @Nullable String label,
        @Nullable String parentUri,
        List<Member> members) {

    /**
     * A property, a composite's member, or a compound's field.
     *
     * @param uri null for a compound's field
     * @param field null for a compound's field, which reads the series of its property
     */
    record Member(
            Part part,
            @Nullable String uri,
            String name,
            @Nullable String label,
            String type,
            @Nullable String field,
            Leaf.@Nullable Source from,
            boolean timeAxis) {}

    private static final List<String> PROPERTY_KEYS = List.of("uri", "type", "label", "field");
    private static final List<String> FIELD_KEYS = List.of("name", "type", "label", "from", "constant", "isTimeAxis");
    private static final List<Leaf.Source> SOURCES = List.of(Leaf.Source.VALUE, Leaf.Source.TIME, Leaf.Source.QUALITY);

    /** Null if it has no URI. With a kind that is unknown it counts as an entity with nothing in it. */
    static @Nullable Declared read(Part part) {
        String uri = part.uri("uri");
        TypeShape.Kind kind =
                part.has("kind") ? part.choice("kind", List.of(TypeShape.Kind.values())) : TypeShape.Kind.ENTITY;
        if (kind == null) {
            return uri == null ? null : new Declared(part, uri, TypeShape.Kind.ENTITY, null, null, List.of());
        }
        part.allowing(keysOf(kind));
        String label = part.text("label");
        String parentUri = kind.hasInstances() ? part.text("parentUri") : null;
        List<Member> members = switch (kind) {
            case ENTITY, RELATIONSHIP -> members(part.objects("properties"), Declared::property);
            case COMPOSITE -> members(compositeMembers(part), Declared::property);
            case COMPOUND -> members(part.objects("fields"), Declared::field);
            case ENUM -> List.of();
        };
        if (kind == TypeShape.Kind.COMPOUND && part.items("fields").isEmpty()) {
            part.fault("fields", "A compound needs at least one field");
        }
        return uri == null ? null : new Declared(part, uri, kind, label, parentUri, members);
    }

    private static List<String> keysOf(TypeShape.Kind kind) {
        return switch (kind) {
            case ENTITY -> List.of("uri", "kind", "label", "parentUri", "properties");
            case RELATIONSHIP -> List.of("uri", "kind", "label", "parentUri", "properties", "endpoints");
            case ENUM -> List.of("uri", "kind", "label", "keyType", "members");
            case COMPOUND -> List.of("uri", "kind", "label", "fields");
            case COMPOSITE -> List.of("uri", "kind", "label", "properties", "members");
        };
    }

    /** A description calls them members, and they are written as properties are: either key will do. */
    private static List<Part> compositeMembers(Part part) {
        if (part.items("properties").isEmpty() && part.items("members").isEmpty()) {
            part.fault("properties", "A composite needs at least one property");
        }
        return Stream.concat(part.objects("properties").stream(), part.objects("members").stream())
                .toList();
    }

    private static List<Member> members(List<Part> parts, Function<Part, Optional<Member>> reader) {
        return parts.stream().map(reader).flatMap(Optional::stream).toList();
    }

    private static Optional<Member> property(Part part) {
        part.allowing(PROPERTY_KEYS);
        String uri = part.uri("uri");
        String type = part.name("type");
        String label = part.text("label");
        String field = part.text("field");
        if (uri == null || type == null) {
            return Optional.empty();
        }
        String name = Uris.shortName(uri);
        return Optional.of(
                new Member(part, uri, name, label, type, field == null ? name : field, Leaf.Source.VALUE, false));
    }

    private static Optional<Member> field(Part part) {
        part.allowing(FIELD_KEYS);
        String name = part.name("name");
        String type = part.name("type");
        Leaf.Source from = part.choice("from", SOURCES);
        if (!part.get("constant").isMissingNode() && from == null) {
            from = Leaf.Source.CONSTANT;
        } else if (part.has("constant")) {
            part.fault("constant", "A field has either from or a constant, not both");
        }
        boolean timeAxis = part.flag("isTimeAxis");
        if (name == null || type == null) {
            return Optional.empty();
        }
        return Optional.of(new Member(part, null, name, part.text("label"), type, null, from, timeAxis));
    }
}
