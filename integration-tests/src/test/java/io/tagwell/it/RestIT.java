package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes, on one hub. Each test keeps to topics and records of its own. */
class RestIT {
    private static final int MAX_PAYLOAD = 16 << 20;
    private static Hub hub;
    private static Rest rest;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws Exception {
        hub = Hub.create()
                .deploy("file.jar", FileRows.plugin("1.0.0"))
                .environment("JAVA_OPTS", "-Xmx384m")
                .start();
        rest = hub.rest();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    private static String problem(Reply reply, int status) {
        reply.expect(status);
        assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(reply.json().path("status").asInt()).isEqualTo(status);
        return reply.json().path("detail").asText();
    }

    private static List<String> all(JsonNode list, String key) {
        return list.valueStream().map(each -> each.path(key).asText()).toList();
    }

    private static String create(JsonNode destination) {
        return rest.call("POST", "/api/destinations", destination.toString())
                .expect(201)
                .json()
                .path("id")
                .asText();
    }

    @Test
    void everyDescribedRouteNeedsTheTokenUnlessItIsOpen() {
        JsonNode paths = rest.get("/api/openapi.json").path("paths");
        assertThat(paths.has("/api/destinations/{id}/dead-letters/replay")).isTrue();
        paths.forEachEntry((path, verbs) -> verbs.forEachEntry((verb, operation) -> {
            if (!operation.has("security")) {
                var request = rest.anonymous(path.replaceAll("\\{[^}]*}", "x"))
                        .method(verb.toUpperCase(Locale.ROOT), BodyPublishers.noBody());
                problem(rest.send(request), 401);
                Reply wrong = rest.send(request.header("Authorization", "Bearer wrong"));
                assertThat(problem(wrong, 401)).contains("not valid");
                assertThat(wrong.headers().firstValue("WWW-Authenticate")).hasValue("Bearer");
            }
        }));
        problem(rest.send(rest.anonymous("/api/unknown")), 401);
        assertThat(rest.send(rest.anonymous("/api/health")).expect(200).body()).isEqualTo("{\"status\":\"up\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | /api/unknown                          | 404 | no such route
            PUT    | /api/status                           | 405 | Not Allowed
            GET    | /api/status?verbose=true              | 400 | verbose is unknown
            GET    | /api/history                          | 400 | topic is required
            GET    | /api/history?topic=none               | 404 | no topic none
            GET    | /api/history?topic=a&topic=b          | 400 | more than once
            GET    | /api/history?topic=a&limit=0          | 400 | limit
            GET    | /api/history?topic=a&limit=1000001    | 400 | 1,000,000
            GET    | /api/history?topic=a&limit=           | 400 | limit
            GET    | /api/history?topic=a&all=yes          | 400 | all must be
            GET    | /api/history?topic=a&from=2024-01-01  | 400 | RFC 3339
            GET    | /api/history?topic=%FF                | 400 | UTF-8
            GET    | /api/topics?filter=a/%23/b            | 400 | topic filter
            GET    | /api/events?kind=odd                  | 400 | audit
            POST   | /api/publish                          | 400 | topic is required
            POST   | /api/publish?topic=a/%2B              | 400 | wildcards
            POST   | /api/sources                          | 400 | JSON object
            GET    | /api/sources/none                     | 404 | none
            DELETE | /api/destinations/none                | 404 | none
            GET    | /api/instances/none/dead-letters      | 404 | no destination none
            DELETE | /api/destinations/none/orphans/a%2Fb  | 404 | named a/b
            DELETE | /api/decoders/none                    | 404 | none
            POST   | /api/bundles/none/stop                | 404 | none
            """)
    void badRequestsGetAProblemThatNamesTheCause(String verb, String path, int status, String cause) {
        assertThat(problem(rest.call(verb, path), status)).contains(cause);
    }

    @Test
    void whatJettyRefusesIsAProblemToo() throws IOException {
        problem(rest.call("GET", "/api/status?x=" + "y".repeat(70_000)), 414);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), hub.httpPort())) {
            socket.getOutputStream().write("GET /api/health HTTP/1.1\r\nno colon\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 400")
                    .contains("application/problem+json");
        }
    }

    @Test
    void theBodyIsThePayloadWhateverItsType() {
        List<String> types =
                List.of("application/x-www-form-urlencoded", "multipart/form-data", "text/plain;charset=utf-16", ";;");
        types.forEach(type -> rest.call("POST", "/api/publish?topic=types", type, "topic=ä+%20".getBytes(UTF_8))
                .expect(204));
        rest.call("POST", "/api/publish?topic=types", "image/png", new byte[] {-1, -2, -3})
                .expect(204);
        assertThat(all(rest.get("/api/history?topic=types").path("samples"), "value"))
                .containsExactly("topic=ä+%20", "topic=ä+%20", "topic=ä+%20", "topic=ä+%20", "//79");
    }

    @Test
    void aJsonBodyHasAtMost4MiB() {
        String full = "[]" + " ".repeat((4 << 20) - 2);
        assertThat(problem(rest.call("POST", "/api/destinations", full), 400)).contains("JSON object");
        assertThat(problem(rest.call("POST", "/api/destinations", full + " "), 413))
                .contains("4 MiB");
    }

    @Test
    void refusalsAreInTheRejectFeed() throws IOException {
        assertThat(problem(
                        rest.call("POST", "/api/publish?topic=deep", "{\"a\":".repeat(70) + 1 + "}".repeat(70)), 422))
                .contains("64");
        byte[] big = new byte[MAX_PAYLOAD + 1];
        Arrays.fill(big, (byte) -1);
        var chunked = rest.request("/api/publish?topic=chunked")
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(big)));
        assertThat(problem(rest.send(chunked), 413)).contains("16 MiB");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), hub.httpPort())) {
            String head = "POST /api/publish?topic=declared HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer "
                    + hub.token() + "\r\nContent-Length: 5000000000\r\n\r\n";
            socket.getOutputStream().write((head + "x".repeat(65_536)).getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }

        JsonNode first = rest.get("/api/rejects?limit=2");
        assertThat(all(first.path("rejects"), "topic")).containsExactly("declared", "chunked");
        assertThat(all(first.path("rejects"), "encoding")).containsExactly("text", "base64");
        assertThat(first.at("/rejects/0/payloadBytes").asLong()).isEqualTo(5_000_000_000L);
        assertThat(rest.get("/api/rejects?before=" + first.path("next"))
                        .at("/rejects/0/payload")
                        .asText())
                .startsWith("{\"a\":{");
    }

    @Test
    void manyLargeMessagesAtOnceFitInASmallHeap() throws Exception {
        byte[] large = new byte[4 << 20];
        Arrays.fill(large, (byte) 'x');
        Callable<Integer> publish = () -> rest.call("POST", "/api/publish?topic=large", "text/plain", large)
                .status();
        ExecutorService senders = Executors.newCachedThreadPool();
        try {
            for (Future<Integer> status : senders.invokeAll(Collections.nCopies(100, publish))) {
                assertThat(status.get()).isIn(204, 503);
            }
        } finally {
            senders.shutdown();
        }
        assertThat(publish.call()).isEqualTo(204);
    }

    @Test
    void belowTheDiskReserveTheHubSaysToTryAgain() {
        rest.call("PATCH", "/api/settings", "{\"Disk\":{\"ReserveBytes\":1000000000000000}}")
                .expect(200);
        try {
            Reply refused = rest.call("POST", "/api/publish?topic=full", "1");
            problem(refused, 503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            problem(rest.call("GET", "/api/health"), 503);
            assertThat(rest.get("/api/status").at("/host/obstacle").isTextual()).isTrue();
        } finally {
            rest.call("PUT", "/api/settings", "{\"Disk\":{\"ReserveBytes\":null}}")
                    .expect(200);
        }
        await().until(hub::isHealthy);
        assertThat(rest.history("full", "value")).isEmpty();
    }

    @Test
    void topicsComeInPages() {
        List.of("c", "a", "b").forEach(name -> rest.publish("paged/" + name + "/t", "1"));
        rest.publish("paged/empty/t", "");
        JsonNode first = rest.get("/api/topics?filter=paged/+/t&limit=2");
        assertThat(all(first.path("topics"), "topic")).containsExactly("paged/a/t", "paged/b/t");
        JsonNode last = rest.get("/api/topics?filter=paged/%2B/t&limit=1&after="
                + first.path("next").asText());
        assertThat(all(last.path("topics"), "topic")).containsExactly("paged/c/t");
        assertThat(last.path("next").isNull()).isTrue();
    }

    @Test
    void historyPagesKeepTheVersionsOfATimeTogether() throws Exception {
        int value = 0;
        for (int second : new int[] {0, 0, 0, 1, 2, 2}) {
            rest.publish("versions", "{\"ts\":\"2024-05-01T10:00:0" + second + "Z\",\"value\":" + ++value + "}");
        }
        String route = "/api/history?topic=versions";
        List<List<String>> pages = new ArrayList<>();
        for (String from = "2024-05-01T12:00:00+02:00"; from != null; ) {
            JsonNode page = rest.get(route + "&all=true&limit=1&from=" + from);
            pages.add(all(page.path("samples"), "value"));
            from = page.path("next").textValue();
        }
        assertThat(pages).containsExactly(List.of("1", "2", "3"), List.of("4"), List.of("5", "6"));
        assertThat(all(rest.get(route).path("samples"), "value")).containsExactly("3", "4", "6");
        assertThat(all(
                        rest.get(route + "&from=2024-05-01T10:00:00.0000001Z&to=2024-05-01T10:00:02Z")
                                .path("samples"),
                        "value"))
                .containsExactly("4");
        problem(rest.call("GET", route + "&field=other"), 404);
        assertThat(hub.cli("history", "--topic", "versions", "--all").out().lines())
                .hasSize(6)
                .contains("2024-05-01T10:00:01Z\t4\t192");
    }

    @Test
    void theHubCanBeRenamed() throws Exception {
        String id = rest.get("/api/hub").path("id").asText();
        rest.call("PUT", "/api/hub", "{\"name\":\"Werk Süd\"}").expect(200);
        problem(rest.call("PUT", "/api/hub", "{\"name\":\" \"}"), 400);
        assertThat(hub.cli("status").out()).contains("Werk Süd", id);
        assertThat(rest.get("/api/events?kind=audit&subject=hub&limit=1")
                        .at("/events/0/message")
                        .asText())
                .isEqualTo("token:admin renamed the hub to Werk Süd");
    }

    @Test
    void typesComeWithTheirForms() {
        JsonNode types = rest.get("/api/types");
        assertThat(all(types.path("sources"), "type")).contains("MQTT");
        JsonNode file = types.path("destinations")
                .valueStream()
                .filter(type -> type.path("type").asText().equals("Test.File"))
                .findFirst()
                .orElseThrow();
        assertThat(all(file.path("settings"), "key")).contains("File", "Token", "BackpressureMode");
        assertThat(all(file.path("subscriptionSettings"), "key")).contains("TopicFilter");
    }

    @Test
    void aBrokerDefinitionMayBeNamedCheck() {
        rest.call("POST", "/api/brokers", "{\"name\":\"check\",\"Host\":\"127.0.0.1\"}")
                .expect(201);
        rest.call("PUT", "/api/brokers/check", "{\"Host\":\"localhost\"}").expect(200);
        assertThat(rest.get("/api/brokers/check").path("Host").asText()).isEqualTo("localhost");
        rest.call("DELETE", "/api/brokers/check").expect(204);
    }

    @Test
    void aSourceAndItsBrokerAreCheckedCreatedChangedAndDeleted() throws IOException {
        try (Mosquitto broker = Mosquitto.start(folder)) {
            String definition = "{\"name\":\"hall 2\",\"Host\":\"127.0.0.1\",\"Port\":" + broker.port() + "}";
            assertThat(rest.call("POST", "/api/brokers/check", definition)
                            .expect(200)
                            .json()
                            .path("ok")
                            .asBoolean())
                    .isTrue();
            assertThat(rest.call("POST", "/api/brokers", definition)
                            .expect(201)
                            .headers()
                            .firstValue("Location"))
                    .hasValue(hub.url() + "/api/brokers/hall%202");
            problem(rest.call("POST", "/api/brokers", definition), 409);
            String source = """
                    {"name":"hall","type":"MQTT","config":{"Broker":"hall 2","Subscriptions":[{"TopicFilter":"hall/#"}]}}""";
            Reply misspelt = rest.call("POST", "/api/sources", source.replace("Broker", "Brokr"));
            problem(misspelt, 400);
            assertThat(all(misspelt.json().path("errors"), "path")).contains("config:Brokr");
            String id = rest.call("POST", "/api/sources", source)
                    .expect(201)
                    .json()
                    .path("id")
                    .asText();
            assertThat(hub.awaitStatus(id, "Running").path("counters").has("stored"))
                    .isTrue();
            assertThat(rest.call("GET", "/metrics").body())
                    .contains("tagwell_source_up{source=\"" + id + "\"} 1", "jvm_memory_used_bytes");
            assertThat(all(rest.get("/api/sources").path("sources"), "id")).contains(id);
            assertThat(rest.call("POST", "/api/sources/" + id + "/check")
                            .expect(200)
                            .json()
                            .path("ok")
                            .asBoolean())
                    .isTrue();

            broker.stop();
            JsonNode failed =
                    rest.call("POST", "/api/brokers/hall%202/check").expect(200).json();
            assertThat(failed.path("ok").asBoolean()).isFalse();
            assertThat(failed.path("error").asText()).isNotBlank();
            rest.call("PUT", "/api/sources/" + id, "{\"enabled\":false}").expect(200);
            hub.awaitStatus(id, "Stopped");
            rest.call(
                            "PUT",
                            "/api/brokers/hall%202",
                            rest.get("/api/brokers/hall%202").toString())
                    .expect(200);
            assertThat(problem(rest.call("DELETE", "/api/brokers/hall%202"), 409))
                    .contains(id);
            rest.call("DELETE", "/api/sources/" + id).expect(204);
            rest.call("DELETE", "/api/brokers/hall%202").expect(204);
            assertThat(rest.get("/api/brokers").path("brokers")).isEmpty();
        }
    }

    @Test
    void aBacklogGoesOnlyWhenAskedTo() {
        Path file = folder.resolve("rows");
        String id = create(FileRows.record(file, "kept", "dropped").put("enabled", false));
        String route = "/api/destinations/" + id;
        rest.publish("kept/a", "1");
        rest.publish("dropped/a", "2");
        assertThat(rest.call("GET", "/metrics").body())
                .contains("tagwell_destination_backlog_messages{destination=\"" + id + "\"} 2");

        String narrower = FileRows.record(file, "kept").toString();
        assertThat(problem(rest.call("PUT", route, narrower), 409)).contains("dropped", "discard=true");
        rest.call("PUT", route, "{\"name\":\"renamed\"}").expect(200);
        rest.call("PUT", route + "?discard=true", narrower).expect(200);
        assertThat(all(rest.status(id).path("subscriptions"), "name")).containsExactly("kept");
        problem(rest.call("DELETE", route), 409);
        assertThat(rest.status(id).path("backlog").asInt()).isEqualTo(1);
        rest.call("DELETE", "/api/instances/" + id + "?discard=true").expect(204);
        assertThat(rest.status(id).isMissingNode()).isTrue();
    }

    @Test
    void deadLettersAreListedDiscardedAndReplayed() {
        Path file = folder.resolve("rows");
        ObjectNode record = FileRows.record(file, "raw", "rows");
        record.withObject("/config").put("Picky", true);
        record.withObject("/config/Subscriptions/rows").remove("PayloadFormat");
        String id = create(record);
        String route = "/api/destinations/" + id + "/dead-letters";
        IntStream.range(0, 6).forEach(i -> rest.publish("raw/bad", "letter " + i));
        rest.publish("raw/good", "fine");
        rest.publish("rows/bad", "{\"n\":18446744073709551615}");
        rest.publish("rows/good", "{\"n\":1}");
        await().until(() -> rest.status(id).path("deadLetters").asInt() == 7);
        problem(rest.call("DELETE", "/api/destinations/" + id), 409);

        JsonNode first = rest.get(route + "?limit=5");
        JsonNode last =
                rest.get(route + "?after=" + Rest.encode(first.path("next").asText()));
        List<JsonNode> letters = Stream.of(first, last)
                .flatMap(page -> page.path("deadLetters").valueStream())
                .toList();
        assertThat(letters)
                .hasSize(7)
                .doesNotHaveDuplicates()
                .allMatch(letter -> letter.path("reason").asText().equals("It is bad"));
        JsonNode row = letters.stream()
                .filter(letter -> letter.path("row").isObject())
                .findFirst()
                .orElseThrow();
        assertThat(row.at("/row/n").toString()).isEqualTo("18446744073709551615");

        problem(rest.call("POST", route + "/discard", "{\"id\":[]}"), 400);
        assertThat(rest.call("POST", route + "/discard", "{\"ids\":[" + row.path("id") + "]}")
                        .body())
                .isEqualTo("{\"discarded\":1}");
        record.withObject("/config").put("Picky", false);
        rest.call("PUT", "/api/destinations/" + id, record.toString()).expect(200);
        assertThat(rest.call("POST", route + "/replay").body()).isEqualTo("{\"replayed\":6}");
        await().untilAsserted(() -> assertThat(Files.readAllLines(file)).contains("letter 0", "letter 5"));
        assertThat(rest.get(route).path("deadLetters")).isEmpty();
    }
}
