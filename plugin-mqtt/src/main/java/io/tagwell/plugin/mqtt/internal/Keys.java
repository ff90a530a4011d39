package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.Welcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The plugin's own settings, and the whole list that each of its records takes. */
final class Keys {
    static final String TYPE = "MQTT";

    static final Setting<String> TOPIC_FILTER = Setting.text("TopicFilter")
            .required()
            .help("What to read. $share/<group>/ before it shares the messages within that group.");
    static final Setting<Qos> QOS =
            Setting.choice("Qos", Qos.class).withDefault(Qos.AT_LEAST_ONCE).help("The quality of service.");
    static final Setting<List<Settings>> FILTERS = Setting.groupList("Subscriptions", List.of(TOPIC_FILTER, QOS))
            .required()
            .help("The topic filters to subscribe to.");
    static final Setting<Duration> RECONNECT_PERIOD = Setting.duration(
                    "ReconnectPeriod", Duration.ofSeconds(1), Duration.ofDays(1))
            .advanced()
            .withDefault(Duration.ofSeconds(5))
            .help("The wait before reconnecting. Further failures add 1, 2, 4… seconds, up to a minute.");
    static final Setting<Integer> MAX_PACKET_BYTES = Setting.integer(
                    "MaxPacketBytes", 1, Welcome.PROTOCOL_MAX_PACKET_BYTES)
            .advanced();

    static final Setting<Template> TOPIC = Setting.template("Topic", Escaping.MQTT_TOPIC)
            .required()
            .help("Where rows are published, such as site1/[topic.path]. Wildcards are an error, and one topic for"
                    + " many instances is a warning.");
    static final Setting<Boolean> RETAIN = Setting.flag("Retain", false)
            .help("Whether the broker keeps each topic's last row for later subscribers. Late, backfilled and"
                    + " replayed rows are never retained.");

    private Keys() {}

    static List<Setting<?>> source() {
        List<Setting<?>> keys = new ArrayList<>(BrokerDefinition.KEYS);
        keys.set(keys.indexOf(BrokerSettings.CLEAN_SESSION), BrokerSettings.CLEAN_SESSION.withDefault(false));
        keys.set(
                keys.indexOf(BrokerSettings.KEEP_ALIVE), BrokerSettings.KEEP_ALIVE.withDefault(Duration.ofSeconds(60)));
        keys.add(FILTERS);
        keys.add(RECONNECT_PERIOD);
        keys.add(MAX_PACKET_BYTES.help("Larger packets go to the reject feed. A payload over 16 MiB always does."));
        return keys;
    }

    static List<Setting<?>> destination() {
        List<Setting<?>> keys = new ArrayList<>(BrokerDefinition.KEYS);
        keys.add(MAX_PACKET_BYTES.help(
                "The broker's limit, if it does not state one. Larger rows become dead letters."));
        return keys;
    }
}
