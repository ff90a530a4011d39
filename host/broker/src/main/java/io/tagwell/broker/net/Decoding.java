package io.tagwell.broker.net;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectPayload;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttIdentifierRejectedException;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnacceptableProtocolVersionException;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.records.Envelope;
import java.util.ArrayList;
import java.util.List;

/** Turns what Netty's decoder gives into packets, and applies the rules of the standard that it does not. */
final class Decoding {
    private static final long LONGEST_EXPIRY = 0xFFFF_FFFFL;
    private static final ClientPacket PING = new ClientPacket.Ping();

    /** A packet that breaks a rule. */
    static final class Violation extends Exception {
        private static final long serialVersionUID = 1;

        private final Reason reason;

        Violation(Reason reason, String message) {
            super(message, null, false, false);
            this.reason = reason;
        }

        Violation(String message) {
            this(Reason.PROTOCOL_ERROR, message);
        }
    }

    private Decoding() {}

    static Protocol protocolOf(MqttConnectVariableHeader header) {
        return switch (header.version()) {
            case 3 -> Protocol.V3_1;
            case 4 -> Protocol.V3_1_1;
            default -> Protocol.V5;
        };
    }

    static ClientPacket packetOf(MqttMessage message, Protocol protocol) {
        if (message.decoderResult().isFailure()) {
            return invalid(message.decoderResult().cause());
        }
        try {
            return switch (message.fixedHeader().messageType()) {
                case PUBLISH -> publish((MqttPublishMessage) message, protocol);
                case PUBACK -> ack(Step.PUBACK, message);
                case PUBREC -> ack(Step.PUBREC, message);
                case PUBREL -> ack(Step.PUBREL, message);
                case PUBCOMP -> ack(Step.PUBCOMP, message);
                case CONNECT -> connect((MqttConnectMessage) message);
                case SUBSCRIBE -> subscribe((MqttSubscribeMessage) message, protocol);
                case UNSUBSCRIBE -> unsubscribe((MqttUnsubscribeMessage) message);
                case PINGREQ -> PING;
                case DISCONNECT -> disconnect(message, protocol);
                default ->
                    throw new Violation(
                            "It has sent " + message.fixedHeader().messageType() + ", which a client may not");
            };
        } catch (Violation e) {
            return new ClientPacket.Invalid(e.reason, String.valueOf(e.getMessage()));
        }
    }

    private static ClientPacket invalid(Throwable cause) {
        if (cause instanceof MqttUnacceptableProtocolVersionException) {
            return new ClientPacket.Invalid(
                    Reason.UNSUPPORTED_PROTOCOL_VERSION, "It speaks none of MQTT 3.1, 3.1.1 and 5");
        }
        if (cause instanceof MqttIdentifierRejectedException) {
            return new ClientPacket.Invalid(Reason.CLIENT_IDENTIFIER_NOT_VALID, "Its client ID is not valid");
        }
        String detail = String.valueOf(cause.getMessage()).replaceAll("\\p{Cntrl}", "?");
        return new ClientPacket.Invalid(
                cause instanceof TooLongFrameException ? Reason.PACKET_TOO_LARGE : Reason.MALFORMED_PACKET,
                "A packet is malformed: " + detail.substring(0, Math.min(detail.length(), 200)));
    }

    private static ClientPacket publish(MqttPublishMessage packet, Protocol protocol) throws Violation {
        MqttFixedHeader fixed = packet.fixedHeader();
        MqttPublishVariableHeader header = packet.variableHeader();
        Message message = new Message(
                header.topicName(),
                ByteBufUtil.getBytes(packet.payload()),
                Qos.of(fixed.qosLevel().value()),
                fixed.isRetain());
        if (protocol != Protocol.V5 || header.properties().isEmpty()) {
            return new ClientPacket.Publish(message, Envelope.NONE, header.packetId(), ClientPacket.ABSENT);
        }
        PropertySet properties = PropertySet.of(header.properties(), PropertySet.OF_PUBLISH);
        int others = text(message.topic()) + (message.qos() == Qos.AT_MOST_ONCE ? 0 : 2) + message.payload().length;
        checkLength(fixed, others + properties.wireBytes());
        return new ClientPacket.Publish(message, properties.envelope(), header.packetId(), (int)
                properties.number(MqttProperties.TOPIC_ALIAS, ClientPacket.ABSENT));
    }

