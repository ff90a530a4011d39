package io.tagwell.plugin.sparkplug.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.util.OptionalLong;

/**
 * A host application's STATE message.
 *
 * @param timestampMillis absent in the 2.2 form, which is {@code ONLINE} or {@code OFFLINE} on {@code STATE/<host>}
 */
public record HostState(String hostId, boolean online, OptionalLong timestampMillis) {
    private static final String LEGACY_PREFIX = "STATE/";
    private static final String PREFIX = SparkplugTopic.PREFIX + LEGACY_PREFIX;

    public HostState(String hostId, boolean online, long timestampMillis) {
        this(hostId, online, OptionalLong.of(timestampMillis));
    }

    public static String topic(String hostId) {
        return PREFIX + hostId;
    }

    public static String legacyTopic(String hostId) {
        return LEGACY_PREFIX + hostId;
    }

    /** Whether the topic has either form. A group may be called STATE too, but its topics are longer. */
    public static boolean isState(String topic) {
        int id = topic.startsWith(PREFIX)
                ? PREFIX.length()
                : topic.startsWith(LEGACY_PREFIX) ? LEGACY_PREFIX.length() : -1;
        return id > 0 && id < topic.length() && topic.indexOf('/', id) < 0;
    }

    /** Reads either form of payload on either form of topic, since hosts between 2.2 and 3.0 mixed them. */
    public static HostState parse(String topic, byte[] payload) throws WireException {
        if (!isState(topic)) {
            throw new WireException("A STATE topic is spBv1.0/STATE/<host> or STATE/<host>");
        }
        String hostId = topic.substring(topic.lastIndexOf('/') + 1);
        String text = new String(payload, UTF_8).strip();
        if (text.equalsIgnoreCase("ONLINE") || text.equalsIgnoreCase("OFFLINE")) {
            return new HostState(hostId, text.equalsIgnoreCase("ONLINE"), OptionalLong.empty());
        }
        JsonNode json = Json.read(text);
        if (!json.path("online").isBoolean()) {
            throw new WireException("A STATE payload is {\"online\": true or false, \"timestamp\": milliseconds}");
        }
        JsonNode timestamp = json.path("timestamp");
        return new HostState(
                hostId,
                json.path("online").booleanValue(),
                timestamp.isNumber() ? OptionalLong.of(timestamp.longValue()) : OptionalLong.empty());
    }

    /** Retained at QoS 1: in the 3.0 form if it has a timestamp, and else in the 2.2 form. */
    public Message message() {
        if (timestampMillis.isEmpty()) {
            return retained(legacyTopic(hostId), online ? "ONLINE" : "OFFLINE");
        }
        return retained(topic(hostId), "{\"online\":" + online + ",\"timestamp\":" + timestampMillis.getAsLong() + "}");
    }

    private static Message retained(String topic, String payload) {
        return new Message(topic, payload.getBytes(UTF_8), Qos.AT_LEAST_ONCE, true);
    }
}
