package io.tagwell.engine.model;

import io.tagwell.api.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of an entity or a relationship. An instance's static value for it comes before its source.
 *
 * @param index its place in its type's leaves, which is the same in every subtype
 * @param name such as {@code urn:demo:pressure.Value}
 * @param propertyUri of the root property; {@code Source} or {@code Target} for an endpoint
 * @param path short names from the root down, such as {@code [pressure, Value]}
 * @param type for an enum, its key type
 * @param field the series of the instance's topic that it reads; null for a constant or an endpoint
 * @param constant converted; {@link Value#NULL} unless the source is {@link Source#CONSTANT}
 */
public record Leaf(
        int index,
        String name,
        String propertyUri,
        List<String> path,
        XsdType type,
        @Nullable Enumeration enumeration,
        boolean timeAxis,
        Source source,
        @Nullable String field,
        Value constant) {

    /** Where a cell comes from. */
    public enum Source {
        VALUE,
        TIME,
        QUALITY,
        CONSTANT,
        /** A relationship's source or target, which each instance has as a static value. */
        ENDPOINT
    }

    /** The cell for a sample of {@link #field}, or null if that cannot be converted: see {@link XsdType#whyNot}. */
    public @Nullable Value cell(Value value, long timeMicros, int quality) {
        return switch (source) {
            case VALUE -> type.convert(value);
            case TIME -> Value.of(timeMicros);
            case QUALITY -> type.convert(Value.of((long) quality));
            case CONSTANT, ENDPOINT -> constant;
        };
    }
}
