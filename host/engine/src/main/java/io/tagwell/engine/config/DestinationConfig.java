package io.tagwell.engine.config;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code bridges} map, checked against the plugins that are loaded.
 *
 * @param backpressureMode its own, else the hub's
 * @param maxBacklogBytes Long.MAX_VALUE for no limit
 * @param subscriptions each that the record names, whatever else is wrong. Null if even the names cannot be read.
 * @param binding null if the plugin is absent or the record is faulty
 * @param error every fault of the record, or null
 */
public record DestinationConfig(
        String id,
        String name,
        String type,
        boolean enabled,
        BackpressureMode backpressureMode,
        long maxBacklogBytes,
        @Nullable List<Entry> subscriptions,
        @Nullable Binding binding,
        @Nullable String error,
        List<String> warnings) {
    /** @param selection null if the host's own keys are too faulty to tell which messages are meant */
    public record Entry(String name, @Nullable Selection selection) {}

    /** All that a running destination depends on: equal bindings need no restart. */
    public record Binding(DestinationFactory factory, Settings settings, List<BoundSubscription> subscriptions) {
        public DestinationSetup setup() {
            return new DestinationSetup(settings, List.copyOf(subscriptions));
        }
    }

    DestinationConfig stopped(String reason) {
        return enabled
                ? new DestinationConfig(
                        id,
                        name,
                        type,
                        false,
                        backpressureMode,
                        maxBacklogBytes,
                        subscriptions,
                        binding,
                        error == null ? reason : error,
                        warnings)
                : this;
    }
}
