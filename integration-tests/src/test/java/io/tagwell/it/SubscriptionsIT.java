package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Reply;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A juice plant's model, through the hub, to Mosquitto. */
class SubscriptionsIT {
    private static final String MODEL = """
            {"types": [
              {"uri": "urn:juice:Mode", "kind": "enum", "keyType": "xsd:int", "members": [{"key": 2, "name": "Rinsing"}]},
              {"uri": "urn:juice:Press", "properties": [
                {"uri": "urn:juice:hall", "type": "xsd:string"},
                {"uri": "urn:juice:mode", "type": "urn:juice:Mode"},
                {"uri": "urn:juice:yield", "type": "xsd:double"}]}],
             "patterns": [{"topic": "presses/{id}", "type": "urn:juice:Press", "uri": "urn:juice:{id}"}]}
            """;
    private static final String BRIDGE = """
            {"bridges": {"out": {"name": "out", "type": "MQTT", "enabled": true, "config": {
              "Host": "127.0.0.1", "Port": %d, "CleanSession": true, "KeepAlive": "00:00:15", "Subscriptions": {
                "presses": {"Branch": "main", "Domain": "juice", "Mode": "Type", "TypeUri": "urn:juice:Press",
                  "EnumValues": "Name", "Topic": "%s/[instance.hall]/[instance.@name]", "Retain": true},
                "shape": {"Branch": "main", "Domain": "juice", "Mode": "TypeDescription", "TypeUri": "urn:juice:Press",
                  "Topic": "model/[type.name]", "Qos": "AtLeastOnce", "Retain": true}}}}}}
            """;

    @RegisterExtension
    final Hub hub = new Hub();

    @TempDir
    Path folder;

    @Test
    void rowsAreHeldFollowTheirTopicAndCanBeSentAgain() throws Exception {
        try (Mosquitto cloud = Mosquitto.start(folder);
                Subscriber rows = new Subscriber(cloud.port(), "+/+/+");
                Subscriber shapes = new Subscriber(cloud.port(), "model/+")) {
            hub.write("config/model/main/juice.json", MODEL.getBytes(UTF_8))
                    .bridge(BRIDGE.formatted(cloud.port(), "old"))
                    .start();
            hub.rest().publish("presses/P1", "{\"time\": \"2026-03-01T06:00:00Z\", \"mode\": 2, \"yield\": \"61.5\"}");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> hub.rest().status("out").path("heldRows").asInt() == 1);
            hub.rest().publish("presses/P1", "{\"time\": \"2026-03-01T06:00:01Z\", \"hall\": \"east\"}");
            JsonNode first = Json.parse(rows.awaitCount(2).get(0).text());
            assertThat(first.path("mode").asText()).isEqualTo("Rinsing");
            assertThat(first.path("yield").doubleValue()).isEqualTo(61.5);
            assertThat(first.path("hall").isNull()).isTrue();

            previewsADraft(cloud.port());
            backfills(rows);
            resends(shapes);

            hub.kill();
            hub.bridge(BRIDGE.formatted(cloud.port(), "new")).start();
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(retained(cloud, rows)).containsExactly("new/east/P1"));
        }
    }

    /** What a late subscriber gets, once the row has reached its new topic. */
    private static List<String> retained(Mosquitto cloud, Subscriber rows) throws Exception {
        assertThat(rows.received()).extracting(Subscriber.Received::topic).contains("new/east/P1");
        try (Subscriber late = new Subscriber(cloud.port(), "+/+/+");
                Publisher marker = new Publisher(cloud.port())) {
            marker.publishAll("end/of/list", List.of("1"));
            await().until(() -> late.texts().contains("1"));
            return late.received().stream()
                    .filter(Subscriber.Received::retained)
                    .map(Subscriber.Received::topic)
                    .toList();
        }
    }

    private void previewsADraft(int port) {
        String draft =
                Json.parse(BRIDGE.formatted(port, "draft")).at("/bridges/out").toString();
        JsonNode row = hub.rest()
                .call("POST", "/api/destinations/preview", draft)
                .expect(200)
                .json()
                .at("/subscriptions/0/rows/0");
        assertThat(row.at("/addresses/Topic").asText()).isEqualTo("draft/east/P1");
        assertThat(row.at("/payload/yield").doubleValue()).isEqualTo(61.5);
    }

    private void backfills(Subscriber rows) {
        String from = ", \"from\": \"2026-03-01T00:00:00Z\"";
        post("backfill", "shape", from).expect(400);
        post("backfill", "none", from).expect(404);
        post("backfill", "presses", ", \"from\": \"yesterday\"").expect(400);
        post("backfill", "presses", from + ", \"to\": \"2026-02-01T00:00:00Z\"").expect(400);
        String job = "/api/instances/out/backfills/"
                + post("backfill", "presses", from)
                        .expect(202)
                        .json()
                        .path("jobId")
                        .asText();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> hub.rest().get(job).path("status").asText().equals("Completed"));
        assertThat(hub.rest().get(job).path("progress").asDouble()).isEqualTo(1);
        assertThat(hub.rest()
                        .call("POST", job + "/cancel")
                        .expect(200)
                        .json()
                        .path("rowsEnqueued")
                        .asInt())
                .isEqualTo(2);
        assertThat(rows.awaitCount(4))
                .extracting(Subscriber.Received::retained)
                .containsExactly(true, true, false, false);
    }

    private void resends(Subscriber shapes) {
        int before = shapes.awaitCount(1).size();
        post("resend-description", "presses", "").expect(400);
        post("resend-description", "none", "").expect(404);
        post("resend-description", "shape", "").expect(204);
        assertThat(Json.parse(shapes.awaitCount(before + 1).get(before).text()).path("schema"))
                .hasSize(3);
        hub.rest().call("PUT", "/api/destinations/out", "{\"enabled\": false}").expect(200);
        post("resend-description", "shape", "").expect(409);
    }

    private Reply post(String action, String subscription, String more) {
        String body = "{\"subscriptionName\": \"" + subscription + "\"" + more + "}";
        return hub.rest().call("POST", "/api/instances/out/subscriptions/" + action, body);
    }
}
