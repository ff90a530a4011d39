package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ETag} and {@code If-Match}, on one hub. Nothing that is configured here is enabled. */
class ConcurrentEditsIT {
    private static final String MODEL = "{\"types\": []}";
    private static Hub hub;
    private static Rest rest;

    @BeforeAll
    static void start() throws Exception {
        hub = Hub.create()
                .deploy("file.jar", FileRows.plugin("1.0.0"))
                .bridge("""
                        {"brokers": {"hall": {"Host": "127.0.0.1"},
                                     "secret": {"Host": "127.0.0.1", "Username": "u", "Password": "plain-one"}},
                         "sources": {"line": {"name": "line", "type": "MQTT", "enabled": false,
                                     "config": {"Host": "127.0.0.1", "Subscriptions": [{"TopicFilter": "a/#"}]}}},
                         "bridges": {"out": {"name": "out", "type": "Test.File", "enabled": false,
                                     "config": {"File": "rows"}}}}""")
                .start();
        rest = hub.rest();
        rest.call("PUT", "/api/model/main/shared", MODEL).expect(200);
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    private static String tagOf(Reply reply) {
        return reply.headers().firstValue("ETag").orElseThrow();
    }

    private static String tagAt(String route) {
        return tagOf(rest.call("GET", route).expect(200));
    }

    private static Reply ifMatch(String tag, String verb, String route, String body) {
        return rest.send(rest.request(route).header("If-Match", tag).method(verb, BodyPublishers.ofString(body)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PUT   | /api/sources/line      | {"name": "n%d"}
            PUT   | /api/destinations/out  | {"name": "n%d"}
            PUT   | /api/brokers/hall      | {"Host": "127.0.0.1", "Port": 2%d}
            PUT   | /api/model/main/shared | {"types": []} // %d
            PATCH | /api/settings          | {"Disk": {"ReserveBytes": 1000000%d}}
            PUT   | /api/settings          | {"Disk": {"ReserveBytes": 2000000%d}}
            """)
    void ofEditsToOneVersionOnlyOneIsSaved(String verb, String route, String body) {
        String read = tagAt(route);
        List<CompletableFuture<Reply>> edits = IntStream.range(0, 6)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> ifMatch(read, verb, route, body.formatted(n)), work -> new Thread(work).start()))
                .toList();
        List<Reply> replies = edits.stream().map(CompletableFuture::join).toList();
        assertThat(replies).map(Reply::status).containsExactlyInAnyOrder(200, 412, 412, 412, 412, 412);
        String saved = tagAt(route);
        assertThat(saved).isNotEqualTo(read);
        assertThat(replies).map(ConcurrentEditsIT::tagOf).containsOnly(saved);

        Reply refusal = ifMatch(read, verb, route, body.formatted(7)).expect(412);
        assertThat(refusal.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(refusal.json().path("detail").asText()).contains("Someone else has changed");
        ifMatch(saved.replace("\"", ""), verb, route, body.formatted(7)).expect(400);
        assertThat(tagAt(route)).isEqualTo(saved);

        rest.call(verb, route, body.formatted(8)).expect(200);
        if (!route.equals("/api/settings")) {
            ifMatch(saved, "DELETE", route, "").expect(412);
            ifMatch(tagAt(route), "DELETE", route, "").expect(204);
        }
    }

    @Test
    void aSavedSecretChangesTheTagButOneInPlainTextIsNotHashed() throws IOException {
        String route = "/api/brokers/secret";
        String plain = tagAt(route);
        Path file = hub.home().resolve("config/bridge.config");
        Files.writeString(file, Files.readString(file).replace("plain-one", "plain-two"));
        // Any edit reads the file again.
        rest.call("POST", "/api/brokers", "{\"name\": \"other\", \"Host\": \"127.0.0.1\"}")
                .expect(201);
        assertThat(tagAt(route)).isEqualTo(plain);

        String body = "{\"Host\": \"127.0.0.1\", \"Username\": \"u\", \"Password\": \"%s\"}";
        String first = tagOf(ifMatch(plain, "PUT", route, body.formatted("one")).expect(200));
        ifMatch(first, "PUT", route, body.formatted("two")).expect(200);
        ifMatch(first, "PUT", route, body.formatted("three")).expect(412);
    }

    @Test
    void aModelThatWasCreatedEditedOrDeletedOnDiskIsNotReplaced() throws IOException {
        String route = "/api/model/main/filed";
        var create = rest.request(route).header("If-None-Match", "*").PUT(BodyPublishers.ofString(MODEL));
        String created = tagOf(rest.send(create).expect(200));
        rest.send(create).expect(412);
        assertThat(tagAt(route + "?raw=true")).isEqualTo(created);

        Path file = hub.home().resolve("config/model/main/filed.json");
        Files.writeString(file, MODEL + " // theirs");
        ifMatch(created, "PUT", route, MODEL).expect(412);
        assertThat(file).content().endsWith("theirs");
        Files.delete(file);
        assertThat(ifMatch(created, "PUT", route, MODEL).expect(412).body()).contains("deleted");
    }

    @Test
    void anEditThatMissedANewSubscriptionIsNotInvitedToDiscardIt(@TempDir Path folder) {
        String mine = FileRows.record(folder.resolve("rows"), "mine")
                .put("enabled", false)
                .toString();
        String id = rest.call("POST", "/api/destinations", mine)
                .expect(201)
                .json()
                .path("id")
                .asText();
        String route = "/api/destinations/" + id;
        String read = tagAt(route);
        rest.call(
                        "PUT",
                        route,
                        FileRows.record(folder.resolve("rows"), "mine", "theirs")
                                .toString())
                .expect(200);
        rest.publish("theirs/a", "1");
        await().until(() -> rest.status(id).path("backlog").asInt() == 1);

        ifMatch(read, "PUT", route, mine).expect(412);
        ifMatch(read, "PUT", route + "?discard=true", mine).expect(412);
        ifMatch(read, "DELETE", route + "?discard=true", "").expect(412);
        assertThat(rest.status(id).path("backlog").asInt()).isEqualTo(1);
    }
}
