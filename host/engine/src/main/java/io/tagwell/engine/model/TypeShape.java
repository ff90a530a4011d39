package io.tagwell.engine.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All that a type's description says. It is equal in two generations unless a new description is due.
 *
 * @param schema inherited properties first; empty for an enum, a compound and a composite
 */
public record TypeShape(
        String uri,
        @Nullable String label,
        Kind kind,
        @Nullable String parentUri,
        @Nullable Endpoints endpoints,
        List<SchemaNode> schema,
        @Nullable Enumeration enumeration) {

    /** The model and a description spell it in lower case. */
    public enum Kind {
        ENTITY,
        RELATIONSHIP,
        ENUM,
        COMPOUND,
        COMPOSITE;

        public boolean hasInstances() {
            return this == ENTITY || this == RELATIONSHIP;
        }

        public String spelling() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The entity types that are allowed at each end of a relationship. An empty list allows any. */
    public record Endpoints(List<String> sourceTypes, List<String> targetTypes) {}
}
