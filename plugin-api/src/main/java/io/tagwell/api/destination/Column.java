package io.tagwell.api.destination;

import io.tagwell.api.value.ValueType;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A property, or a topic's field. */
@ProviderType
public interface Column {
    /** Its place in the schema. */
    int index();

    String name();

    /** The type of all its values that are not null, where that is declared. A topic's field may change type. */
    Optional<ValueType> type();
}
