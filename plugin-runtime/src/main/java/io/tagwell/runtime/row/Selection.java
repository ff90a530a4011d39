package io.tagwell.runtime.row;

import io.tagwell.api.destination.Mode;
import io.tagwell.api.mqtt.TopicFilter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The host's own keys of a subscription: which rows there are. Known with or without the plugin.
 *
 * @param filter null but in {@code Topic} mode
 * @param typeUri this and the next two are empty where the mode has none
 */
public record Selection(
        Mode mode,
        @Nullable TopicFilter filter,
        String branch,
        String domain,
        String typeUri,
        String instanceUri,
        String propertyUri,
        boolean raw,
        boolean emitFullRow,
        boolean includeWatermarks,
        EnumValues enumValues) {
    /** How a value of an enumeration is written. */
    public enum EnumValues {
        KEY,
        NAME,
        LABEL
    }

    /** In {@code Topic} mode. */
    public Selection(TopicFilter filter, boolean raw, boolean emitFullRow, boolean includeWatermarks) {
        this(Mode.TOPIC, filter, "main", "default", "", "", "", raw, emitFullRow, includeWatermarks, EnumValues.KEY);
    }

    /** Whether it selects the same instances and properties as another, however it writes them. */
    public boolean hasScopeOf(Selection other) {
        return mode == other.mode
                && Objects.equals(filter, other.filter)
                && (mode == Mode.TOPIC || (branch.equals(other.branch) && domain.equals(other.domain)))
                && typeUri.equals(other.typeUri)
                && instanceUri.equals(other.instanceUri)
                && propertyUri.equals(other.propertyUri);
    }
}
