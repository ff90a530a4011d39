package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The files, the environment and the API, as they bear on a running hub. */
class ConfigurationIT {
    @RegisterExtension
    final Hub hub = new Hub();

    private final Rest rest = hub.rest();

    @TempDir
    Path folder;

    @BeforeEach
    void deployThePlugin() throws Exception {
        hub.deploy("file.jar", FileRows.plugin("1.0.0"));
    }

    private static String bridges(String id, JsonNode record) {
        return "{\"bridges\":{\"" + id + "\":" + record + "}}";
    }

    @Test
    void noSecretIsInAReplyOrAFile() throws IOException {
        String secret = "Xq7-hunter-2291";
        hub.start();
        ObjectNode record = FileRows.record(folder.resolve("absent/rows"), "plant");
        record.withObject("/config").put("Token", secret);
        String body = record.toString();
        Reply created = rest.call("POST", "/api/destinations", body).expect(201);
        String id = created.json().path("id").asText();
        await().until(() -> rest.status(id).path("error").asText().contains("No such folder"));

        List<Reply> replies = new ArrayList<>(List.of(
                created,
                rest.call("POST", "/api/destinations/check", body).expect(200),
                rest.call("POST", "/api/destinations/" + id + "/check").expect(200),
                rest.call("PUT", "/api/destinations/" + id, created.body()).expect(200),
                rest.call("POST", "/api/destinations", body.replace("Token", "Tokn"))
                        .expect(400),
                rest.call("POST", "/api/destinations", body.replace("\"" + secret + "\"", secret))
                        .expect(400),
                rest.call(
                                "POST",
                                "/api/brokers",
                                "{\"name\":\"b\",\"Host\":\"127.0.0.1\",\"Username\":\"u\",\"Password\":\"" + secret
                                        + "\"}")
                        .expect(201)));
        for (String route :
                List.of("api/destinations", "api/brokers", "api/status", "api/settings", "api/events", "metrics")) {
            replies.add(rest.call("GET", "/" + route).expect(200));
        }
        assertThat(replies).allSatisfy(reply -> assertThat(reply.body()).doesNotContain("Xq7", hub.token()));
        hub.stop();
        assertThat(hub.log()).doesNotContain("Xq7-", hub.token());
        try (Stream<Path> files = Files.walk(hub.home())) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)
                                    .contains(secret))
                            .as("%s", file)
                            .isFalse());
        }
    }

    @Test
    void theEnvironmentOwnsWhatItSets() throws IOException {
        Path file = folder.resolve("from the environment");
        hub.bridge(bridges("out", FileRows.record(folder.resolve("from the file"), "plant")))
                .environment("bridges__out__config__File", file.toString())
                .environment("settings__Queue__ChannelCapacity", "77")
                .start();
        rest.publish("plant/a", "1");
        FileRows.awaitLines(file, "1");
        assertThat(rest.get("/api/settings").at("/Queue/ChannelCapacity").asInt())
                .isEqualTo(77);

        assertThat(rest.call("PATCH", "/api/settings", "{\"Queue\":{\"ChannelCapacity\":78}}")
                        .expect(409)
                        .body())
                .contains("settings__Queue__ChannelCapacity");
        assertThat(rest.call(
                                "PUT",
                                "/api/destinations/out",
                                FileRows.record(folder.resolve("other"), "plant")
                                        .toString())
                        .expect(409)
                        .body())
                .contains("bridges__out__config__File");
        rest.call("PUT", "/api/settings", rest.get("/api/settings").toString()).expect(200);
        rest.call(
                        "PUT",
                        "/api/destinations/out",
                        rest.get("/api/destinations/out").toString())
                .expect(200);
        assertThat(Files.readString(hub.home().resolve("config/settings.config")))
                .doesNotContain("ChannelCapacity");
        assertThat(Files.readString(hub.home().resolve("config/bridge.config"))).doesNotContain("from the environment");
    }

    @Test
    void filesAreReloadedAndABrokenOneChangesNothing() throws Exception {
        Path file = folder.resolve("rows");
        hub.start().bridge(bridges("out", FileRows.record(file, "plant"))).awaitStatus("out", "Running");
        assertThat(hub.cli("validate").exitCode()).isZero();

        hub.bridge("{\n  \"bridges\": oops");
        await().untilAsserted(() -> assertThat(
                        rest.get("/api/status").at("/host/warnings").toString())
                .contains("bridge.config", "line 2"));
        rest.publish("plant/a", "1");
        FileRows.awaitLines(file, "1");
        rest.call("DELETE", "/api/destinations/out?discard=true").expect(409);

        hub.bridge(bridges("out", FileRows.record(file, "plant")).replace("\"File\"", "\"Fiel\""));
        assertThat(hub.awaitStatus("out", "ConfigurationError").path("error").asText())
                .contains("Fiel");
        Output faulty = hub.cli("validate");
        assertThat(faulty.exitCode()).isEqualTo(1);
        assertThat(faulty.out() + faulty.err()).contains("bridge.config", "bridges:out:config:Fiel");
    }

    @Test
    void aBacklogWhoseRecordVanishesIsGivenAwayOrDiscarded() {
        Path file = folder.resolve("rows");
        hub.bridge(bridges("old", FileRows.record(file, "a", "b", "c").put("enabled", false)))
                .start();
        List.of("a", "b", "c").forEach(name -> rest.publish(name + "/1", name + " first"));
        rest.publish("a/1", "a second");
        hub.bridge(bridges("new", FileRows.record(file, "a"))).awaitStatus("new", "Running");
        assertThat(rest.status("old").path("subscriptions"))
                .hasSize(3)
                .allMatch(each -> each.path("orphaned").asBoolean());

        rest.call("POST", "/api/destinations/old/orphans/a/give", "{\"destination\":\"new\",\"subscription\":\"x\"}")
                .expect(404);
        rest.call("POST", "/api/destinations/old/orphans/a/give", "{\"destination\":\"new\",\"subscription\":\"a\"}")
                .expect(204);
        await().untilAsserted(() -> assertThat(file).content(UTF_8).contains("a first", "a second"));
        rest.call("DELETE", "/api/destinations/old/orphans/b").expect(204);
        rest.call("DELETE", "/api/destinations/old").expect(409);
        rest.call("DELETE", "/api/destinations/old?discard=true").expect(204);
        assertThat(rest.status("old").isMissingNode()).isTrue();
    }

    @Test
    void theListenerMovesWithItsSettingsOrStays() throws Exception {
        hub.start();
        Path address = hub.home().resolve("data/http.url");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            rest.call("PATCH", "/api/settings", "{\"Http\":{\"Port\":" + taken.getLocalPort() + "}}")
                    .expect(200);
            assertThat(hub.cli("status").out()).contains("cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
        rest.call("PATCH", "/api/settings", "{\"Http\":{\"Host\":\"localhost\",\"Port\":" + hub.httpPort() + "}}")
                .expect(200);
        assertThat(Files.readString(address).strip()).isEqualTo("http://localhost:" + hub.httpPort());
        await().until(hub::isHealthy);

        int port = Mosquitto.freePort();
        rest.call("PATCH", "/api/settings", "{\"Http\":{\"Port\":" + port + "}}")
                .expect(200);
        assertThat(Files.readString(address).strip()).isEqualTo("http://localhost:" + port);
        assertThat(hub.cli("status").out()).contains("Destinations").doesNotContain("cannot listen");
        await().until(() -> !hub.isHealthy());
        hub.stop();
    }

    @Test
    void aPortInUseEndsTheHubWithOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(hub.httpPort(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(hub.launch().awaitExit()).isEqualTo(1);
            assertThat(hub.log())
                    .contains("cannot listen on 127.0.0.1:" + taken.getLocalPort(), "Http:Port")
                    .doesNotContainPattern("\\sat \\S+\\(");
        }
    }

    @Test
    void aSecondHubOnTheHomeIsRefused() throws Exception {
        Output second = hub.start().cli("serve");
        assertThat(second.exitCode()).isEqualTo(1);
        assertThat(second.err()).contains("Another hub is running");
        assertThat(hub.cli("status").exitCode()).isZero();
    }
}
