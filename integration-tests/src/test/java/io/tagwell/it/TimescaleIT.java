package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Rest;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** History goes to a database, outlasts its outage, is restored into another, and comes back. */
class TimescaleIT {
    private static final String READ = "/api/history?topic=plant&field=n";

    @RegisterExtension
    final Hub hub = new Hub();

    @RegisterExtension
    final Hub restored = new Hub();

    @TempDir
    Path folder;

    private Postgres server;
    private int published;

    @Test
    void historyMovesToADatabaseAndBack() throws Exception {
        try (Postgres started = Postgres.startForHistory()) {
            server = started;
            hub.start();
            publish(hub);
            String database = server.newDatabase();
            switchTo(database);
            outlastAnOutage();
            restoreIntoAnotherDatabase(database);

            // The settings lose the password before the copy has used it.
            hub.stop();
            hub.settings("{}").start();
            awaitHistorian(hub, status -> status.path("type").asText().equals("Embedded"));
            server.stop();
            assertEverythingIn(hub);
            try (Stream<Path> files = Files.walk(hub.home())) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (!hub.home().relativize(file).startsWith("data/cache")) {
                        assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1))
                                .as(file.toString())
                                .doesNotContain(Postgres.PASSWORD);
                    }
                }
            }
        }
    }

    private String settings(String database, String password) {
        return """
                {"Historian": {"Type": "TimescaleDB", "Host": "%s", "Port": %d, "Database": "%s",
                               "Username": "%s", "Password": "%s"}}""".formatted(Postgres.HOST, server.port(), database, Postgres.USER, password);
    }

    private void switchTo(String database) {
        Rest rest = hub.rest();
        JsonNode before = rest.get("/api/settings");
        assertThat(check(settings(database, "wrong")).path("error").asText()).contains("password authentication");
        assertThat(check(settings(database, Postgres.PASSWORD).replace("}}", ", \"SslMode\": \"Require\"}}"))
                        .path("error")
                        .asText())
                .contains("does not support SSL");
        rest.call("PATCH", "/api/settings", settings(database, "wrong")).expect(400);
        assertThat(rest.get("/api/settings")).isEqualTo(before);
        assertThat(rest.get("/api/status").at("/historian/copy").isNull()).isTrue();

        JsonNode checked = check(settings(database, Postgres.PASSWORD));
        assertThat(checked.path("ok").asBoolean()).as(checked.toString()).isTrue();
        assertThat(checked.at("/server/compresses").asBoolean()).isEqualTo(Postgres.TIMESCALE);
        rest.call("PATCH", "/api/settings", settings(database, Postgres.PASSWORD))
                .expect(200);
        JsonNode done =
                awaitHistorian(hub, status -> status.at("/copy/state").asText().equals("Done"));
        assertThat(done.path("type").asText()).isEqualTo("TimescaleDB");
        assertThat(done.at("/copy/done").asInt())
                .isEqualTo(done.at("/copy/total").asInt())
                .isEqualTo(published);
        assertThat(check("{\"ChunkInterval\": \"1d\"}").path("ok").asBoolean()).isTrue();
        rest.call("POST", "/api/historian/check", "{\"Port\": " + hub.httpPort() + "}")
                .expect(400);
        rest.call("POST", "/api/historian/copy/skip").expect(409);
        publish(hub);
        assertEverythingIn(hub);
    }

    private JsonNode check(String draft) {
        return hub.rest()
                .call("POST", "/api/historian/check", draft)
                .expect(200)
                .json();
    }

    private void outlastAnOutage() throws Exception {
        server.stop();
        publish(hub);
        hub.kill();
        hub.start();
        publish(hub);
        for (String read : List.of(READ, READ + "&interval=1h")) {
            assertThat(hub.rest()
                            .call("GET", read)
                            .expect(503)
                            .json()
                            .path("detail")
                            .asText())
                    .contains("is not available");
        }
        assertThat(hub.isHealthy()).isTrue();
        assertThat(hub.rest().get("/api/status").at("/historian/error").asText())
                .contains("is not available");
        server.resume();
        awaitHistorian(hub, status -> status.path("error").isNull());
        assertEverythingIn(hub);
    }

    private void restoreIntoAnotherDatabase(String original) throws Exception {
        Path file = folder.resolve("hub.zip");
        assertThat(hub.cli("backup", file.toString()).exitCode()).isZero();
        try (Stream<Path> files = Files.walk(restored.home())) {
            for (Path each : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(each);
            }
        }
        assertThat(restored.cli("restore", file.toString()).exitCode()).isZero();
        // With ports of its own.
        restored.settings(settings(original, Postgres.PASSWORD)).start();
        awaitHistorian(restored, status -> status.path("error").asText().contains("a copy of this hub"));
        String database = server.newDatabase();
        restored.rest()
                .call("PATCH", "/api/settings", settings(database, Postgres.PASSWORD))
                .expect(200);
        awaitHistorian(
                restored,
                status -> status.path("database").asText().endsWith(database)
                        && status.path("error").isNull());
        assertEverythingIn(restored);
        assertThat(restored.rest().get(READ).path("warnings")).isEmpty();
        restored.kill();
        assertEverythingIn(hub);
    }

    private void publish(Hub to) {
        for (int i = 0; i < 5; i++, published++) {
            to.rest().publish("plant", "{\"ts\":" + (1_700_000_000 + published) + ",\"n\":" + published + "}");
        }
    }

    private void assertEverythingIn(Hub in) {
        assertThat(in.rest().get(READ + "&all=true").path("samples"))
                .extracting(sample -> sample.path("value").asLong())
                .isEqualTo(LongStream.range(0, published).boxed().toList());
    }

    private static JsonNode awaitHistorian(Hub of, Predicate<JsonNode> condition) {
        return await().atMost(Duration.ofSeconds(60))
                .until(() -> of.rest().get("/api/status").path("historian"), condition);
    }
}
