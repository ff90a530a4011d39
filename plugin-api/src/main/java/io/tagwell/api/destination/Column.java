package io.tagwell.api.destination;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A property, a leaf of a compound or composite property, or a topic's field. The host makes it. It is immutable, so
 * the plugin may read it on any thread, and no call fails.
 */
@ProviderType
public interface Column {
    /** Its place in the schema. */
    int index();

    /**
     * Unique in its schema, and the {@code column} of a type's description: {@code urn:demo:flowRate}, or for a leaf
     * {@code urn:demo:pressure.Data.Value}. In {@code Topic} mode, the field.
     */
    String name();

    /** The property that it is, or is a leaf of. Nothing in {@code Topic} mode. */
    Optional<String> propertyUri();

    /**
     * Its keys in the JSON row, from the outside in: {@code [pressure, Data, Value]}. The first is the property's short
     * name, or its URI where that name is another property's or the envelope's too. In {@code Topic} mode, the field.
     */
    List<String> path();

    /** Nothing where any value may come: a topic's field may change type. */
    Optional<DataType> type();
}