    private static ClientPacket ack(Step step, MqttMessage packet) throws Violation {
        boolean failure = false;
        if (packet.variableHeader() instanceof MqttPubReplyMessageVariableHeader reply) {
            PropertySet.check(reply.properties(), PropertySet.OF_ACK);
            failure = reply.reasonCode() < 0;
        }
        return new ClientPacket.Ack(step, ((MqttMessageIdVariableHeader) packet.variableHeader()).messageId(), failure);
    }

    private static ClientPacket connect(MqttConnectMessage packet) throws Violation {
        MqttConnectVariableHeader header = packet.variableHeader();
        MqttConnectPayload payload = packet.payload();
        Protocol protocol = protocolOf(header);
        boolean v5 = protocol == Protocol.V5;
        if (header.willQos() > 2 || (!header.isWillFlag() && (header.willQos() > 0 || header.isWillRetain()))) {
            throw new Violation(Reason.MALFORMED_PACKET, "The will's flags are not valid");
        }
        if (!v5 && header.hasPassword() && !header.hasUserName()) {
            throw new Violation(Reason.MALFORMED_PACKET, "It has a password and no user name");
        }
        PropertySet properties = PropertySet.of(header.properties(), PropertySet.OF_CONNECT);
        int bytes = text(header.name())
                + 4
                + properties.wireBytes()
                + text(payload.clientIdentifier())
                + (header.hasUserName() ? text(payload.userName()) : 0)
                + (header.hasPassword() ? 2 + payload.passwordInBytes().length : 0);
        ClientPacket.LastWill will = null;
        if (header.isWillFlag()) {
            if (payload.willTopic() == null) {
                throw new Violation(Reason.TOPIC_NAME_INVALID, "The will's topic is too long");
            }
            PropertySet ofWill = PropertySet.of(payload.willProperties(), PropertySet.OF_WILL);
            Message message = new Message(
                    payload.willTopic(), payload.willMessageInBytes(), Qos.of(header.willQos()), header.isWillRetain());
            will = new ClientPacket.LastWill(
                    message, ofWill.envelope(), ofWill.number(MqttProperties.WILL_DELAY_INTERVAL, 0));
            bytes += ofWill.wireBytes() + text(message.topic()) + 2 + message.payload().length;
        }
        if (v5) {
            checkLength(packet.fixedHeader(), bytes);
        }
        long expiry = v5
                ? properties.number(MqttProperties.SESSION_EXPIRY_INTERVAL, 0)
                : header.isCleanSession() ? 0 : LONGEST_EXPIRY;
        return new ClientPacket.Connect(
                protocol,
                payload.clientIdentifier(),
                header.isCleanSession(),
                header.keepAliveTimeSeconds(),
                expiry,
                wishes(properties),
                payload.userName(),
                payload.passwordInBytes(),
                will);
    }

    private static ClientPacket.Wishes wishes(PropertySet properties) throws Violation {
        if (properties.has(MqttProperties.AUTHENTICATION_METHOD)
                || properties.has(MqttProperties.AUTHENTICATION_DATA)) {
            throw new Violation(Reason.BAD_AUTHENTICATION_METHOD, "Only a user name and password will do");
        }
        ClientPacket.Wishes usual = ClientPacket.Wishes.DEFAULT;
        ClientPacket.Wishes wishes = new ClientPacket.Wishes(
                (int) properties.number(MqttProperties.RECEIVE_MAXIMUM, usual.receiveMaximum()),
                properties.number(MqttProperties.MAXIMUM_PACKET_SIZE, usual.maxPacketBytes()),
                (int) properties.number(MqttProperties.TOPIC_ALIAS_MAXIMUM, usual.topicAliasMaximum()),
                properties.number(MqttProperties.REQUEST_PROBLEM_INFORMATION, 0) == 1);
        if (wishes.receiveMaximum() == 0 || wishes.maxPacketBytes() == 0) {
            throw new Violation("Receive Maximum and Maximum Packet Size cannot be 0");
        }
        return wishes;
    }

