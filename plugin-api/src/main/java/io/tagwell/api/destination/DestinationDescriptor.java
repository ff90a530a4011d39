package io.tagwell.api.destination;

import io.tagwell.api.settings.Setting;
import java.util.List;

/**
 * What a type of destination is called, and which keys it takes.
 *
 * @param type the record's {@code type}, such as {@code Apache.Kafka}
 * @param settings the keys of the record's {@code config}, less the host's own such as {@code Subscriptions}
 * @param subscriptionSettings the keys that each subscription has besides the host's own such as {@code Mode}
 * @param takesRawPayloads whether a subscription may say {@code "PayloadFormat": "Raw"}
 */
public record DestinationDescriptor(
        String type,
        String displayName,
        List<Setting<?>> settings,
        List<Setting<?>> subscriptionSettings,
        boolean takesRawPayloads) {
    public DestinationDescriptor {
        settings = List.copyOf(settings);
        subscriptionSettings = List.copyOf(subscriptionSettings);
    }

    /** A type whose subscriptions have no keys of its own, and which takes no raw payloads. */
    public DestinationDescriptor(String type, String displayName, List<Setting<?>> settings) {
        this(type, displayName, settings, List.of(), false);
    }

    public DestinationDescriptor withSubscriptionSettings(List<Setting<?>> keys) {
        return new DestinationDescriptor(type, displayName, settings, keys, takesRawPayloads);
    }

    public DestinationDescriptor withRawPayloads() {
        return new DestinationDescriptor(type, displayName, settings, subscriptionSettings, true);
    }
}
