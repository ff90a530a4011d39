package io.tagwell.broker.packet;

import io.tagwell.engine.records.Envelope;
import java.util.List;

/** What the broker sends. A text is a reason string, which is left out when it is empty. */
public sealed interface ServerPacket {
    /** @param assignedClientId empty if the client chose its own */
    record Welcome(
            boolean sessionPresent,
            String assignedClientId,
            long sessionExpirySeconds,
            int receiveMaximum,
            int maxPacketBytes,
            int topicAliasMaximum)
            implements ServerPacket {}

    /** A CONNACK that refuses. */
    record TurnAway(Reason reason, String text) implements ServerPacket {}

    /**
     * A PUBLISH. Its arrays are shared by all who get the message.
     *
     * @param topic in UTF-8; empty if the alias stands for it
     * @param alias 0 for none
     * @param expirySeconds what is left, or {@link Envelope#NEVER}
     */
    record Deliver(
            byte[] topic,
            byte[] payload,
            byte[] properties,
            int qos,
            boolean retain,
            boolean duplicate,
            int packetId,
            int alias,
            long expirySeconds,
            int[] identifiers)
            implements ServerPacket {

        /** The length of all its MQTT 5 properties. */
        public int propertyBytes() {
            int bytes = properties.length + (alias > 0 ? 3 : 0) + (expirySeconds == Envelope.NEVER ? 0 : 5);
            for (int identifier : identifiers) {
                bytes += 1 + Sizes.varint(identifier);
            }
            return bytes;
        }

        public int remainingLength(Protocol protocol) {
            int bytes = 2 + topic.length + (qos > 0 ? 2 : 0) + payload.length;
            return protocol == Protocol.V5 ? bytes + Sizes.prefixed(propertyBytes()) : bytes;
        }
    }

    record Answer(Step step, int packetId, Reason reason, String text) implements ServerPacket {}

    record SubAck(int packetId, List<Reason> reasons) implements ServerPacket {}

    record UnsubAck(int packetId, List<Reason> reasons) implements ServerPacket {}

    record Pong() implements ServerPacket {}

    /** A DISCONNECT, which only MQTT 5 lets a server send. */
    record Goodbye(Reason reason, String text) implements ServerPacket {}
}
