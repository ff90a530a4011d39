package io.tagwell.broker.packet;

import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.records.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a client sends. Where an older version has no such field, it holds MQTT 5's default. */
public sealed interface ClientPacket {
    /** For a number that the packet does not give. */
    int ABSENT = -1;

    /** @param sessionExpirySeconds as long as possible for an older client that asks for a saved session */
    record Connect(
            Protocol protocol,
            String clientId,
            boolean cleanStart,
            int keepAliveSeconds,
            long sessionExpirySeconds,
            Wishes wishes,
            @Nullable String userName,
            byte @Nullable [] password,
            @Nullable LastWill will)
            implements ClientPacket {}

    /**
     * What a client can take.
     *
     * @param problemInformation whether it has asked for reason strings: some clients fail on one in an acknowledgment
     */
    record Wishes(int receiveMaximum, long maxPacketBytes, int topicAliasMaximum, boolean problemInformation) {
        public static final Wishes DEFAULT = new Wishes(65_535, Long.MAX_VALUE, 0, false);
    }

    record LastWill(Message message, Envelope envelope, long delaySeconds) {}

    record Publish(Message message, Envelope envelope, int packetId, int alias) implements ClientPacket {}

    record Ack(Step step, int packetId, boolean failure) implements ClientPacket {}

    /** @param identifier 0 for none */
    record Subscribe(int packetId, List<Request> requests, int identifier) implements ClientPacket {}

    /** @param retainHandling 0 sends retained messages, 1 only to a new subscription, 2 never */
    record Request(String filter, int qos, boolean noLocal, boolean retainAsPublished, int retainHandling) {}

    record Unsubscribe(int packetId, List<String> filters) implements ClientPacket {}

    record Ping() implements ClientPacket {}

    record Disconnect(boolean withWill, long sessionExpirySeconds) implements ClientPacket {}

    /** Bytes that break the protocol, or that there is no room for. Nothing follows them. */
    record Invalid(Reason reason, String cause) implements ClientPacket {}

    /** A PUBLISH past the limit, of which only the start was read. Nothing follows it. */
    record Oversized(String topic, byte[] start, long packetBytes) implements ClientPacket {}
}
