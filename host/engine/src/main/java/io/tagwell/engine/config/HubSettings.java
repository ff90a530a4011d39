package io.tagwell.engine.config;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.engine.payload.DecoderRule;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of {@code settings.config}, with defaults and the environment applied. */
public record HubSettings(
        Http http,
        Broker broker,
        Tls tls,
        IngestRules ingest,
        Queueing queue,
        long diskReserveBytes,
        Map<String, Duration> retention,
        HistorianSettings historian,
        Settings sparkplug) {
    public static final HubSettings DEFAULTS = parse("{}");

    /**
     * The defaults, changed by what this text says as a {@code settings.config}.
     *
     * @throws IllegalArgumentException if the text has a fault
     */
    public static HubSettings parse(String json) {
        return SettingsInForce.parse(json);
    }

    /** Where the REST API listens. */
    public record Http(String host, int port, String tlsHost, int tlsPort) {}

    /** The built-in broker. */
    public record Broker(
            boolean enabled,
            String host,
            int port,
            String tlsHost,
            int tlsPort,
            boolean webSocket,
            int webSocketPort,
            boolean disablePlaintext,
            @Nullable String publicHost,
            PublicPorts publicPorts,
            Anonymous anonymous,
            List<TopicFilter> retainLatest,
            int liveMirrorQos,
            BrokerLimits limits) {}

    /** What devices dial behind NAT. Null where that is the listener's own port. */
    public record PublicPorts(
            @Nullable Integer port,
            @Nullable Integer tlsPort,
            @Nullable Integer webSocketPort) {}

    /** The rights of clients without credentials. */
    public record Anonymous(List<TopicFilter> publish, List<TopicFilter> subscribe) {}

    /**
     * @param maxSubscriptions of one client
     * @param maxMessagesPerSecond of one client, or 0 for no limit
     * @param maxBytesPerSecond of one client, or 0 for no limit
     */
    public record BrokerLimits(
            int maxClients,
            int receiveMaximum,
            int maxPacketBytes,
            Duration maxSessionExpiry,
            int maxOfflineSessions,
            int maxTopicLevels,
            int maxTopicBytes,
            int maxConnectPacketBytes,
            int topicAliasMaximum,
            int maxSubscriptions,
            int maxMessagesPerSecond,
            long maxBytesPerSecond,
            boolean trustClientAddresses) {}

    /** Each file is absolute or from the home. Without a certificate, the hub's own authority issues one. */
    public record Tls(
            boolean enabled,
            @Nullable String certFile,
            @Nullable String keyFile,
            @Nullable String clientCaFile) {}

    /** @param decoders the first that matches a topic decides */
    public record IngestRules(@Nullable ZoneId timeZone, List<DecoderRule> decoders) {}

    /** The {@code Queue} section. */
    public record Queueing(int channelCapacity, int heldRowsPerInstance, BackpressureMode backpressureMode) {}
}
