package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.testkit.TestAuthority;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in broker with real clients: Paho 3 and 5, and Mosquitto's two commands. */
class BrokerIT {
    private static final String HOST = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int TLS_PORT = Mosquitto.freePort();
    private static final int WEB_SOCKET_PORT = Mosquitto.freePort();

    private static Hub hub;
    private static Rest rest;
    private static Socket silent;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create();
        hub.settings("""
                {"Broker": {"TlsHost": "127.0.0.1", "TlsPort": %d, "WebSocket": true, "WebSocketPort": %d,
                            "Anonymous": {"Publish": ["open/#"], "Subscribe": ["open/#"]}}}
                """.formatted(TLS_PORT, WEB_SOCKET_PORT));
        hub.bridge("""
                {"bridges": {"brg_back": {"name": "back", "type": "MQTT", "enabled": true, "config": {"Broker": "built-in",
                  "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "open/raw/#", "PayloadFormat": "Raw",
                                            "Topic": "open/raw/copy/[topic.3]", "Retain": true}}}}}}
                """).start();
        rest = hub.rest();
        silent = new Socket(InetAddress.getLoopbackAddress(), hub.brokerPort());
    }

    /** The silent connection's time runs while the tests do. */
    @AfterAll
    static void aConnectionThatSaysNothingIsClosed() throws IOException {
        try (Hub running = hub;
                Socket socket = silent) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
            running.awaitLog("It has sent no CONNECT within 10 seconds");
        }
    }

    /** Runs one of Mosquitto's commands on a port, and gives its exit code and what it printed. */
    private static String run(String command, int port, String... arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(command, "-h", HOST, "-p", Integer.toString(port)));
        line.addAll(List.of(arguments));
        Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        return process.waitFor() + ":" + printed;
    }

    private static String publish(String arguments) throws IOException, InterruptedException {
        return run("mosquitto_pub", hub.brokerPort(), arguments.split(" "));
    }

    private static String subscribe(String arguments) throws IOException, InterruptedException {
        return run("mosquitto_sub", hub.brokerPort(), ("-W 60 " + arguments).split(" "));
    }

    private static MqttClient paho(String address, String clientId, MqttConnectOptions options) throws MqttException {
        MqttClient client = new MqttClient(address, clientId, new MemoryPersistence());
        client.connect(options);
        return client;
    }

    @ParameterizedTest
    @ValueSource(strings = {"31", "311", "5"})
    void everyVersionPublishesAtEveryQosIntoHistoryAndToASessionThatIsAway(String version) throws Exception {
        String session = "-V %s -c -i away-%s -q 2 -t open/v%s".formatted(version, version, version);
        assertThat(subscribe(session + " -E")).isEqualTo("0:");
        for (int qos = 0; qos <= 2; qos++) {
            assertThat(publish("-V %s -t open/v%s -q %d -m %d".formatted(version, version, qos, qos)))
                    .isEqualTo("0:");
        }
        rest.publish("open/v" + version, "3");

        assertThat(rest.history("open/v" + version, "value"))
                .extracting(sample -> sample.path("value").asInt())
                .containsExactly(0, 1, 2, 3);
        await().until(() -> rest.get("/api/broker/sessions-away?search=AWAY-" + version + "&limit=1")
                        .at("/sessions/0/waiting")
                        .asInt()
                == 4);
        assertThat(subscribe(session + " -C 4 -F %p,%q").lines().sorted())
                .containsExactlyInAnyOrder("0:0,1", "1,1", "2,2", "3,1");
        rest.call("DELETE", "/api/broker/sessions?clientId=away-" + version).expect(204);
        rest.call("DELETE", "/api/broker/sessions?clientId=away-" + version).expect(404);
    }

    @Test
    void aRetainedRequestKeepsItsProperties() throws Exception {
        publish("-V 5 -q 1 -r -t open/request -m 7 -D publish response-topic open/reply -D publish correlation-data 42"
                + " -D publish user-property line 3 -D publish content-type text/plain");

        assertThat(subscribe("-V 5 -t open/request -C 1 -F %p,%r,%R,%D,%P,%C"))
                .isEqualTo("0:7,1,open/reply,42,line:3,text/plain");
    }

    @Test
    void aDestinationPublishesToTheBuiltInBrokerWithoutALoop() throws Exception {
        hub.awaitStatus("brg_back", "Running");
        try (Subscriber subscriber = new Subscriber(hub.brokerPort(), "open/raw/#");
                Publisher device = new Publisher(hub.brokerPort())) {
            device.publish("open/raw/a", "1");
            subscriber.awaitCount(2);
            device.publish("open/raw/b", "2");

            assertThat(subscriber.awaitCount(4))
                    .extracting(Subscriber.Received::topic)
                    .containsExactly("open/raw/a", "open/raw/copy/a", "open/raw/b", "open/raw/copy/b");
        }
        assertThat(rest.history("open/raw/copy/a", "value")).isEmpty();
        assertThat(subscribe("-t open/raw/copy/a -C 1")).isEqualTo("0:1");
    }

    @Test
    void aClientOfAWorkspaceWritesToItsInboxAndLosesItsConnectionWhenDisabled() throws Exception {
        JsonNode made = rest.call("POST", "/api/clients", """
                {"name": "line 1", "workspace": "plant-a", "publish": ["line1/{clientId}/#"], "subscribe": ["line1/#"]}
                """).expect(201).json();
        String id = made.path("id").asText();
        String signIn = "-V 5 -q 1 -i oven -u %s -P %s"
                .formatted(id, made.path("secret").asText());

        assertThat(publish(signIn + " -t mHv1.0/plant-a/_ingress/oven/line1/oven/temp -m 180"))
                .isEqualTo("0:");
        assertThat(rest.history("mHv1.0/plant-a/line1/oven/temp", "value")).hasSize(1);
        assertThat(publish(signIn + " -t mHv1.0/plant-a/line1/mixer/temp -m 20"))
                .contains("Not authorized");
        assertThat(rest.get("/api/rejects").toString()).contains("line1/mixer/temp");
        assertThat(publish(signIn + "x -t a -m 1")).contains("Bad User Name or Password");

        MqttConnectOptions options = new MqttConnectOptions();
        options.setUserName(id);
        options.setPassword(made.path("secret").asText().toCharArray());
        try (MqttClient client = paho("tcp://" + HOST + ":" + hub.brokerPort(), "scada", options)) {
            JsonNode row = rest.get("/api/broker/clients?search=scada").at("/clients/0");
            assertThat(List.of("apiClient", "workspace", "protocol"))
                    .map(key -> row.path(key).asText())
                    .containsExactly(id, "plant-a", "3.1.1");
            rest.call("PATCH", "/api/clients/" + id, "{\"enabled\": false}").expect(200);
            await().atMost(PATIENCE).until(() -> !client.isConnected());
        }
        assertThat(rest.call("GET", "/metrics").body())
                .contains("tagwell_broker_publishes_refused_total{reason=\"permission\"} 1");
    }

    @Test
    void anAdministratorDisconnectsAClientWhoseWillIsThenStored() throws Exception {
        MqttConnectOptions options = new MqttConnectOptions();
        options.setWill("open/will", "gone".getBytes(UTF_8), 1, false);
        try (MqttClient client = paho("tcp://" + HOST + ":" + hub.brokerPort(), "a/b c", options)) {
            rest.call("POST", "/api/broker/clients/disconnect?clientId=" + Rest.encode("a/b c"))
                    .expect(204);
            await().atMost(PATIENCE)
                    .until(() -> !client.isConnected()
                            && rest.history("open/will", "value").size() == 1);
        }
        hub.awaitLog("'a/b c' has disconnected: an administrator has closed the connection");
    }

    @Test
    void aPortInUseIsRefusedAndNotSaved() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String reply = rest.call(
                            "PATCH", "/api/settings", "{\"Broker\": {\"Port\": %d}}".formatted(taken.getLocalPort()))
                    .expect(400)
                    .body();

            assertThat(reply).contains("cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
        assertThat(rest.get("/api/settings").at("/Broker/Port").asInt()).isEqualTo(hub.brokerPort());
    }

    @Test
    void tlsIsTurnedOnRenewedAndMadeMutualWithoutARestartOrALostPlainClient() throws Exception {
        TestAuthority first = new TestAuthority();
        TestAuthority second = new TestAuthority();
        try (Subscriber plain = new Subscriber(hub.brokerPort(), "open/tls")) {
            overWebSocket("ws", new MqttConnectOptions(), plain);
            assertThat(rest.get("/api/status").at("/broker/verdict").asText()).isEqualTo("Running, not encrypted");
            install(first, "server");
            rest.call("PATCH", "/api/settings", """
                    {"Http": {"TlsHost": "127.0.0.1", "TlsPort": %d},
                     "Tls": {"Enabled": true, "CertFile": "config/server.crt", "KeyFile": "config/server.key"}}
                    """.formatted(Mosquitto.freePort()))
                    .expect(200);
            JsonNode status = rest.get("/api/broker");
            assertThat(status.path("verdict").asText()).isEqualTo("Healthy");
            assertThat(status.findValuesAsText("scheme")).containsExactly("mqtt", "mqtts", "wss");
            assertThat(overTls("")).isEqualTo("0:");
            MqttConnectOptions secure = new MqttConnectOptions();
            secure.setSocketFactory(trusting(first));
            overWebSocket("wss", secure, plain);

            install(second, "server");
            await().atMost(PATIENCE).until(() -> overTls("").equals("0:"));
            install(second, "device");
            rest.call("PATCH", "/api/settings", "{\"Tls\": {\"ClientCaFile\": \"config/ca.crt\"}}")
                    .expect(200);
            assertThat(overTls("")).doesNotStartWith("0:");
            assertThat(overTls("device")).isEqualTo("0:");
            assertThat(plain.awaitCount(5)).hasSize(5);
        }
    }

    private static void install(TestAuthority authority, String name) {
        TestAuthority.Issued issued = authority.issue(HOST);
        hub.write("config/" + name + ".key", issued.key().getBytes(UTF_8));
        hub.write("config/" + name + ".crt", issued.certificate().getBytes(UTF_8));
        hub.write("config/ca.crt", authority.certificate().getBytes(UTF_8));
    }

    /** @param identity the name of the client's certificate, or empty */
    private static String overTls(String identity) throws IOException, InterruptedException {
        Path config = hub.home().resolve("config");
        List<String> arguments = new ArrayList<>(
                List.of("--cafile", config.resolve("ca.crt").toString(), "-t", "open/tls", "-q", "1", "-m", "1"));
        if (!identity.isEmpty()) {
            arguments.addAll(List.of(
                    "--cert",
                    config.resolve(identity + ".crt").toString(),
                    "--key",
                    config.resolve(identity + ".key").toString()));
        }
        return run("mosquitto_pub", TLS_PORT, arguments.toArray(String[]::new));
    }

    private static void overWebSocket(String scheme, MqttConnectOptions options, Subscriber plain) throws Exception {
        byte[] large = "x".repeat(200_000).getBytes(UTF_8);
        int before = plain.received().size();
        CompletableFuture<byte[]> echo = new CompletableFuture<>();
        try (MqttClient client = paho(scheme + "://" + HOST + ":" + WEB_SOCKET_PORT + "/mqtt", scheme, options)) {
            client.subscribe("open/tls", 1, (topic, message) -> echo.complete(message.getPayload()));
            client.publish("open/tls", large, 2, false);
            assertThat(echo).succeedsWithin(PATIENCE).isEqualTo(large);
            client.disconnect();
        }
        plain.awaitCount(before + 1);
    }

    private static SSLSocketFactory trusting(TestAuthority authority) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        store.setCertificateEntry(
                "ca",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(authority.certificate().getBytes(UTF_8))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }
}
