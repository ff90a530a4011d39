package io.tagwell.it.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs an installed Tagwell without privileges: as {@code nobody} where the tests run as root, which may write anywhere. */
public final class OrdinaryUser implements AutoCloseable {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");
    private static final int NOBODY = 65534;

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "settings__Http__Port", String.valueOf(Mosquitto.freePort()),
            "settings__Broker__Port", String.valueOf(Mosquitto.freePort())));
    private Process hub;

    /** Its commands run in this folder, which it may enter. */
    public OrdinaryUser(Path folder) throws IOException {
        this.folder = Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    public OrdinaryUser environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Makes a folder that is this user's. */
    public Path own(Path home) throws IOException {
        Files.createDirectories(home);
        return ROOT ? Files.setAttribute(home, "unix:uid", NOBODY) : home;
    }

    public Output run(Path script, String... args) throws IOException, InterruptedException {
        return Output.of(command(script, args));
    }

    /** Starts a hub on this home, and waits until it is healthy. */
    public Rest serve(Path home, Path script, String... args) throws IOException {
        hub = command(script, args)
                .redirectOutput(folder.resolve("out.log").toFile())
                .redirectError(folder.resolve("err.log").toFile())
                .start();
        String url = "http://127.0.0.1:" + environment.get("settings__Http__Port");
        await("a listening hub").atMost(Duration.ofMinutes(1)).until(() -> {
            assertThat(hub.isAlive())
                    .as(Files.readString(folder.resolve("err.log")))
                    .isTrue();
            return Files.exists(home.resolve("data/http.url"));
        });
        String token = Files.readString(home.resolve("config/admin.token")).strip();
        Rest rest = new Rest(url, () -> token);
        await("a healthy hub")
                .atMost(Duration.ofMinutes(1))
                .until(() -> rest.send(rest.anonymous("/api/health")).status() == 200);
        return rest;
    }

    /** Sends the hub SIGTERM. */
    public Output stop() throws IOException, InterruptedException {
        hub.destroy();
        assertThat(hub.waitFor(1, TimeUnit.MINUTES)).isTrue();
        return new Output(
                hub.exitValue(),
                Files.readString(folder.resolve("out.log")),
                Files.readString(folder.resolve("err.log")));
    }

    @Override
    public void close() {
        if (hub != null) {
            hub.destroyForcibly().onExit().join();
        }
    }

    private ProcessBuilder command(Path script, String... args) {
        ProcessBuilder command = Distribution.command(script, environment, args).directory(folder.toFile());
        if (ROOT) {
            Stream<String> asNobody = Stream.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
            command.command(Stream.concat(asNobody, command.command().stream()).toList());
        }
        return command;
    }
}
