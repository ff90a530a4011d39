package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.time.Clock;

/**
 * A stored message as subscribers get it. One is shared by all who follow the tail.
 *
 * @param encodedTopic in UTF-8
 * @param qos the most that a subscriber gets
 * @param retainedQos the same for a later subscriber, where the mirror raises nothing
 * @param publisher the client ID of the device that sent it, or empty
 */
record Publication(
        long sequence,
        String topic,
        byte[] encodedTopic,
        byte[] payload,
        Envelope envelope,
        int qos,
        int retainedQos,
        boolean retain,
        String publisher,
        long arrivalMillis) {

    /** A command that has waited longer than this is a backlog, even for a client that is connected. */
    private static final long COMMAND_LIFE_MILLIS = 5000;

    /** About what the heap spends on one, besides its bytes. */
    private static final int OVERHEAD_BYTES = 160;

    static Publication of(long sequence, StoredMessage stored, HubSettings.Broker settings) {
        Message message = stored.message();
        Origin origin = stored.origin();
        return new Publication(
                sequence,
                message.topic(),
                message.topic().getBytes(UTF_8),
                message.payload(),
                stored.envelope(),
                qosOf(stored, settings.liveMirrorQos()),
                qosOf(stored, origin.kind() == Origin.Kind.DEVICE ? 0 : settings.liveMirrorQos()),
                asksToBeRetained(stored),
                origin.kind() == Origin.Kind.DEVICE ? origin.id() : "",
                stored.arrivalMicros() / 1000);
    }

    /** The mirror's QoS is a floor for what devices send, and the QoS of what comes from REST and sources. */
    private static int qosOf(StoredMessage stored, int mirror) {
        int own = stored.message().qos().level();
        if (stored.topic().startsWith(SparkplugTopics.PREFIX)) {
            return own;
        }
        return switch (stored.origin().kind()) {
            case DEVICE -> Math.max(own, mirror);
            case REST, SOURCE -> mirror;
            case PLUGIN, BROKER -> own;
        };
    }

    /** A source's flag says only that its broker has sent the message again. */
    private static boolean asksToBeRetained(StoredMessage stored) {
        return stored.message().retained()
                && stored.origin().kind() != Origin.Kind.SOURCE
                && !SparkplugTopics.isCommand(stored.topic());
    }

    static boolean isRetained(StoredMessage stored, HubSettings.Broker settings) {
        for (TopicFilter filter : settings.retainLatest()) {
            if (filter.matches(stored.topic())) {
                return !SparkplugTopics.isCommand(stored.topic())
                        && stored.origin().kind() != Origin.Kind.BROKER;
            }
        }
        return asksToBeRetained(stored);
    }

    Publication withPayload(byte[] same) {
        return new Publication(
                sequence, topic, encodedTopic, same, envelope, qos, retainedQos, retain, publisher, arrivalMillis);
    }

    int heapBytes() {
        return OVERHEAD_BYTES + 2 * encodedTopic.length + payload.length + envelope.properties().length;
    }

    boolean isCommand() {
        return SparkplugTopics.isCommand(topic);
    }

    boolean hasExpired(Clock clock) {
        if (isCommand() && Math.abs(clock.millis() - arrivalMillis) > COMMAND_LIFE_MILLIS) {
            return true;
        }
        return envelope.expirySeconds() != Envelope.NEVER
                && clock.millis() - arrivalMillis > Math.max(1, envelope.expirySeconds()) * 1000;
    }

    long secondsLeft(Clock clock) {
        long given = envelope.expirySeconds();
        return given == Envelope.NEVER
                ? given
                : Math.max(0, given - Math.max(0, clock.millis() - arrivalMillis) / 1000);
    }

    byte[] encode() {
        BinaryWriter out = Changes.writer().varint(sequence).text(topic).bytes(payload);
        envelope.write(out);
        return out.u8(retainedQos).text(publisher).varint(arrivalMillis).toBytes();
    }

    static Publication decode(byte[] retained) {
        BinaryReader in = Changes.reader(retained);
        long sequence = in.varint();
        String topic = in.text();
        byte[] payload = in.bytes();
        Envelope envelope = Envelope.read(in);
        int qos = in.u8();
        return new Publication(
                sequence, topic, topic.getBytes(UTF_8), payload, envelope, qos, qos, true, in.text(), in.varint());
    }
}
