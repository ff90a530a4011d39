package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.Welcome;
import io.tagwell.mqtt.WireText;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of an edge node's record, and the rules between them. */
final class EdgeSettings {
    private static final String NO_HOST = "None";

    static final Setting<String> GROUP_ID =
            Setting.text("GroupId").required().help("The node's Sparkplug group, without /, + or #.");
    static final Setting<String> EDGE_NODE_ID =
            Setting.text("EdgeNodeId").required().help("The node's name, unique in its group, without /, + or #.");
    static final Setting<String> PRIMARY_HOST_ID = Setting.text("PrimaryHostId")
            .required()
            .help("The host application that data waits for. With None the node sends at once, and a host that is"
                    + " away misses it.");
    static final Setting<Duration> REWIND = Setting.duration("PrimaryHostRewind", Duration.ZERO, Duration.ofDays(1))
            .advanced()
            .withDefault(Duration.ofMinutes(5))
            .help("How much of what was sent before an outage is sent again after it. Unused without a primary"
                    + " host.");
    static final Setting<Integer> HISTORY_RATE = Setting.integer("HistoryMetricsPerSecond", 1, 100_000_000)
            .advanced()
            .withDefault(5000)
            .help("The pace of each subscription's backlog after an outage. Backfills are not paced.");
    static final Setting<Boolean> USE_ALIASES =
            Setting.flag("UseAliases", false).advanced().help("Data messages carry numbers in place of names.");
    static final Setting<Integer> MAX_PACKET_BYTES = Setting.integer(
                    "MaxPacketBytes", 1024, Welcome.PROTOCOL_MAX_PACKET_BYTES)
            .advanced()
            .help("The broker's limit, if it has one and does not state it.");
    static final Setting<Template> DEVICE_ID = Setting.identityTemplate("DeviceId", Escaping.DEVICE_ID)
            .help("The device that a row goes to. By default the instance's URI, the topic with dots for slashes,"
                    + " or for a description the type's name.");

    private static final Setting<List<Settings>> BROKERS = Setting.groupList(
                    BrokerSettings.BROKERS, BrokerDefinition.KEYS)
            .advanced()
            .help("Several brokers, tried in turn, in place of the connection keys.");

    static final List<Setting<?>> ALL = Stream.of(
                    List.<Setting<?>>of(GROUP_ID, EDGE_NODE_ID, PRIMARY_HOST_ID),
                    BrokerDefinition.KEYS,
                    List.<Setting<?>>of(BROKERS, USE_ALIASES, REWIND, HISTORY_RATE, MAX_PACKET_BYTES))
            .flatMap(List::stream)
            .toList();

    private EdgeSettings() {}

    static Optional<String> primaryHost(Settings settings) {
        return Optional.of(settings.get(PRIMARY_HOST_ID).strip()).filter(id -> !id.equalsIgnoreCase(NO_HOST));
    }

    static SparkplugTopic topic(Settings settings, MessageType type, @Nullable String device) {
        return new SparkplugTopic(
                settings.get(GROUP_ID).strip(), type, settings.get(EDGE_NODE_ID).strip(), device);
    }

    static List<BrokerDefinition> brokers(Settings settings) {
        List<Settings> listed = settings.get(BROKERS);
        return (listed.isEmpty() ? List.of(settings) : listed)
                .stream().map(BrokerDefinition::new).toList();
    }

    static Optional<String> idFault(String id) {
        return SparkplugTopic.idFault(id).or(() -> WireText.topicFault(id));
    }

    static void validate(DestinationSetup setup, Problems problems) {
        Settings settings = setup.settings();
        for (Setting<String> key : List.of(GROUP_ID, EDGE_NODE_ID, PRIMARY_HOST_ID)) {
            idFault(settings.get(key).strip())
                    .ifPresent(fault -> problems.error(key.key(), key + " cannot be used: " + fault));
        }
        List<Settings> listed = settings.get(BROKERS);
        if (listed.isEmpty()) {
            validateBroker(settings, problems);
        } else {
            BrokerDefinition.KEYS.stream()
                    .filter(key -> isGiven(settings, key))
                    .forEach(key ->
                            problems.error(key.key(), "With Brokers, " + key + " belongs in each of its entries"));
        }
        for (int entry = 0; entry < listed.size(); entry++) {
            validateBroker(listed.get(entry), new Under(BROKERS + ":" + entry + ":", problems));
        }
        setup.subscriptions().forEach(subscription -> validateDeviceId(subscription, problems));
    }

    private static boolean isGiven(Settings settings, Setting<?> key) {
        return settings.find(key)
                .filter(value ->
                        !value.equals("") && !value.equals(key.defaultValue().orElse(null)))
                .isPresent();
    }

    private static void validateBroker(Settings settings, Problems problems) {
        new BrokerDefinition(settings).validate(problems);
        for (Setting<?> key : List.of(BrokerSettings.BIRTH, BrokerSettings.WILL, BrokerSettings.CLEAN_SESSION)) {
            if (isGiven(settings, key)) {
                problems.warning(
                        key.key(), key + " is ignored: an edge node has a clean session, and its own birth and will");
            }
        }
    }

    private static void validateDeviceId(Subscription subscription, Problems problems) {
        String path = "Subscriptions:" + subscription.name() + ":" + DEVICE_ID;
        subscription
                .settings()
                .find(DEVICE_ID)
                .filter(id -> !id.text().isBlank())
                .ifPresent(id -> {
                    Optional<String> fault = id.literalText().isEmpty() ? Optional.empty() : idFault(id.literalText());
                    if (fault.isPresent()) {
                        problems.error(path, "'" + id.text() + "' cannot name a device: " + fault.get());
                    } else if (subscription.manyInstances() && !id.variesByInstance()) {
                        problems.warning(
                                path,
                                "The subscription has many instances, but all are the device '" + id.text()
                                        + "': leave DeviceId out to give each a device of its own");
                    }
                });
    }

    private record Under(String prefix, Problems problems) implements Problems {
        @Override
        public void error(String path, String message) {
            problems.error(prefix + path, message);
        }

        @Override
        public void warning(String path, String message) {
            problems.warning(prefix + path, message);
        }
    }
}
