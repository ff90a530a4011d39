package io.tagwell.engine.config;

import static io.tagwell.engine.config.HubKeys.count;
import static io.tagwell.engine.config.HubKeys.host;
import static io.tagwell.engine.config.HubKeys.port;

import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code Broker} section of {@code settings.config}: its keys, and how they are read. */
final class BrokerSection {
    private static final int LARGEST_PACKET = 268_435_455;

    /** A host name or IPv4 address, or else an IPv6 address; but not one that stands for every interface. */
    private static final Pattern HOST_NAME =
            Pattern.compile("(?![0:.]+$)([\\w.-]{1,253}|(?=.*:.*:)[\\p{XDigit}:.]{2,45})");

    private static final Setting<Boolean> ENABLED =
            Setting.flag("Enabled", true).help("Whether the built-in broker runs.");
    private static final Setting<String> HOST = host("Host", "127.0.0.1", "The address for plain MQTT.");
    private static final Setting<Integer> PORT = port("Port", 1883, "The port for plain MQTT.");
    private static final Setting<String> TLS_HOST = host("TlsHost", "0.0.0.0", "The address for MQTT over TLS.");
    private static final Setting<Integer> TLS_PORT = port("TlsPort", 8883, "The port for MQTT over TLS.");
    private static final Setting<Boolean> WEB_SOCKET =
            Setting.flag("WebSocket", false).help("Whether MQTT over WebSocket is served.");
    private static final Setting<Integer> WEB_SOCKET_PORT = port("WebSocketPort", 8083, "Its port.");
    private static final Setting<Boolean> DISABLE_PLAINTEXT =
            Setting.flag("DisablePlaintext", false).help("Closes the listeners that are not encrypted.");
    private static final Setting<String> PUBLIC_HOST =
            Setting.text("PublicHost").help("The name that devices dial.");
    private static final Setting<List<String>> RETAIN_LATEST =
            Setting.textList("RetainLatest").help("Filters whose latest message is always retained.");
    private static final Setting<Integer> LIVE_MIRROR_QOS =
            Setting.integer("LiveMirrorQos", 0, 2).withDefault(1).help("The QoS of mirrored live values.");

    private static final Setting<Integer> PUBLIC_PORT = Setting.integer("Port", 1, 65_535);
    private static final Setting<Integer> PUBLIC_TLS_PORT = Setting.integer("TlsPort", 1, 65_535);
    private static final Setting<Integer> PUBLIC_WEB_SOCKET_PORT = Setting.integer("WebSocketPort", 1, 65_535);
    private static final Setting<Settings> PUBLIC_PORTS = Setting.group(
                    "PublicPorts", List.of(PUBLIC_PORT, PUBLIC_TLS_PORT, PUBLIC_WEB_SOCKET_PORT))
            .help("The ports that devices dial, where NAT makes them differ.");

    private static final Setting<List<String>> PUBLISH =
            Setting.textList("Publish").help("Filters that a client without credentials may publish under.");
    private static final Setting<List<String>> SUBSCRIBE =
            Setting.textList("Subscribe").help("Filters that it may subscribe under.");
    private static final Setting<Settings> ANONYMOUS = Setting.group("Anonymous", List.of(PUBLISH, SUBSCRIBE));

    private static final Setting<Integer> CLIENTS =
            count("MaxClients", Integer.MAX_VALUE, 20_000, "Clients connected at once.");
    private static final Setting<Integer> RECEIVE_MAXIMUM =
            count("ReceiveMaximum", 65_535, 1000, "A client's unacknowledged messages.");
    private static final Setting<Integer> PACKET_BYTES =
            count("MaxPacketBytes", LARGEST_PACKET, 16 << 20, "The largest packet.");
    private static final Setting<Duration> SESSION_EXPIRY = Setting.duration(
                    "MaxSessionExpiry", Duration.ZERO, HubKeys.CENTURY)
            .withDefault(Duration.ofDays(7))
            .help("The longest that an absent client's session is kept.");
    private static final Setting<Integer> OFFLINE_SESSIONS =
            limit("MaxOfflineSessions", 0, Integer.MAX_VALUE, 20_000, "Sessions kept for absent clients.");
    private static final Setting<Integer> TOPIC_LEVELS =
            limit("MaxTopicLevels", 8, 32_768, 128, "The levels of a topic or filter.");
    private static final Setting<Integer> TOPIC_BYTES =
            limit("MaxTopicBytes", 256, 65_535, 4096, "The length of a topic or filter.");
    private static final Setting<Integer> CONNECT_BYTES =
            limit("MaxConnectPacketBytes", 1024, LARGEST_PACKET, 128 << 10, "The largest CONNECT, with its will.");
    private static final Setting<Integer> TOPIC_ALIASES =
            limit("TopicAliasMaximum", 0, 65_535, 64, "An MQTT 5 client's topic aliases.");
    private static final Setting<Integer> SUBSCRIPTIONS =
            count("MaxSubscriptions", Integer.MAX_VALUE, 10_000, "A client's subscriptions.");
    private static final Setting<Integer> MESSAGE_RATE =
            limit("MaxMessagesPerSecond", 0, Integer.MAX_VALUE, 0, "What one client may publish; 0 for no limit.");
    private static final Setting<Long> BYTE_RATE = Setting.longInteger("MaxBytesPerSecond", 0, 1L << 40)
            .withDefault(0L)
            .help("What one client may publish; 0 for no limit.");
    private static final Setting<Boolean> TRUST_ADDRESSES = Setting.flag("TrustClientAddresses", true)
            .advanced()
            .help("Whether an address that keeps guessing passwords is held back.");
    private static final Setting<Settings> LIMITS = Setting.group(
            "Limits",
            List.of(
                    CLIENTS,
                    RECEIVE_MAXIMUM,
                    PACKET_BYTES,
                    SESSION_EXPIRY,
                    OFFLINE_SESSIONS,
                    TOPIC_LEVELS,
                    TOPIC_BYTES,
                    CONNECT_BYTES,
                    TOPIC_ALIASES,
                    SUBSCRIPTIONS,
                    MESSAGE_RATE,
                    BYTE_RATE,
                    TRUST_ADDRESSES));