    private static ClientPacket subscribe(MqttSubscribeMessage packet, Protocol protocol) throws Violation {
        PropertySet properties =
                PropertySet.of(packet.idAndPropertiesVariableHeader().properties(), PropertySet.OF_SUBSCRIBE);
        List<ClientPacket.Request> requests = new ArrayList<>();
        int bytes = 2 + properties.wireBytes();
        for (MqttTopicSubscription each : packet.payload().topicSubscriptions()) {
            MqttSubscriptionOption option = each.option();
            int retainHandling = option.retainHandling().value();
            if (protocol != Protocol.V5
                    && (option.isNoLocal() || option.isRetainAsPublished() || retainHandling != 0)) {
                throw new Violation(Reason.MALFORMED_PACKET, "A SUBSCRIBE has reserved bits set");
            }
            requests.add(new ClientPacket.Request(
                    each.topicFilter(),
                    option.qos().value(),
                    option.isNoLocal(),
                    option.isRetainAsPublished(),
                    retainHandling));
            bytes += text(each.topicFilter()) + 1;
        }
        long identifier = properties.number(MqttProperties.SUBSCRIPTION_IDENTIFIER, ClientPacket.ABSENT);
        if (requests.isEmpty() || identifier == 0) {
            throw new Violation("A SUBSCRIBE needs a filter, and its identifier cannot be 0");
        }
        if (protocol == Protocol.V5) {
            checkLength(packet.fixedHeader(), bytes);
        }
        return new ClientPacket.Subscribe(packet.variableHeader().messageId(), requests, (int) Math.max(0, identifier));
    }

    private static ClientPacket unsubscribe(MqttUnsubscribeMessage packet) throws Violation {
        PropertySet.check(packet.idAndPropertiesVariableHeader().properties(), PropertySet.OF_UNSUBSCRIBE);
        if (packet.payload().topics().isEmpty()) {
            throw new Violation("An UNSUBSCRIBE needs a filter");
        }
        return new ClientPacket.Unsubscribe(
                packet.variableHeader().messageId(), packet.payload().topics());
    }

    private static ClientPacket disconnect(MqttMessage packet, Protocol protocol) throws Violation {
        int length = packet.fixedHeader().remainingLength();
        if (length == 0) {
            return new ClientPacket.Disconnect(false, ClientPacket.ABSENT);
        }
        if (protocol != Protocol.V5
                || !(packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header)) {
            throw new Violation(Reason.MALFORMED_PACKET, "A DISCONNECT has a body");
        }
        PropertySet properties = PropertySet.of(header.properties(), PropertySet.OF_DISCONNECT);
        if (length > 1) {
            checkLength(packet.fixedHeader(), 1 + properties.wireBytes());
        }
        return new ClientPacket.Disconnect(
                header.reasonCode() != 0,
                properties.number(MqttProperties.SESSION_EXPIRY_INTERVAL, ClientPacket.ABSENT));
    }

    /** Netty keeps only the last of a repeated property, which shows as bytes that nothing accounts for. */
    private static void checkLength(MqttFixedHeader fixed, int accountedFor) throws Violation {
        if (fixed.remainingLength() != accountedFor) {
            throw new Violation("A " + fixed.messageType() + " has a property twice");
        }
    }

    private static int text(String text) {
        return 2 + ByteBufUtil.utf8Bytes(text);
    }
}
