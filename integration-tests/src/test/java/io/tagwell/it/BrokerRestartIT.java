package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The built-in broker across SIGKILL, a start that fails, and a time when it is turned off. */
class BrokerRestartIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int MESSAGES = 3000;

    @RegisterExtension
    final Hub hub = new Hub();

    /** A Paho client with a saved session, which keeps its own half of it in memory. */
    private final class Saved implements MqttCallback, AutoCloseable {
        final List<Integer> got = Collections.synchronizedList(new ArrayList<>());
        final MqttAsyncClient client;

        Saved(String clientId) throws MqttException {
            client = new MqttAsyncClient("tcp://127.0.0.1:" + hub.brokerPort(), clientId, new MemoryPersistence());
            client.setCallback(this);
            connect();
        }

        /** Tells whether the session was present. */
        boolean connect() throws MqttException {
            MqttConnectOptions options = new MqttConnectOptions();
            options.setCleanSession(false);
            options.setMaxInflight(2 * MESSAGES);
            options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
            var token = client.connect(options);
            token.waitForCompletion(PATIENCE.toMillis());
            return token.getSessionPresent();
        }

        Saved subscribe() throws MqttException {
            client.subscribe("plant/n", 2).waitForCompletion(PATIENCE.toMillis());
            return this;
        }

        void publish(int from, int to) throws MqttException {
            for (int n = from; n < to; n++) {
                client.publish("plant/n", Integer.toString(n).getBytes(UTF_8), 2, false);
            }
        }

        @Override
        public void messageArrived(String topic, MqttMessage message) {
            got.add(Integer.valueOf(new String(message.getPayload(), UTF_8)));
        }

        @Override
        public void connectionLost(Throwable cause) {}

        @Override
        public void deliveryComplete(IMqttDeliveryToken token) {}

        @Override
        public void close() throws MqttException {
            if (client.isConnected()) {
                client.disconnectForcibly(0, 100);
            }
            client.close(true);
        }
    }

    private void settings(boolean enabled) {
        hub.settings("""
                {"Broker": {"Enabled": %b, "RetainLatest": ["latest/#"], "Anonymous": {"Publish": ["#"], "Subscribe": ["#"]}}}
                """.formatted(enabled));
    }

    @Test
    void qos2ComesOnceAndSessionsAndRetainedMessagesAreThere() throws Exception {
        settings(true);
        hub.start();
        try (Saved away = new Saved("away").subscribe();
                Saved live = new Saved("live").subscribe();
                Saved device = new Saved("device")) {
            away.client.disconnect().waitForCompletion();
            try (Publisher retaining = new Publisher(hub.brokerPort())) {
                retaining.publish("latest/kept", "kept".getBytes(UTF_8), 1, true);
            }
            device.publish(0, MESSAGES / 2);
            await().pollInterval(Duration.ofMillis(1)).atMost(PATIENCE).until(() -> !live.got.isEmpty());
            device.publish(MESSAGES / 2, MESSAGES);
            hub.kill();

            try (ServerSocket taken = new ServerSocket(hub.brokerPort(), 1, InetAddress.getLoopbackAddress())) {
                assertThat(hub.launch().awaitExit()).isOne();
                assertThat(hub.log())
                        .contains("The broker cannot listen on 127.0.0.1:" + taken.getLocalPort()
                                + " (Broker:Port): Address already in use")
                        .doesNotContainPattern("\\sat \\S+\\(");
            }
            settings(false);
            hub.start().rest().publish("latest/rest", "while off");
            assertThat(hub.rest().get("/api/broker").path("verdict").asText()).isEqualTo("Off");
            hub.rest()
                    .call("PATCH", "/api/settings", "{\"Broker\": {\"Enabled\": true}}")
                    .expect(200);

            for (Saved each : List.of(live, device, away)) {
                assertThat(each.connect()).isTrue();
            }
            await().atMost(PATIENCE).until(() -> device.client.getPendingDeliveryTokens().length == 0);
            device.publish(MESSAGES, MESSAGES + 1);
            await().atMost(PATIENCE).until(() -> live.got.contains(MESSAGES) && away.got.contains(MESSAGES));
            List<Integer> all = IntStream.rangeClosed(0, MESSAGES).boxed().toList();
            assertThat(hub.rest().history("plant/n", "value"))
                    .extracting(sample -> sample.path("value").asInt())
                    .isEqualTo(all);
            assertThat(away.got).isEqualTo(all);
            assertThat(live.got).isEqualTo(all);
        }
        try (Subscriber late = new Subscriber(hub.brokerPort(), "latest/#")) {
            assertThat(late.awaitCount(2)).extracting(Subscriber.Received::text).containsExactly("kept", "while off");
        }
    }
}
