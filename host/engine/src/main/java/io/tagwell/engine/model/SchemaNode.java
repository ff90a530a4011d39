package io.tagwell.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of the column tree in a type's description.
 *
 * @param uri a root node's property, or a composite's member
 * @param column on leaves only
 * @param fields on parents only
 */
public record SchemaNode(
        String name,
        @Nullable String uri,
        @Nullable String column,
        String typeUri,
        Kind kind,
        boolean timeAxis,
        @Nullable String enumTypeUri,
        List<SchemaNode> fields) {

    /** A description spells it in lower case. */
    public enum Kind {
        SCALAR,
        COMPOUND,
        COMPOSITE,
        ENDPOINT
    }
}
