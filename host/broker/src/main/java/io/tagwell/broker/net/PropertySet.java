package io.tagwell.broker.net;

import static io.netty.handler.codec.mqtt.MqttProperties.AUTHENTICATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.AUTHENTICATION_METHOD;
import static io.netty.handler.codec.mqtt.MqttProperties.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.MAXIMUM_PACKET_SIZE;
import static io.netty.handler.codec.mqtt.MqttProperties.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.REASON_STRING;
import static io.netty.handler.codec.mqtt.MqttProperties.RECEIVE_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.REQUEST_PROBLEM_INFORMATION;
import static io.netty.handler.codec.mqtt.MqttProperties.REQUEST_RESPONSE_INFORMATION;
import static io.netty.handler.codec.mqtt.MqttProperties.RESPONSE_TOPIC;
import static io.netty.handler.codec.mqtt.MqttProperties.SERVER_REFERENCE;
import static io.netty.handler.codec.mqtt.MqttProperties.SESSION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.SUBSCRIPTION_IDENTIFIER;
import static io.netty.handler.codec.mqtt.MqttProperties.TOPIC_ALIAS;
import static io.netty.handler.codec.mqtt.MqttProperties.TOPIC_ALIAS_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.USER_PROPERTY;
import static io.netty.handler.codec.mqtt.MqttProperties.WILL_DELAY_INTERVAL;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.Sizes;
import io.tagwell.engine.records.Envelope;
import java.util.stream.IntStream;

/**
 * The MQTT 5 properties of one packet, each of which may be in it.
 *
 * @param wireBytes what they take in a packet, each once, with their length
 */
record PropertySet(MqttProperties all, int wireBytes) {
    /** Those that subscribers get unchanged. Each set has a bit for each identifier. */
    private static final long FORWARDED =
            setOf(PAYLOAD_FORMAT_INDICATOR, CONTENT_TYPE, RESPONSE_TOPIC, CORRELATION_DATA, USER_PROPERTY);

    private static final long FLAGS =
            setOf(PAYLOAD_FORMAT_INDICATOR, REQUEST_PROBLEM_INFORMATION, REQUEST_RESPONSE_INFORMATION);
    private static final long TWO_BYTES = setOf(RECEIVE_MAXIMUM, TOPIC_ALIAS_MAXIMUM, TOPIC_ALIAS);

    static final long OF_PUBLISH = FORWARDED | setOf(PUBLICATION_EXPIRY_INTERVAL, TOPIC_ALIAS);
    static final long OF_WILL = FORWARDED | setOf(PUBLICATION_EXPIRY_INTERVAL, WILL_DELAY_INTERVAL);
    static final long OF_CONNECT = setOf(
            SESSION_EXPIRY_INTERVAL,
            RECEIVE_MAXIMUM,
            MAXIMUM_PACKET_SIZE,
            TOPIC_ALIAS_MAXIMUM,
            REQUEST_PROBLEM_INFORMATION,
            REQUEST_RESPONSE_INFORMATION,
            USER_PROPERTY,
            AUTHENTICATION_METHOD,
            AUTHENTICATION_DATA);
    static final long OF_ACK = setOf(REASON_STRING, USER_PROPERTY);
    static final long OF_SUBSCRIBE = setOf(SUBSCRIPTION_IDENTIFIER, USER_PROPERTY);
    static final long OF_UNSUBSCRIBE = setOf(USER_PROPERTY);
    static final long OF_DISCONNECT = setOf(SESSION_EXPIRY_INTERVAL, REASON_STRING, USER_PROPERTY, SERVER_REFERENCE);

    private static long setOf(int... identifiers) {
        return IntStream.of(identifiers)
                .mapToLong(identifier -> 1L << identifier)
                .sum();
    }

    private static boolean isIn(long set, int identifier) {
        return (set & 1L << identifier) != 0;
    }

    static void check(MqttProperties properties, long allowed) throws Decoding.Violation {
        if (properties.isEmpty()) {
            return;
        }
        for (MqttProperties.MqttProperty<?> property : properties.listAll()) {
            int id = property.propertyId();
            if (!isIn(allowed, id)) {
                throw new Decoding.Violation(
                        Reason.MALFORMED_PACKET, "A packet has property " + id + ", which does not belong in it");
            }
            if (isIn(FLAGS, id) && property.value() instanceof Integer flag && flag > 1) {
                throw new Decoding.Violation("Property " + id + " must be 0 or 1");
            }
            if (id == RESPONSE_TOPIC && Topics.fault((String) property.value()).isPresent()) {
                throw new Decoding.Violation("The Response Topic is not a topic");
            }
        }
        if (properties.getProperties(SUBSCRIPTION_IDENTIFIER).size() > 1) {
            throw new Decoding.Violation("A SUBSCRIBE has two identifiers");
        }
    }

    static PropertySet of(MqttProperties properties, long allowed) throws Decoding.Violation {
        check(properties, allowed);
        return new PropertySet(properties, Sizes.prefixed(encode(properties, allowed).length));
    }

    boolean has(int identifier) {
        return all.getProperty(identifier) != null;
    }

    long number(int identifier, long absent) {
        MqttProperties.MqttProperty<?> property = all.getProperty(identifier);
        return property == null ? absent : Integer.toUnsignedLong((Integer) property.value());
    }

    Envelope envelope() {
        return new Envelope(encode(all, FORWARDED), number(PUBLICATION_EXPIRY_INTERVAL, Envelope.NEVER), 0);
    }

    private static byte[] encode(MqttProperties properties, long wanted) {
        ByteBuf out = Unpooled.buffer(64);
        for (MqttProperties.MqttProperty<?> property : properties.listAll()) {
            if (isIn(wanted, property.propertyId())) {
                write(property, out);
            }
        }
        return ByteBufUtil.getBytes(out);
    }

    private static void write(MqttProperties.MqttProperty<?> property, ByteBuf out) {
        int id = property.propertyId();
        if (property instanceof MqttProperties.UserProperties pairs) {
            for (MqttProperties.StringPair pair : pairs.value()) {
                Encoding.text(Encoding.text(out.writeByte(id), pair.key), pair.value);
            }
        } else if (property.value() instanceof String text) {
            Encoding.text(out.writeByte(id), text);
        } else if (property.value() instanceof byte[] bytes) {
            out.writeByte(id).writeShort(bytes.length).writeBytes(bytes);
        } else if (isIn(FLAGS, id)) {
            out.writeByte(id).writeByte((Integer) property.value());
        } else if (isIn(TWO_BYTES, id)) {
            out.writeByte(id).writeShort((Integer) property.value());
        } else if (id == SUBSCRIPTION_IDENTIFIER) {
            Encoding.varint(out.writeByte(id), (Integer) property.value());
        } else {
            out.writeByte(id).writeInt((Integer) property.value());
        }
    }
}
