package io.tagwell.plugin.sparkplug.internal.wire;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Topics;
import java.util.Arrays;
import java.util.Optional;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/** {@code spBv1.0/<group>/<type>/<node>}, with {@code /<device>} for a device's messages. */
public record SparkplugTopic(
        String group,
        MessageType type,
        String node,
        @Nullable String device) {
    public static final String PREFIX = "spBv1.0/";

    public static SparkplugTopic parse(String topic) throws WireException {
        String[] levels = topic.split("/", 6);
        if (!topic.startsWith(PREFIX)
                || levels.length < 4
                || levels.length > 5
                || Arrays.asList(levels).contains("")) {
            throw new WireException("A Sparkplug topic is spBv1.0/<group>/<type>/<node>[/<device>]");
        }
        MessageType type;
        try {
            type = MessageType.valueOf(levels[2]);
        } catch (IllegalArgumentException e) {
            throw new WireException("\"" + levels[2] + "\" is not a type of Sparkplug message");
        }
        if (type.ofDevice() != (levels.length == 5)) {
            throw new WireException(
                    "The topic of " + type + (type.ofDevice() ? " must end with a device" : " must end with the node"));
        }
        return new SparkplugTopic(levels[1], type, levels[3], type.ofDevice() ? levels[4] : null);
    }

    /** Why this cannot be the ID of a group, node, device or host, or nothing if it can. */
    public static Optional<String> idFault(String id) {
        if (id.contains("/") || id.contains("+") || id.contains("#")) {
            return Optional.of("a Sparkplug ID cannot contain /, + or #");
        }
        return Topics.fault(id);
    }

    /** The payload on this topic, with the QoS that its type has, and not retained. */
    public Message message(Payload payload) {
        return new Message(toString(), payload.toByteArray(), type.qos(), false);
    }

    @Override
    public String toString() {
        return PREFIX + group + "/" + type + "/" + node + (device == null ? "" : "/" + device);
    }
}
