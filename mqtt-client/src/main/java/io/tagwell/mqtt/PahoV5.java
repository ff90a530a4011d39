package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.util.concurrent.ScheduledExecutorService;
import org.eclipse.paho.mqttv5.client.IMqttToken;
import org.eclipse.paho.mqttv5.client.MqttActionListener;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.client.MqttPingSender;
import org.eclipse.paho.mqttv5.client.internal.ClientComms;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;

/** MQTT 5. */
final class PahoV5 implements Paho {
    private static final long NEVER_EXPIRES = 0xFFFF_FFFFL;

    /** Acknowledgments wait for a sync, so the rate is at most this many messages a sync. */
    private static final int RECEIVE_MAXIMUM = 4096;

    private final MqttAsyncClient client;

    PahoV5(String clientId, ScheduledExecutorService threads) throws MqttException {
        client = new MqttAsyncClient(PahoSocket.URI, clientId, new MemoryPersistence(), new NoPings(), threads);
    }

    /** States no Maximum Packet Size: the broker would then drop larger messages, and nobody would know. */
    @Override
    public void connect(ConnectOptions options, PahoSocket socket, Completion completion) throws MqttException {
        MqttConnectionOptions paho = new MqttConnectionOptions();
        paho.setSocketFactory(socket.factory());
        paho.setCleanStart(options.cleanSession());
        if (!options.cleanSession()) {
            paho.setSessionExpiryInterval(NEVER_EXPIRES);
        }
        paho.setKeepAliveInterval(options.keepAliveSeconds());
        paho.setReceiveMaximum(RECEIVE_MAXIMUM);
        if (options.username() != null) {
            paho.setUserName(options.username());
        }
        if (options.password() != null) {
            paho.setPassword(options.password().getBytes(UTF_8));
        }
        Message will = options.will();
        if (will != null) {
            paho.setWill(will.topic(), content(will));
        }
        client.connect(paho, null, listener(completion));
    }

    @Override
    public void publish(Message message, int expirySeconds, Completion completion) throws MqttException {
        MqttMessage content = content(message);
        if (expirySeconds != NO_EXPIRY) {
            content.getProperties().setMessageExpiryInterval((long) expirySeconds);
        }
        client.publish(message.topic(), content, null, listener(completion));
    }

    @Override
    public void subscribe(String filter, Qos qos, Completion completion) throws MqttException {
        MqttSubscription[] one = {new MqttSubscription(filter, qos.level())};
        client.subscribe(one, null, listener(completion), new MqttProperties());
    }

    @Override
    public void unsubscribe(String filter, Completion completion) throws MqttException {
        client.unsubscribe(new String[] {filter}, null, listener(completion), new MqttProperties());
    }

    private static MqttMessage content(Message message) {
        return new MqttMessage(message.payload(), message.qos().level(), message.retained(), new MqttProperties());
    }

    private static MqttActionListener listener(Completion completion) {
        return new MqttActionListener() {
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
