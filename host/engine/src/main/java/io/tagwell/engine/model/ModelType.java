package io.tagwell.engine.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A compiled type. Only entities and relationships have properties and leaves, and a parent's come first. */
public final class ModelType {
    private final TypeShape shape;
    private final @Nullable ModelType parent;
    private final List<Property> properties;
    private final List<Leaf> leaves;
    private final Map<String, Property> propertiesByUri = new HashMap<>();
    private final Map<String, Leaf> leavesByName = new HashMap<>();
    private final Map<String, List<Leaf>> leavesByField = new HashMap<>();

    public ModelType(TypeShape shape, @Nullable ModelType parent, List<Property> properties) {
        this.shape = shape;
        this.parent = parent;
        this.properties = List.copyOf(properties);
        leaves = properties.stream()
                .flatMap(property -> property.leaves().stream())
                .toList();
        properties.forEach(property -> propertiesByUri.put(property.uri(), property));
        for (Leaf leaf : leaves) {
            leavesByName.put(leaf.name(), leaf);
            if (leaf.field() != null) {
                leavesByField
                        .computeIfAbsent(leaf.field(), field -> new ArrayList<>())
                        .add(leaf);
            }
        }
        leavesByField.replaceAll((field, readers) -> List.copyOf(readers));
    }

    public String uri() {
        return shape.uri();
    }

    public @Nullable String label() {
        return shape.label();
    }

    public TypeShape.Kind kind() {
        return shape.kind();
    }

    public TypeShape shape() {
        return shape;
    }

    public @Nullable ModelType parent() {
        return parent;
    }

    /** Whether it is that type, or derives from it. */
    public boolean isA(String typeUri) {
        return uri().equals(typeUri) || (parent != null && parent.isA(typeUri));
    }

    public List<Property> properties() {
        return properties;
    }

    public Set<String> propertyUris() {
        return Collections.unmodifiableSet(propertiesByUri.keySet());
    }

    public @Nullable Property property(String uri) {
        return propertiesByUri.get(uri);
    }

    public List<Leaf> leaves() {
        return leaves;
    }

    public @Nullable Leaf leaf(String name) {
        return leavesByName.get(name);
    }

    /** The leaves that a sample of this field fills, but for those that an instance has {@link Instance#fixed}. */
    public List<Leaf> leavesOf(String field) {
        return leavesByField.getOrDefault(field, List.of());
    }

    @Override
    public String toString() {
        return uri();
    }
}
