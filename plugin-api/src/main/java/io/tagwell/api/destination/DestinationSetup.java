package io.tagwell.api.destination;

import io.tagwell.api.settings.Settings;
import java.util.List;

/** A destination's checked configuration. When it changes, the host closes the instance and opens another. */
public record DestinationSetup(Settings settings, List<Subscription> subscriptions) {
    public DestinationSetup {
        subscriptions = List.copyOf(subscriptions);
    }
}
