package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.nio.ByteBuffer;
import java.util.concurrent.ScheduledExecutorService;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.MqttPingSender;
import org.eclipse.paho.client.mqttv3.MqttToken;
import org.eclipse.paho.client.mqttv3.internal.ClientComms;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttPublish;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttSubscribe;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttUnsubscribe;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttWireMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/**
 * MQTT 3.1 and 3.1.1. This client of Paho's drops the connection rather than write a character from U+FDD0 up, such as
 * an emoji or a full-width bracket, so its packets are given their topics ready encoded.
 */
final class PahoV3 implements Paho {
    private final Client client;

    PahoV3(String clientId, ScheduledExecutorService threads) throws MqttException {
        client = new Client(clientId, threads);
    }

    /** Whether Paho can write this in a CONNECT, the one packet that it lets nobody else make. */
    static boolean canConnectWith(String text) {
        return text.codePoints().allMatch(c -> c < 0xFDD0);
    }

    @Override
    public void connect(ConnectOptions options, PahoSocket socket, Completion completion) throws MqttException {
        MqttConnectOptions paho = new MqttConnectOptions();
        paho.setSocketFactory(socket.factory());
        paho.setMqttVersion(
                options.version() == Version.V3_1
                        ? MqttConnectOptions.MQTT_VERSION_3_1
                        : MqttConnectOptions.MQTT_VERSION_3_1_1);
        paho.setCleanSession(options.cleanSession());
        paho.setKeepAliveInterval(options.keepAliveSeconds());
        // Paho frees a QoS 0 message's place only after it has reported it sent.
        paho.setMaxInflight(2 * SendWindow.MAX_OPEN);
        if (options.username() != null) {
            paho.setUserName(options.username());
        }
        if (options.password() != null) {
            paho.setPassword(options.password().toCharArray());
        }
        Message will = options.will();
        if (will != null) {
            paho.setWill(will.topic(), will.payload(), will.qos().level(), will.retained());
        }
        client.connect(paho, null, listener(completion));
    }

    @Override
    public void publish(Message message, int expirySeconds, Completion completion) throws MqttException {
        MqttMessage content = new MqttMessage(message.payload());
        content.setQos(message.qos().level());
        content.setRetained(message.retained());
        MqttPublish packet = new MqttPublish(message.topic(), content) {
            @Override
            protected byte[] getVariableHeader() {
                return message.qos() == Qos.AT_MOST_ONCE
                        ? encode(message.topic(), 0).array()
                        : encode(message.topic(), 2).putShort((short) msgId).array();
            }
        };
        client.send(packet, new MqttDeliveryToken(client.getClientId()), completion);
    }

    @Override
    public void subscribe(String filter, Qos qos, Completion completion) throws MqttException {
        MqttSubscribe packet = new MqttSubscribe(new String[] {filter}, new int[] {qos.level()}) {
            @Override
            public byte[] getPayload() {
                return encode(filter, 1).put((byte) qos.level()).array();
            }
        };
        client.send(packet, new MqttToken(client.getClientId()), completion);
    }

    @Override
    public void unsubscribe(String filter, Completion completion) throws MqttException {
        MqttUnsubscribe packet = new MqttUnsubscribe(new String[] {filter}) {
            @Override
            public byte[] getPayload() {
                return encode(filter, 0).array();
            }
        };
        client.send(packet, new MqttToken(client.getClientId()), completion);
    }

    private static ByteBuffer encode(String text, int roomAfter) {
        byte[] bytes = text.getBytes(UTF_8);
        return ByteBuffer.allocate(2 + bytes.length + roomAfter)
                .putShort((short) bytes.length)
                .put(bytes);
    }

    private static IMqttActionListener listener(Completion completion) {
        return new IMqttActionListener() {
            @Override
            public void onSuccess(IMqttToken token) {
                completion.done(token.getMessageId());
            }

            @Override
            public void onFailure(IMqttToken token, Throwable cause) {
                completion.failed(cause);
            }
        };
    }

    private static final class Client extends MqttAsyncClient {
        Client(String clientId, ScheduledExecutorService threads) throws MqttException {
            super(PahoSocket.URI, clientId, new MemoryPersistence(), new NoPings(), threads);
        }

        void send(MqttWireMessage packet, MqttToken token, Completion completion) throws MqttException {
            token.setActionCallback(listener(completion));
            comms.sendNoWait(packet, token);
        }
    }

    /** The {@link Outbox} pings. Paho would take a reader that is held up for a dead broker. */
    private static final class NoPings implements MqttPingSender {
        @Override
        public void init(ClientComms comms) {}

        @Override
        public void start() {}

        @Override
        public void stop() {}

        @Override
        public void schedule(long delayMillis) {}
    }
}