    static final Setting<Settings> KEYS = Setting.group(
            "Broker",
            List.of(
                    ENABLED,
                    HOST,
                    PORT,
                    TLS_HOST,
                    TLS_PORT,
                    WEB_SOCKET,
                    WEB_SOCKET_PORT,
                    DISABLE_PLAINTEXT,
                    PUBLIC_HOST,
                    PUBLIC_PORTS,
                    ANONYMOUS,
                    RETAIN_LATEST,
                    LIVE_MIRROR_QOS,
                    LIMITS));

    private BrokerSection() {}

    static HubSettings.Broker read(Settings broker, HubSettings.Tls tls, Problems problems) {
        if (broker.get(DISABLE_PLAINTEXT) && !tls.enabled()) {
            problems.error("Broker:DisablePlaintext", "This needs Tls:Enabled, or no device could connect");
        }
        Settings ports = broker.get(PUBLIC_PORTS);
        Settings anonymous = broker.get(ANONYMOUS);
        return new HubSettings.Broker(
                broker.get(ENABLED),
                broker.get(HOST),
                broker.get(PORT),
                broker.get(TLS_HOST),
                broker.get(TLS_PORT),
                broker.get(WEB_SOCKET),
                broker.get(WEB_SOCKET_PORT),
                broker.get(DISABLE_PLAINTEXT),
                publicHost(broker, problems),
                new HubSettings.PublicPorts(
                        ports.find(PUBLIC_PORT).orElse(null),
                        ports.find(PUBLIC_TLS_PORT).orElse(null),
                        ports.find(PUBLIC_WEB_SOCKET_PORT).orElse(null)),
                new HubSettings.Anonymous(
                        SettingsRules.filters(anonymous.get(PUBLISH), "Broker:Anonymous:Publish", problems),
                        SettingsRules.filters(anonymous.get(SUBSCRIBE), "Broker:Anonymous:Subscribe", problems)),
                SettingsRules.filters(broker.get(RETAIN_LATEST), "Broker:RetainLatest", problems),
                broker.get(LIVE_MIRROR_QOS),
                limits(broker.get(LIMITS)));
    }

    private static @Nullable String publicHost(Settings broker, Problems problems) {
        String host = broker.find(PUBLIC_HOST).orElse("").strip();
        if (host.isEmpty()) {
            return null;
        }
        if (!HOST_NAME.matcher(host).matches()) {
            problems.error(
                    "Broker:PublicHost",
                    "Give the host name or address that devices dial, with no scheme, port or path");
        }
        return host;
    }

    private static HubSettings.BrokerLimits limits(Settings limits) {
        return new HubSettings.BrokerLimits(
                limits.get(CLIENTS),
                limits.get(RECEIVE_MAXIMUM),
                limits.get(PACKET_BYTES),
                limits.get(SESSION_EXPIRY),
                limits.get(OFFLINE_SESSIONS),
                limits.get(TOPIC_LEVELS),
                limits.get(TOPIC_BYTES),
                limits.get(CONNECT_BYTES),
                limits.get(TOPIC_ALIASES),
                limits.get(SUBSCRIPTIONS),
                limits.get(MESSAGE_RATE),
                limits.get(BYTE_RATE),
                limits.get(TRUST_ADDRESSES));
    }

    private static Setting<Integer> limit(String key, int min, int max, int usual, String help) {
        return Setting.integer(key, min, max).withDefault(usual).help(help);
    }
}
