package io.tagwell.mqtt;

import static java.util.Objects.requireNonNullElse;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.io.IOException;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.packet.MqttConnAck;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;

/**
 * What a broker said on accepting a connection. Before MQTT 5 it states no limits, and under 3.1 no session either.
 *
 * @param keepAliveSeconds the broker's, if it overrode ours
 */
public record Welcome(
        boolean sessionPresent,
        int receiveMaximum,
        Qos maximumQos,
        boolean retainAvailable,
        int maximumPacketBytes,
        int keepAliveSeconds) {
    /** The largest packet that MQTT can express. */
    public static final int PROTOCOL_MAX_PACKET_BYTES = 268_435_460;

    private static final int UNSIGNED_SHORT = 0xFFFF;

    static Welcome read(byte[] connack, boolean v5, int keepAliveSeconds) throws IOException {
        boolean present = (connack[0] & 1) != 0;
        if (!v5) {
            return new Welcome(
                    present, UNSIGNED_SHORT, Qos.EXACTLY_ONCE, true, PROTOCOL_MAX_PACKET_BYTES, keepAliveSeconds);
        }
        try {
            MqttProperties said = new MqttConnAck(connack).getProperties();
            return new Welcome(
                    present,
                    // Paho reads this as signed, so the usual 65,535 comes out as -1.
                    Math.max(1, requireNonNullElse(said.getReceiveMaximum(), UNSIGNED_SHORT) & UNSIGNED_SHORT),
                    Qos.of(requireNonNullElse(said.getMaximumQoS(), 2)),
                    requireNonNullElse(said.isRetainAvailable(), true),
                    (int) Math.min(
                            requireNonNullElse(said.getMaximumPacketSize(), Long.MAX_VALUE), PROTOCOL_MAX_PACKET_BYTES),
                    requireNonNullElse(said.getServerKeepAlive(), keepAliveSeconds));
        } catch (MqttException e) {
            throw new IOException("its CONNACK is malformed", e);
        }
    }

    /** The message as this broker takes it: at no more than its QoS, and retained only if it retains. */
    public Message fit(Message message) {
        Qos qos = message.qos().level() > maximumQos.level() ? maximumQos : message.qos();
        return new Message(message.topic(), message.payload(), qos, message.retained() && retainAvailable);
    }
}
