package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One hub is backed up under load, and another takes its place. */
class BackupIT {
    private static final long T0 = 1_780_000_000_000L;

    /** What a hub makes again by itself, or names anew as it runs. Any other file must come back. */
    private static final String NOT_COMPARED =
            "(logs|data/(cache|journal|state|series|plugins/incoming))/.*|data/(hub\\.lock|http\\.url)|.*\\.tmp";

    @RegisterExtension
    final Hub original = new Hub();

    @RegisterExtension
    final Hub restored = new Hub();

    @TempDir
    Path folder;

    private final AtomicInteger acknowledged = new AtomicInteger();

    @Test
    void aRestoredHubHasEverythingAndWaitsToBeResumed() throws Exception {
        try (Mosquitto broker = Mosquitto.start(folder)) {
            backUpAndRestore(broker);
        }
    }

    private void backUpAndRestore(Mosquitto broker) throws Exception {
        Path rows = folder.resolve("absent/rows.txt");
        Path history = folder.resolve("history volume");
        original.settings("{\"Historian\":{\"Path\":\"" + history + "\"}}")
                .deploy("file.jar", FileRows.plugin("1.0.0"))
                .bridge("""
                        {"bridges": {"out": %s},
                         "sources": {"in": {"name": "in", "type": "MQTT", "config": {
                           "Host": "127.0.0.1", "Port": %d,
                           "Subscriptions": [{"TopicFilter": "other/#"}]}}}}
                        """.formatted(FileRows.record(rows, "plant"), broker.port()))
                .start();
        original.rest()
                .call("POST", "/api/clients", "{\"name\":\"oven\",\"id\":\"oven\",\"publish\":[\"plant/#\"]}")
                .expect(201);
        assertThat(original.rest()
                        .send(original.rest().anonymous("/api/backup"))
                        .status())
                .isEqualTo(401);
        assertThat(original.rest().get("/api/status").at("/host/restored").isNull())
                .isTrue();

        Path file = folder.resolve("hub.zip");
        int before = backUpUnderLoad(file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        JsonNode host = original.rest().get("/api/status").path("host");
        List<String> files = filesOf(original.home());
        aBackupThatBreaksOffLeavesNothing(history);
        original.kill();

        empty(restored.home());
        Output restore = restored.cli("restore", file.toString());
        assertThat(restore.exitCode()).as(restore.err()).isZero();
        assertThat(restore.out()).contains("remove Historian:Path");
        assertThat(filesOf(restored.home())).containsAll(files);
        assertThat(restored.launch().awaitExit())
                .as("on the original's history")
                .isOne();
        assertThat(restored.log()).contains("The restored history is in");

        Files.createDirectory(rows.getParent());
        Rest rest = restored.settings("{}").start().rest();
        assertThat(restored.token()).isEqualTo(original.token());
        JsonNode status = rest.get("/api/status");
        assertThat(status.at("/host/id")).isEqualTo(host.path("id"));
        assertThat(status.at("/host/restored/taken").asText()).startsWith("20");
        assertThat(rest.get("/api/clients").toString()).contains("oven");
        assertThat(rest.get("/api/events").toString()).contains("oven").doesNotContain("damaged");
        List<Integer> stored = rest.history("plant/oven", "n").stream()
                .map(sample -> sample.path("value").asInt())
                .toList();
        assertThat(stored.size()).isBetween(before, acknowledged.get());
        assertThat(stored).isEqualTo(IntStream.range(0, stored.size()).boxed().toList());
        assertThat(rest.status("in").path("status").asText()).isEqualTo("Stopped");
        assertThat(rest.status("out").path("status").asText()).isEqualTo("Stopped");
        assertThat(rest.status("out").path("backlog").asInt()).isEqualTo(stored.size());
        assertThat(rows).doesNotExist();

        assertThat(restored.cli("resume").out()).contains("are starting");
        restored.awaitStatus("in", "Running");
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            assertThat(rows).exists();
            assertThat(Files.readAllLines(rows))
                    .isEqualTo(stored.stream().map(BackupIT::payload).toList());
        });
        assertThat(rest.get("/api/status").at("/host/restored").isNull()).isTrue();
        assertThat(rest.call("POST", "/api/resume").expect(200).json().toString())
                .isEqualTo("{\"resumed\":false}");
    }

    /** Gives how many messages had been acknowledged before it. */
    private int backUpUnderLoad(Path file) throws Exception {
        AtomicBoolean enough = new AtomicBoolean();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            for (int n = 0; !enough.get(); n = acknowledged.incrementAndGet()) {
                original.rest().publish("plant/oven", payload(n));
            }
        });
        try {
            await().atMost(Duration.ofSeconds(60)).until(() -> acknowledged.get() > 50);
            original.rest().call("POST", "/api/historian/seal").expect(204);
            int before = acknowledged.get();
            Output backup = original.cli("backup", file.toString());
            assertThat(backup.exitCode()).as(backup.err()).isZero();
            return before;
        } finally {
            enough.set(true);
            load.join();
        }
    }

    /** History comes last in the archive, so a file that is missing there is met when much has been sent. */
    private void aBackupThatBreaksOffLeavesNothing(Path history) throws Exception {
        byte[] noise = new byte[1 << 20];
        new Random(1).nextBytes(noise);
        original.write("config/noise", noise);
        empty(history);
        assertThatThrownBy(() -> original.rest().call("GET", "/api/backup")).isInstanceOf(UncheckedIOException.class);

        Path safe = Files.createDirectory(folder.resolve("safe"));
        Output backup = original.cli("backup", safe.resolve("hub.zip").toString());
        assertThat(backup.exitCode()).isOne();
        assertThat(backup.err()).contains("Nothing was saved");
        assertThat(safe).isEmptyDirectory();
        original.awaitLog("A backup failed");
    }

    private static String payload(int n) {
        return "{\"ts\":" + (T0 + n) + ",\"n\":" + n + "}";
    }

    private static List<String> filesOf(Path home) throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> home.relativize(file).toString())
                    .filter(name -> !name.matches(NOT_COMPARED))
                    .toList();
        }
    }

    private static void empty(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
