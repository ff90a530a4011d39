package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.runtime.row.SubscriptionKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys of a record that belong to the host. */
public final class RecordKeys {
    static final String CONFIG = "config";
    static final String SUBSCRIPTIONS = "Subscriptions";

    static final Setting<String> NAME = Setting.text("name");
    static final Setting<String> TYPE = Setting.text("type").required();
    static final Setting<Boolean> ENABLED = Setting.flag("enabled", true);
    static final Setting<String> DESCRIPTION = Setting.text("description");
    static final Setting<Map<String, String>> METADATA = Setting.textMap("metadata");

    static final Setting<BackpressureMode> BACKPRESSURE_MODE = Setting.choice(
                    "BackpressureMode", BackpressureMode.class)
            .advanced()
            .help("What happens when this destination falls behind. By default Queue:BackpressureMode.");

    static final Setting<Long> MAX_BACKLOG_BYTES = Setting.longInteger("MaxBacklogBytes", 1024, Long.MAX_VALUE)
            .advanced()
            .help("Past this many bytes of waiting messages, the oldest are skipped. By default all are kept.");

    /** What every destination's {@code config} takes besides {@code Subscriptions} and its plugin's keys. */
    public static final List<Setting<?>> DESTINATION = List.of(BACKPRESSURE_MODE, MAX_BACKLOG_BYTES);

    /** What every subscription takes besides its plugin's keys. */
    public static final List<Setting<?>> SUBSCRIPTION = SubscriptionKeys.ALL;

    static final List<Setting<?>> OWN = List.of(NAME, TYPE, ENABLED, DESCRIPTION, METADATA);

    static final List<Setting<?>> BROKER_DEFINITION = both(
            BrokerSettings.ALL.stream()
                    .<Setting<?>>map(key -> key.key().equals(BrokerSettings.HOST.key()) ? key.required() : key)
                    .toList(),
            List.of(DESCRIPTION, METADATA));

    private RecordKeys() {}

    /** A whole record whose {@code config} takes these keys. */
    static List<Setting<?>> record(List<Setting<?>> config) {
        return both(OWN, List.of(Setting.group(CONFIG, config)));
    }

    /** The keys of a destination's {@code config}, with a group for each subscription that this one names. */
    static List<Setting<?>> destination(DestinationDescriptor descriptor, JsonNode config) {
        List<Setting<?>> members = both(descriptor.subscriptionSettings(), SUBSCRIPTION);
        List<Setting<?>> named = Trees.child(config, SUBSCRIPTIONS)
                .propertyStream()
                .<Setting<?>>map(subscription -> Setting.group(subscription.getKey(), members))
                .toList();
        return both(descriptor.settings(), both(DESTINATION, List.of(Setting.group(SUBSCRIPTIONS, named))));
    }

    private static List<Setting<?>> both(List<? extends Setting<?>> first, List<? extends Setting<?>> second) {
        return Stream.<Setting<?>>concat(first.stream(), second.stream()).toList();
    }
}
