package io.tagwell.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A hub in a process of its own, with a fresh home and free ports. It is killed after each test, and a test that fails
 * shows the end of its log.
 *
 * <pre>{@code
 * @RegisterExtension
 * final Hub hub = new Hub();
 *
 * hub.bridge("{...}").start();
 * hub.rest().publish("plant/oven", "{\"temp\":180}");
 * }</pre>
 */
public final class Hub implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int TAIL_LINES = 60;

    private final Map<String, String> environment = new HashMap<>();
    private final int httpPort = Mosquitto.freePort();
    private final int brokerPort = Mosquitto.freePort();
    private final Rest rest = new Rest(url(), this::token);
    private boolean demo;
    private Path script = Distribution.SCRIPT;
    private Path folder;
    private Process process;

    /** A hub that is not tied to one test, such as one that a class shares. The caller closes it. */
    public static Hub create() throws IOException {
        Hub hub = new Hub();
        hub.makeHome();
        return hub;
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        makeHome();
    }

    private void makeHome() throws IOException {
        folder = Files.createTempDirectory("tagwell-hub");
        Files.createDirectories(home().resolve("deploy"));
        Files.createFile(console());
        settings("{}");
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        kill();
        context.getExecutionException().ifPresent(failure -> failure.addSuppressed(new LogTail(logTail())));
        close();
    }

    /** Kills it, and deletes its home. */
    @Override
    public void close() throws IOException {
        kill();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    public Path home() {
        return folder.resolve(demo ? "demo home" : "hub home");
    }

    public String url() {
        return "http://127.0.0.1:" + httpPort;
    }

    public int httpPort() {
        return httpPort;
    }

    public int brokerPort() {
        return brokerPort;
    }

    public long pid() {
        return process.pid();
    }

    public String token() {
        return read(home().resolve("config/admin.token")).strip();
    }

    public Rest rest() {
        return rest;
    }

    /** Writes {@code settings.config}, adding this hub's ports. */
    public Hub settings(String json) {
        ObjectNode settings = (ObjectNode) Json.parse(json);
        settings.withObjectProperty("Http").put("Port", httpPort);
        settings.withObjectProperty("Broker").put("Port", brokerPort);
        return write("config/settings.config", settings.toPrettyString().getBytes(UTF_8));
    }

    /** Writes {@code bridge.config} as it is given. */
    public Hub bridge(String text) {
        return write("config/bridge.config", text.getBytes(UTF_8));
    }

    /** Drops a jar into {@code deploy/}, without waiting for the hub to notice. */
    public Hub deploy(String fileName, byte[] jar) {
        return write("deploy/" + fileName, jar);
    }

    /** Replaces a file in the home in one step. */
    public Hub write(String path, byte[] content) {
        try {
            Path file = home().resolve(path);
            Files.createDirectories(file.getParent());
            Files.move(Files.write(folder.resolve("next"), content), file, StandardCopyOption.ATOMIC_MOVE);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sets a variable, such as {@code JAVA_OPTS}, for later starts and commands. */
    public Hub environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Makes it the demo from now on, in a home that does not exist yet. */
    public Hub demo() {
        demo = true;
        return environment("settings__Http__Port", Integer.toString(httpPort))
                .environment("settings__Broker__Port", Integer.toString(brokerPort));
    }

    /** Uses this {@code bin/tagwell}, of another installation, for later starts and commands. */
    public Hub script(Path other) {
        script = other;
        return this;
    }

    /** Starts the hub and waits until it is healthy. */
    public Hub start() {
        launch();
        await("a healthy hub")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(25))
                .failFast("The hub exited", () -> !process.isAlive())
                .until(this::isHealthy);
        return this;
    }

    /** Starts the process without waiting for anything. */
    public Hub launch() {
        assertThat(isRunning()).as("the hub runs already").isFalse();
        try {
            process = Distribution.command(script, environment, "serve", "--home", home().toString(), "--demo=" + demo)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(console().toFile()))
                    .start();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    public boolean isHealthy() {
        try {
            return rest.send(rest.anonymous("/api/health")).status() == 200;
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    /** Waits until a source or destination has this status, such as {@code Running}, and gives its entry. */
    public JsonNode awaitStatus(String id, String status) {
        return await(id + " to be " + status)
                .atMost(PATIENCE)
                .until(
                        () -> rest.status(id),
                        entry -> entry.path("status").asText().equals(status));
    }

    /** Waits until the log has this text, from this run or an earlier one. */
    public void awaitLog(String text) {
        await("the log to say " + text).atMost(PATIENCE).until(() -> log().contains(text));
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    public void kill() {
        if (isRunning()) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Sends SIGTERM, and requires a clean exit. */
    public void stop() {
        process.destroy();
        assertThat(awaitExit()).as("the exit code").isZero();
    }

    /** Stops it cleanly, and starts it on the same home and ports. */
    public Hub restart() {
        stop();
        return start();
    }

    /** Waits until the process ends, and gives its exit code. */
    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Runs {@code bin/tagwell} with these arguments and this hub's {@code --home}. */
    public Output cli(String... args) throws IOException, InterruptedException {
        String[] all = Stream.concat(Stream.of(args), Stream.of("--home", home().toString()))
                .toArray(String[]::new);
        return Output.of(Distribution.command(script, environment, all));
    }

    /** All that the hub has printed, in every run. */
    public String log() {
        return read(console());
    }

    private String logTail() {
        List<String> lines = log().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }

    private Path console() {
        return folder.resolve("console.log");
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class LogTail extends Exception {
        private static final long serialVersionUID = 1;

        LogTail(String lines) {
            super("The hub's log ends:\n" + lines, null, false, false);
        }
    }
}
