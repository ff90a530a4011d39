package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.Topics;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits what a broker sends into packets, and takes the messages out before Paho sees them. Paho would allocate
 * whatever a header claims, die of legal topics and properties, and acknowledge QoS 2 before the message is stored.
 */
final class PacketReader {
    private static final int MAX_CONTROL_BYTES = 1 << 20;
    private static final int KEPT_OF_SKIPPED_BYTES = 4096;

    private final DataInputStream in;
    private final boolean v5;
    private final int maxPacketBytes;
    private final Receiver receiver;
    private final Outbox outbox;
    private int lengthBytes;

    /** A packet other than PUBLISH, without its fixed header. */
    record Control(int type, byte[] body) {}

    PacketReader(InputStream in, boolean v5, int maxPacketBytes, Receiver receiver, Outbox outbox) {
        this.in = new DataInputStream(in);
        this.v5 = v5;
        this.maxPacketBytes = maxPacketBytes;
        this.receiver = receiver;
        this.outbox = outbox;
    }

    /** The first packet, which must be the CONNACK. */
    byte[] connack() throws IOException {
        if (in.readUnsignedByte() != Packets.CONNACK << 4) {
            throw new ProtocolException("it does not answer in MQTT: check Protocol, Port and UseTls");
        }
        return controlBody(readLength());
    }

    /** Hands messages to the receiver until a packet of another kind comes. */
    Control next() throws IOException, InterruptedException {
        while (true) {
            int first = in.readUnsignedByte();
            int length = readLength();
            if (first >> 4 != Packets.PUBLISH) {
                return new Control(first >> 4, controlBody(length));
            }
            readMessage(first, length);
        }
    }

    private byte[] controlBody(int length) throws IOException {
        require(length <= MAX_CONTROL_BYTES);
        return read(length);
    }

    private void readMessage(int flags, int length) throws IOException, InterruptedException {
        int level = (flags >> 1) & 3;
        int topicBytes = in.readUnsignedShort();
        int left = length - 2 - topicBytes - (level > 0 ? 2 : 0);
        require(level < 3 && left >= 0);
        byte[] encodedTopic = read(topicBytes);
        int id = level > 0 ? in.readUnsignedShort() : 0;
        if (v5) {
            int propertyBytes = readLength();
            left -= lengthBytes + propertyBytes;
            require(left >= 0);
            in.skipNBytes(propertyBytes);
        }
        String topic = new String(encodedTopic, UTF_8);
        String fault = fault(topic, encodedTopic, Packets.size(length), left);
        byte[] payload = read(fault == null ? left : Math.min(left, KEPT_OF_SKIPPED_BYTES));
        Message message = new Message(topic, payload, Qos.of(level), (flags & 1) != 0);
        Runnable acknowledge =
                level == 0 ? () -> {} : () -> outbox.add(Packets.ack(level == 1 ? Packets.PUBACK : Packets.PUBREC, id));
        if (fault == null) {
            receiver.message(message, acknowledge);
        } else {
            in.skipNBytes(left - payload.length);
            receiver.skipped(message, left, fault, acknowledge);
        }
    }

    private @Nullable String fault(String topic, byte[] encodedTopic, long packetBytes, int payloadBytes) {
        if (payloadBytes > Message.MAX_PAYLOAD_BYTES) {
            return "its payload of " + payloadBytes + " bytes is over the limit of 16 MiB a message";
        }
        if (packetBytes > maxPacketBytes) {
            return "its packet of " + packetBytes + " bytes is over MaxPacketBytes, " + maxPacketBytes;
        }
        if (topic.indexOf(0xFFFD) >= 0 && !Arrays.equals(topic.getBytes(UTF_8), encodedTopic)) {
            return "its topic is not UTF-8";
        }
        return Topics.fault(topic)
                .map(fault -> "its topic is not legal: " + fault)
                .orElse(null);
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private int readLength() throws IOException {
        int length = 0;
        int digit;
        lengthBytes = 0;
        do {
            require(lengthBytes < 4);
            digit = in.readUnsignedByte();
            length |= (digit & 0x7F) << (7 * lengthBytes++);
        } while (digit > 0x7F);
        return length;
    }

    private static void require(boolean wellFormed) throws ProtocolException {
        if (!wellFormed) {
            throw new ProtocolException("it sent a malformed packet");
        }
    }
}
