package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** From one Mosquitto, through the hub, to another. */
class SpineIT {
    private static final Instant T0 = Instant.parse("2026-03-01T08:00:00Z");
    private static final int SENSORS = 8;

    @RegisterExtension
    final Hub hub = new Hub();

    @TempDir
    Path folder;

    private Mosquitto plant;
    private Mosquitto cloud;

    @BeforeEach
    void startBrokers() throws Exception {
        plant = Mosquitto.start(folder);
        cloud = Mosquitto.start(folder);
    }

    @AfterEach
    void stopBrokers() {
        plant.close();
        cloud.close();
    }

    private static String source(int port, String filter) {
        return """
                "sources": {"in": {"name": "in", "type": "MQTT", "enabled": true, "config": {
                  "Host": "127.0.0.1", "Port": %d, "ReconnectPeriod": "1s", "Subscriptions": [{"TopicFilter": "%s"}]}}}
                """.formatted(port, filter);
    }

    private static String destination(String id, int port, String subscription) {
        return """
                "%s": {"name": "out", "type": "MQTT", "enabled": true, "config": {"Host": "127.0.0.1", "Port": %d,
                  "KeepAlive": "1s", "ConnectTimeout": "1s", "Subscriptions": {"all": {"Mode": "Topic", %s}}}}
                """.formatted(id, port, subscription);
    }

    private void start(String source, String... destinations) {
        hub.bridge("{" + source + ", \"bridges\": {" + String.join(",", destinations) + "}}")
                .start();
        hub.awaitStatus("in", "Running");
    }

    private static List<String> readings(int count) {
        Random random = new Random(count);
        return IntStream.range(0, count)
                .mapToObj(row -> IntStream.range(0, SENSORS)
                        .mapToObj(sensor -> "\"s" + sensor + "\":" + random.nextInt(1_000_000) / 1000.0)
                        .collect(Collectors.joining(",", "{\"timestamp\":\"" + T0.plusSeconds(row) + "\",", "}")))
                .toList();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(90))
                .until(condition);
    }

    @Test
    void nothingIsLostToKillsOrToAReplacedPlugin() throws Exception {
        List<String> rows = readings(5000);
        start(
                source(plant.port(), "plant/#"),
                destination("out", cloud.port(), "\"TopicFilter\": \"plant/#\", \"Topic\": \"site/[topic.path]\""));
        try (Subscriber far = new Subscriber(cloud.port(), "site/plant/pump");
                Publisher device = new Publisher(plant.port())) {
            for (int part = 0; part < 5; part++) {
                // Published while the hub is down, so that each fault meets it in the middle of a backlog.
                device.publishAll("plant/pump", rows.subList(part * 1000, (part + 1) * 1000));
                if (!hub.isRunning()) {
                    hub.launch();
                }
                far.awaitCount(part * 1000 + 1);
                if (part == 3) {
                    hub.deploy("mqtt.jar", PluginJars.shipped("mqtt", "9.0.0"));
                    eventually(() -> hub.isHealthy()
                            && hub.rest().get("/api/bundles").toString().contains("9.0.0"));
                } else if (part < 3) {
                    hub.kill();
                }
            }
            String last = "\"" + T0.plusSeconds(rows.size() - 1) + "\"";
            eventually(() -> far.texts().stream().anyMatch(text -> text.contains(last)));

            List<JsonNode> firstDeliveries = List.copyOf(far.texts().stream()
                    .map(Json::parse)
                    .collect(Collectors.toMap(
                            row -> row.get("anchor"), row -> row, (first, repeat) -> first, LinkedHashMap::new))
                    .values());
            List<JsonNode> sent = rows.stream().map(Json::parse).toList();
            assertThat(column(firstDeliveries, "anchor")).isEqualTo(column(sent, "timestamp"));
            for (int sensor = 0; sensor < SENSORS; sensor++) {
                List<JsonNode> history = hub.rest().history("plant/pump", "s" + sensor);
                assertThat(column(history, "time")).isEqualTo(column(sent, "timestamp"));
                assertThat(column(history, "value")).isEqualTo(column(sent, "s" + sensor));
                assertThat(column(firstDeliveries, "s" + sensor)).isEqualTo(column(sent, "s" + sensor));
            }
        }
    }

    private static List<JsonNode> column(List<JsonNode> rows, String key) {
        return rows.stream().map(row -> row.get(key)).toList();
    }

    @Test
    void aLinkThatSwallowsTrafficLosesNothingAndDelaysNoOther() throws Exception {
        List<String> rows = readings(300);
        String raw = "\"TopicFilter\": \"plant/#\", \"PayloadFormat\": \"Raw\", ";
        try (TcpProxy link = new TcpProxy(cloud.port());
                Subscriber behindLink = new Subscriber(cloud.port(), "far");
                Subscriber direct = new Subscriber(cloud.port(), "near");
                Publisher device = new Publisher(plant.port())) {
            start(
                    source(plant.port(), "plant/#"),
                    destination("far", link.port(), raw + "\"Topic\": \"far\", \"Qos\": \"AtMostOnce\""),
                    destination("near", cloud.port(), raw + "\"Topic\": \"near\""));
            hub.awaitStatus("far", "Running");
            link.swallow();
            device.publishAll("plant/pump", rows);

            direct.awaitCount(rows.size());
            assertThat(hub.awaitStatus("far", "ConnectionFault").path("backlog").asInt())
                    .isEqualTo(rows.size());
            link.restore();
            behindLink.awaitCount(rows.size());
            assertThat(behindLink.texts()).isEqualTo(rows).isEqualTo(direct.texts());
        }
    }

    @Test
    void aForgetfulBrokerIsSubscribedAgainAndARetainedValueIsOneSample() throws Exception {
        try (TcpProxy link = new TcpProxy(plant.port())) {
            start(source(link.port(), "plant/#"));
            for (int reconnect = 1; reconnect <= 3; reconnect++) {
                link.down();
                plant.restartEmpty();
                try (Publisher device = new Publisher(plant.port())) {
                    device.publish("plant/level", "17".getBytes(UTF_8), 1, true);
                    device.publish("plant/restarts", Integer.toString(reconnect).getBytes(UTF_8), 1, true);
                }
                link.restore();
                int expected = reconnect;
                eventually(() -> hub.rest().history("plant/restarts", "value").size() == expected);
            }
        }
        assertThat(hub.rest().history("plant/level", "value")).hasSize(1);
    }

    @Test
    void aLoopThroughOneBrokerIsRefusedWithTheReason() throws Exception {
        start(
                source(plant.port(), "site/#"),
                destination("out", plant.port(), "\"TopicFilter\": \"site/#\", \"Topic\": \"[topic.path]\""));

        assertThat(hub.awaitStatus("out", "ConfigurationError").path("error").asText())
                .containsIgnoringCase("loop");
        try (Publisher device = new Publisher(plant.port())) {
            device.publish("site/a", "1");
        }
        eventually(() -> hub.rest().status("out").path("backlog").asInt() == 1);
        assertThat(hub.rest().history("site/a", "value")).hasSize(1);
    }
}
