package io.tagwell.api.destination;

import java.util.List;
import java.util.Optional;

/**
 * A type's description as a table, for destinations that take no JSON.
 *
 * @param kind {@code entity}, {@code relationship} or {@code enum}
 * @param generation of the compiled model that it was made from
 * @param deleted whether this is the tombstone
 * @param leaves in the declared order; none for an enumeration or a tombstone
 */
public record Description(
        String typeUri,
        Optional<String> label,
        String kind,
        Optional<String> parentUri,
        long generation,
        boolean deleted,
        List<Leaf> leaves) {
    /**
     * One column of the type's value rows.
     *
     * @param column its {@link Column#name()}
     * @param path the names from the property down to the leaf
     * @param propertyUri of the property that it is, or is a leaf of
     * @param typeUri an {@code xsd:} name
     * @param kind {@code scalar} or {@code endpoint}
     */
    public record Leaf(
            String column,
            List<String> path,
            Optional<String> propertyUri,
            String typeUri,
            String kind,
            Optional<String> enumTypeUri,
            boolean timeAxis) {
        public Leaf {
            path = List.copyOf(path);
        }
    }

    public Description {
        leaves = List.copyOf(leaves);
    }
}
