package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Events;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.testkit.TestAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The routes that a live view is made of. */
class LiveIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static Hub hub;
    private static Rest rest;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
        rest = hub.rest();
    }

    @AfterAll
    static void stopsCleanlyWithStreamsOpen() throws IOException {
        try (Hub running = hub;
                Events open = open("/api/live?status=true")) {
            open.next("status");
            running.stop();
            assertThat(running.log()).doesNotContain("Exception");
        }
    }

    private static Events open(String path) throws IOException {
        return new Events(hub, path, hub.token());
    }

    @Test
    void browsesTheTreeAndShowsPayloads() {
        rest.publish("tree/Oven", "{ \"t\": 1 }");
        rest.call("POST", "/api/publish?topic=tree/Oven/raw", "image/png", new byte[] {-1, 0})
                .expect(204);

        assertThat(rest.get("/api/topics/tree?branch=tree")).isEqualTo(Json.parse("""
                {"nodes": [{"name": "Oven", "path": "tree/Oven", "topics": 2, "children": 1, "isTopic": true}],
                 "next": null}"""));
        JsonNode found = rest.get("/api/topics/tree?search=e/oVEN&limit=1");
        assertThat(found.path("total").asInt()).isEqualTo(2);
        assertThat(found.path("next").asText()).isEqualTo("tree/Oven");
        JsonNode text = rest.get("/api/topics/payload?topic=tree/Oven");
        assertThat(text.path("payload").asText()).isEqualTo("{ \"t\": 1 }");
        assertThat(text.path("origin").asText()).isEqualTo("rest");
        JsonNode bytes = rest.get("/api/topics/payload?topic=tree/Oven/raw");
        assertThat(bytes.path("payload").asText()).isEqualTo("/wA=");
        assertThat(bytes.path("encoding").asText()).isEqualTo("base64");
        rest.call("GET", "/api/topics/payload?topic=tree").expect(404);
    }

    @Test
    void streamsInstancesWithTheirValuesConverted() throws IOException {
        try (Events events = open("/api/live?instancesOf=urn:x:Fan&domain=fans")) {
            assertThat(events.next("instances").path("instances")).isEmpty();
            rest.publish("fans/f1", "{\"speed\":\"7\"}");
            rest.call("PUT", "/api/model/main/fans", """
                    {"types": [{"uri": "urn:x:Fan", "properties": [{"uri": "urn:x:speed", "type": "xsd:int"}]}],
                     "instances": [{"uri": "urn:x:f1", "type": "urn:x:Fan", "topic": "fans/f1"}]}
                    """).expect(200);
            assertThat(events.next("instances").findPath("value").intValue()).isEqualTo(7);
            rest.publish("fans/f1", "{\"speed\":8}");
            assertThat(events.next("instances").findPath("value").intValue()).isEqualTo(8);
            rest.call("GET", "/api/live?instancesOf=urn:x:Fan&domain=fans&after=x")
                    .expect(400);
            rest.call("DELETE", "/api/model/main/fans").expect(204);
            assertThat(events.next("instances").path("instances")).isEmpty();
        }
    }

    @Test
    void streamsCurrentValuesThenChangesAndTheStatus() throws IOException {
        rest.publish("live/a", "{\"x\":1,\"y\":\"two\\nlines\"}");
        try (Events events = open("/api/live?topic=live/a&filter=live/new/%23&status=true")) {
            assertThat(events.next("values").path("topics"))
                    .isEqualTo(rest.get("/api/topics?filter=live/a").path("topics"));
            assertThat(events.next("status").at("/host/id"))
                    .isEqualTo(rest.get("/api/status").at("/host/id"));

            rest.publish("live/unwatched", "1");
            rest.publish("live/a", "{\"x\":18446744073709551615}");
            JsonNode fields = events.next("values").at("/topics/0/fields");
            assertThat(fields.fieldNames()).toIterable().containsExactly("x");
            assertThat(fields.at("/x/value").asText()).isEqualTo("18446744073709551615");

            rest.publish("live/new/b", "2");
            assertThat(events.next("values").findValuesAsText("topic")).containsExactly("live/new/b");
        }
    }

    @Test
    void takesTwoHundredTopicsAndNoMore() throws IOException {
        String query = IntStream.range(0, 200)
                .mapToObj(n -> "topic=" + Rest.encode("a/rather/long/path/to/a/machine/in/a/plant/" + n))
                .collect(Collectors.joining("&"));
        try (Events events = open("/api/live?" + query)) {
            assertThat(events.next("values").path("topics")).isEmpty();
        }
        rest.call("GET", "/api/live?topic=more&" + query).expect(400);
        rest.call("GET", "/api/live").expect(400);
    }

    @Test
    void readerThatStallsIsToldHowManyMessagesItSkipped() throws IOException {
        int sent = 200;
        try (Events events = open("/api/live/messages?filter=flood/%23")) {
            for (int n = 0; n < sent; n++) {
                rest.publish("flood/a", "x".repeat(60_000));
            }

            long seen = 0;
            long skipped = 0;
            while (seen + skipped < sent) {
                Events.Event event = events.next();
                seen += event.name().equals("message") ? 1 : 0;
                skipped += event.data().path("count").asLong();
            }
            assertThat(skipped).isPositive().isEqualTo(sent - seen);

            rest.publish("flood/b", "again");
            assertThat(events.next("message").path("payload").asText()).isEqualTo("again");
        }
    }

    @Test
    void streamsAreLimitedAndAVanishedReaderGivesUpItsPlace() throws IOException {
        String path = "/api/live/messages?filter=quiet";
        List<Events> streams = new ArrayList<>();
        try {
            do {
                streams.add(open(path));
            } while (streams.get(streams.size() - 1).status() == 200 && streams.size() <= 16);
            assertThat(streams.get(streams.size() - 1).status()).isEqualTo(503);
        } finally {
            for (Events stream : streams) {
                stream.close();
            }
        }
        await().atMost(PATIENCE).until(() -> {
            try (Events again = open(path)) {
                return again.status() == 200;
            }
        });
    }

    @Test
    void retainsWhatIsPublishedWithRetain() {
        rest.call("POST", "/api/publish?topic=kept/not", "1").expect(204);
        rest.call("POST", "/api/publish?topic=kept/yes&retain=true", "1").expect(204);

        await().until(() -> rest.get("/api/broker").findPath("retainedMessages").asInt() == 1);
    }

    @Test
    void pastedCertificateIsCheckedAndThenServed() throws IOException {
        TestAuthority authority = new TestAuthority();
        TestAuthority.Issued first = authority.issue("first.example");
        TestAuthority.Issued second = authority.issue("second.example");
        assertThat(paste(first.certificate(), second.key()).expect(400).json().at("/errors/0/path"))
                .hasToString("\"key\"");
        paste(hub.home().resolve("config/admin.token").toString(), first.key()).expect(400);
        assertThat(rest.get("/api/settings").at("/Tls/CertFile").textValue()).isNull();

        paste(first.certificate().replace("\n", " "), first.key()).expect(200);
        rest.call("GET", "/api/tls").expect(404);
        rest.call("PATCH", "/api/settings", """
                {"Tls": {"Enabled": true}, "Http": {"TlsHost": "127.0.0.1", "TlsPort": %d},
                 "Broker": {"TlsHost": "127.0.0.1", "TlsPort": %d}}
                """.formatted(Mosquitto.freePort(), Mosquitto.freePort()))
                .expect(200);
        assertThat(rest.get("/api/tls").path("names").toString()).contains("first.example");

        JsonNode installed =
                paste(second.certificate(), second.key()).expect(200).json();
        assertThat(rest.get("/api/tls")).isEqualTo(installed);
        assertThat(installed.path("names").toString()).contains("second.example");
        try (Stream<Path> files = Files.list(hub.home().resolve("config/tls"))) {
            assertThat(files.toList())
                    .singleElement()
                    .satisfies(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .isEqualTo("rw-------"));
        }
    }

    private static Reply paste(String certificate, String key) {
        ObjectNode body =
                ((ObjectNode) Json.parse("{}")).put("certificate", certificate).put("key", key);
        return rest.call("PUT", "/api/tls/certificate", body.toString());
    }

    @Test
    void recordsHaveTheirOwnLogsAndSourcesTheirCounts(@TempDir Path folder) throws Exception {
        String source;
        String destination;
        try (Mosquitto broker = Mosquitto.start(folder)) {
            source = add("sources", broker.port(), "[{\"TopicFilter\": \"outside/#\"}]");
            destination = add("destinations", broker.port(), """
                    {"all": {"TopicFilter": "own/#", "Topic": "outside/[instance.name]"}}""");
            hub.awaitStatus(source, "Running");
            rest.publish("own/log", "{\"name\": \"not+legal\"}");
            await().atMost(PATIENCE)
                    .until(() -> rest.status(source).path("received").asInt() == 1);
        }
        rest.publish("own/log", "1");

        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(logOf(source).findValuesAsText("severity")).contains("info", "error");
            assertThat(logOf(destination).findValuesAsText("severity")).contains("info", "warning", "error");
        });
        assertThat(logOf(source).findValuesAsText("subject")).containsOnly(source);
    }

    private static String add(String kind, int port, String subscriptions) {
        return rest.call("POST", "/api/" + kind, """
                {"name": "own log", "type": "MQTT", "config": {"Host": "127.0.0.1", "Port": %d, "Subscriptions": %s}}
                """.formatted(port, subscriptions))
                .expect(201)
                .json()
                .path("id")
                .asText();
    }

    private static JsonNode logOf(String id) {
        return rest.get("/api/events?subject=" + id);
    }

    @Test
    void countsTraffic() {
        JsonNode before = rest.get("/api/traffic");
        rest.publish("counted", "1");
        rest.call("POST", "/api/publish?topic=%24bad", "1").expect(422);

        JsonNode after = rest.get("/api/traffic");
        for (String count : List.of("/hour/received", "/day/received", "/week/refused")) {
            assertThat(after.at(count).asLong())
                    .as(count)
                    .isEqualTo(before.at(count).asLong() + 1);
        }
        assertThat(after.at("/hour/buckets/59").fieldNames())
                .toIterable()
                .containsExactly("time", "received", "refused", "missed");
    }
}
