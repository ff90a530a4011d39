package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import io.tagwell.it.plugins.idle.IdleDecoder;
import io.tagwell.it.plugins.nameless.NamelessDecoder;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Plugins come and go under a running hub, and their destinations lose nothing. */
class BundlesIT {
    private static final String ROUTE = "/api/bundles/" + FileRows.PLUGIN;

    @RegisterExtension
    final Hub hub = new Hub();

    private final Rest rest = hub.rest();
    private Path file;

    @BeforeEach
    void startWithoutThePlugin(@TempDir Path folder) {
        file = folder.resolve("rows");
        hub.bridge("{\"bridges\":{\"out\":" + FileRows.record(file, "plant") + "}}")
                .start();
        hub.awaitStatus("out", "WaitingForPlugin");
    }

    private JsonNode awaitBundle(String state, Predicate<JsonNode> wanted) {
        return await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> rest.get("/api/bundles")
                                .path("bundles")
                                .valueStream()
                                .filter(bundle -> bundle.path("state").asText().equals(state) && wanted.test(bundle))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private JsonNode awaitActive(String version) {
        return awaitBundle(
                "Active",
                bundle -> bundle.path("symbolicName").asText().equals(FileRows.PLUGIN)
                        && bundle.path("version").asText().equals(version));
    }

    private Reply upload(byte[] jar) {
        return rest.call("POST", "/api/bundles", "application/java-archive", jar);
    }

    @Test
    void jarsAreDroppedReplacedBrokenAndDeleted() throws Exception {
        rest.publish("plant/a", "before");
        hub.deploy("file.jar", FileRows.plugin("1.0.0"));
        assertThat(awaitActive("1.0.0").path("types").toString()).isEqualTo("[\"Test.File\"]");
        FileRows.awaitLines(file, "before");

        byte[] second = FileRows.plugin("2.0.0");
        hub.deploy("file.jar", second);
        rest.publish("plant/a", "during");
        awaitActive("2.0.0");

        hub.deploy("file.jar", Arrays.copyOf(second, second.length / 2));
        awaitBundle("Failed", bundle -> bundle.path("error").asText().contains("half-copied"));
        hub.deploy("file.jar", FileRows.plugin("3.0.0", "Import-Package: org.absent,!org.jspecify.*,*"));
        awaitBundle("Failed", bundle -> bundle.path("error").asText().contains("org.absent"));
        awaitActive("2.0.0");
        rest.publish("plant/a", "broken");
        FileRows.awaitLines(file, "before", "during", "broken");

        Files.delete(hub.home().resolve("deploy/file.jar"));
        hub.awaitStatus("out", "WaitingForPlugin");
        rest.publish("plant/a", "deleted");
        hub.restart();
        assertThat(hub.awaitStatus("out", "WaitingForPlugin").path("backlog").asInt())
                .isPositive();
        hub.deploy("again.jar", second);
        FileRows.awaitLines(file, "before", "during", "broken", "deleted");
    }

    @Test
    void aPluginThatCannotDescribeItselfLeavesTheWorkingVersionInPlace() throws Exception {
        upload(FileRows.plugin("1.0.0")).expect(201);

        Reply refused = upload(PluginJars.build(FileRows.PLUGIN, "2.0.0", NamelessDecoder.class));

        assertThat(refused.expect(422).body()).contains("cannot describe itself", "no name today");
        awaitActive("1.0.0");
        rest.publish("plant/a", "after");
        FileRows.awaitLines(file, "after");
    }

    @Test
    void onlyARecordWhosePluginIsReallyAbsentIsSaidToWaitAtTheStart() {
        hub.stop();
        hub.bridge("""
        {"sources": {"in": {"type": "MQTT", "config": {
          "Host": "127.0.0.1", "Port": %d, "Subscriptions": [{"TopicFilter": "a/#"}]}}},
         "bridges": {"absent": %s}}""".formatted(hub.brokerPort(), FileRows.record(file, "plant")))
                .start();

        hub.awaitLog("absent: WaitingForPlugin");
        assertThat(hub.log()).doesNotContain(" in: WaitingForPlugin");
    }

    @Test
    void bundlesAreUploadedStoppedStartedAndDeleted() throws Exception {
        assertThat(upload("no jar".getBytes(UTF_8)).expect(422).body()).contains("not a complete jar");
        assertThat(upload(FileRows.plugin("1.0.0"))
                        .expect(201)
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("Active");
        assertThat(rest.call("POST", ROUTE + "/stop")
                        .expect(200)
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("Stopped");
        rest.publish("plant/a", "stopped");
        assertThat(hub.awaitStatus("out", "WaitingForPlugin").path("backlog").asInt())
                .isEqualTo(1);
        rest.call("POST", ROUTE + "/start").expect(200);
        FileRows.awaitLines(file, "stopped");

        ByteArrayOutputStream form = new ByteArrayOutputStream();
        form.writeBytes(
                "--cut\r\nContent-Disposition: form-data; name=\"jar\"; filename=\"a.jar\"\r\n\r\n".getBytes(UTF_8));
        form.writeBytes(FileRows.plugin("2.0.0"));
        rest.call("POST", "/api/bundles", "multipart/form-data; boundary=cut", form.toByteArray())
                .expect(400);
        form.writeBytes("\r\n--cut--\r\n".getBytes(UTF_8));
        rest.call("POST", "/api/bundles", "multipart/form-data; boundary=cut", form.toByteArray())
                .expect(201);
        awaitActive("2.0.0");

        rest.call("DELETE", ROUTE).expect(204);
        rest.call("DELETE", ROUTE).expect(404);
        hub.awaitStatus("out", "WaitingForPlugin");
        assertThat(rest.call("DELETE", "/api/bundles/io.tagwell.plugin-mqtt")
                        .expect(409)
                        .body())
                .contains("shipped");
    }

    @Test
    void aDecodersCursorStaysUntilItIsDiscarded() throws Exception {
        upload(PluginJars.build("org.example.idle", "1.0.0", IdleDecoder.class)).expect(201);
        rest.call("DELETE", "/api/decoders/Test.Idle").expect(409);
        rest.call("DELETE", "/api/bundles/org.example.idle").expect(204);
        assertThat(rest.get("/api/status").path("decoders").toString()).containsIgnoringCase("Test.Idle");
        rest.call("DELETE", "/api/decoders/Test.Idle").expect(204);
        assertThat(rest.get("/api/status").path("decoders").toString()).doesNotContainIgnoringCase("Test.Idle");
    }
}
