package io.tagwell.broker.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.records.Envelope;
import java.util.List;

/**
 * Writes packets one after another into a connection's buffer. Netty's encoder takes a buffer for each, and would encode a
 * message's topic and properties again for every subscriber.
 */
final class Encoding {
    private static final int CONNACK = 0x20;
    private static final int PUBLISH = 0x30;
    private static final int SUBACK = 0x90;
    private static final int UNSUBACK = 0xB0;
    private static final int PINGRESP = 0xD0;
    private static final int DISCONNECT = 0xE0;

    /** The first bytes of PUBACK, PUBREC, PUBREL and PUBCOMP. */
    private static final int[] STEPS = {0x40, 0x50, 0x62, 0x70};

    private Encoding() {}

    /** Writes all of a PUBLISH but its payload. */
    static void header(ServerPacket.Deliver packet, Protocol protocol, ByteBuf out) {
        out.writeByte(PUBLISH | (packet.duplicate() ? 8 : 0) | packet.qos() << 1 | (packet.retain() ? 1 : 0));
        varint(out, packet.remainingLength(protocol))
                .writeShort(packet.topic().length)
                .writeBytes(packet.topic());
        if (packet.qos() > 0) {
            out.writeShort(packet.packetId());
        }
        if (protocol != Protocol.V5) {
            return;
        }
        varint(out, packet.propertyBytes()).writeBytes(packet.properties());
        if (packet.alias() > 0) {
            out.writeByte(MqttProperties.TOPIC_ALIAS).writeShort(packet.alias());
        }
        if (packet.expirySeconds() != Envelope.NEVER) {
            out.writeByte(MqttProperties.PUBLICATION_EXPIRY_INTERVAL).writeInt((int) packet.expirySeconds());
        }
        for (int identifier : packet.identifiers()) {
            varint(out.writeByte(MqttProperties.SUBSCRIPTION_IDENTIFIER), identifier);
        }
    }

    /** Writes any other packet, or nothing if this version of the protocol has no such thing. */
    static void control(ServerPacket packet, Protocol protocol, ByteBuf out) {
        boolean v5 = protocol == Protocol.V5;
        if (packet instanceof ServerPacket.Answer answer) {
            int first = STEPS[answer.step().ordinal()];
            if (v5 && answer.reason() != Reason.SUCCESS) {
                frame(
                        first,
                        explained(Unpooled.buffer().writeShort(answer.packetId()), answer.reason(), answer.text()),
                        out);
            } else {
                out.writeInt(first << 24 | 2 << 16 | answer.packetId());
            }
        } else if (packet instanceof ServerPacket.Welcome welcome) {
            ByteBuf body = Unpooled.buffer()
                    .writeBoolean(welcome.sessionPresent() && protocol != Protocol.V3_1)
                    .writeByte(0);
            frame(CONNACK, v5 ? prefixed(properties(welcome), body) : body, out);
        } else if (packet instanceof ServerPacket.TurnAway refusal) {
            int oldCode = oldConnectCode(refusal.reason());
            if (v5) {
                frame(CONNACK, explained(Unpooled.buffer().writeByte(0), refusal.reason(), refusal.text()), out);
            } else if (oldCode > 0) {
                frame(CONNACK, Unpooled.buffer().writeShort(oldCode), out);
            }
        } else if (packet instanceof ServerPacket.SubAck ack) {
            frame(SUBACK, reasons(ack.packetId(), ack.reasons(), v5), out);
        } else if (packet instanceof ServerPacket.UnsubAck ack) {
            frame(UNSUBACK, reasons(ack.packetId(), v5 ? ack.reasons() : List.of(), v5), out);
        } else if (packet instanceof ServerPacket.Pong) {
            out.writeByte(PINGRESP).writeByte(0);
        } else if (packet instanceof ServerPacket.Goodbye goodbye && v5) {
            frame(DISCONNECT, explained(Unpooled.buffer(), goodbye.reason(), goodbye.text()), out);
        }
    }

    /** 0 where an older client is only disconnected. */
    private static int oldConnectCode(Reason reason) {
        return switch (reason) {
            case UNSUPPORTED_PROTOCOL_VERSION -> 1;
            case CLIENT_IDENTIFIER_NOT_VALID -> 2;
            case SERVER_UNAVAILABLE, SERVER_BUSY, QUOTA_EXCEEDED, CONNECTION_RATE_EXCEEDED -> 3;
            case BAD_USER_NAME_OR_PASSWORD -> 4;
            case NOT_AUTHORIZED -> 5;
            default -> 0;
        };
    }

    private static ByteBuf properties(ServerPacket.Welcome welcome) {
        ByteBuf out = Unpooled.buffer();
        out.writeByte(MqttProperties.SESSION_EXPIRY_INTERVAL).writeInt((int) welcome.sessionExpirySeconds());
        out.writeByte(MqttProperties.RECEIVE_MAXIMUM).writeShort(welcome.receiveMaximum());
        out.writeByte(MqttProperties.MAXIMUM_PACKET_SIZE).writeInt(welcome.maxPacketBytes());
        out.writeByte(MqttProperties.TOPIC_ALIAS_MAXIMUM).writeShort(welcome.topicAliasMaximum());
        if (!welcome.assignedClientId().isEmpty()) {
            text(out.writeByte(MqttProperties.ASSIGNED_CLIENT_IDENTIFIER), welcome.assignedClientId());
        }
        return out;
    }

    private static ByteBuf reasons(int packetId, List<Reason> reasons, boolean v5) {
        ByteBuf body = Unpooled.buffer().writeShort(packetId);
        if (v5) {
            body.writeByte(0);
        }
        reasons.forEach(
                reason -> body.writeByte(v5 || !reason.isFailure() ? reason.code() : Reason.UNSPECIFIED_ERROR.code()));
        return body;
    }

    private static ByteBuf explained(ByteBuf body, Reason reason, String text) {
        ByteBuf properties = Unpooled.buffer();
        if (!text.isEmpty()) {
            // A reason may quote the client's own bytes, and strict clients hang up on a control character.
            text(properties.writeByte(MqttProperties.REASON_STRING), text.replaceAll("[\\p{Cc}\\p{Cn}\\p{Cs}]", "?"));
        }
        return prefixed(properties, body.writeByte(reason.code()));
    }

    private static void frame(int first, ByteBuf body, ByteBuf out) {
        prefixed(body, out.writeByte(first));
    }

    private static ByteBuf prefixed(ByteBuf content, ByteBuf out) {
        return varint(out, content.readableBytes()).writeBytes(content);
    }

    static ByteBuf text(ByteBuf out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return out.writeShort(bytes.length).writeBytes(bytes);
    }

    static ByteBuf varint(ByteBuf out, int value) {
        int left = value;
        for (; left > 0x7F; left >>>= 7) {
            out.writeByte((left & 0x7F) | 0x80);
        }
        return out.writeByte(left);
    }
}
