package io.tagwell.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.launcher.fixture.EngineActivator;
import io.tagwell.launcher.fixture.ProbeActivator;
import io.tagwell.launcher.fixture.TestJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher as a process, with stand-ins for the host's bundles. */
class ProcessTest {
    private final List<Process> processes = new ArrayList<>();

    @TempDir
    private Path root;

    private Path installation;
    private Path home;

    private record Run(Process process, Path out, Path err) {
        int exitCode() throws InterruptedException {
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
            return process.exitValue();
        }
    }

    @BeforeEach
    void install() throws Exception {
        installation = TestJar.installation(root.resolve("opt tagwell")).root();
        home = root.resolve("my home");
        TestJar.bundle("io.tagwell.engine", "1.0.0")
                .imports("io.tagwell.launcher.service")
                .header("Export-Package", "io.tagwell.engine")
                .header("Bundle-Activator", EngineActivator.class.getName())
                .with(EngineActivator.class)
                .writeTo(installation.resolve("bundles/z-engine.jar"));
        installRest("none");
        TestJar.plugin("acme", "1.0.0").writeTo(installation.resolve("plugins/tagwell-plugin-acme.jar"));
    }

    @AfterEach
    void kill() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void sigtermStopsRestThenTheEngineThenThePluginsEvenIfTheyHang() throws Exception {
        installRest("hang-stop");
        TestJar.plugin("acme", "2.0.0").probe("hang-stop").writeTo(home.resolve("deploy/acme.jar"));
        Run hub = serve();
        hub.process().destroy();
        assertThat(hub.exitCode()).isZero();
        assertThat(Files.readString(home.resolve("logs/tagwell.log")))
                .containsSubsequence("stop io.tagwell.rest", "stop io.tagwell.engine", "stop acme", "Gave up waiting")
                .isEqualTo(Files.readString(hub.out()));
    }

    @Test
    void secondHubIsRefusedUntilTheFirstIsGone() throws Exception {
        Run first = serve();
        Files.writeString(home.resolve("data/http.url"), "http://127.0.0.1:4571");
        Run second = tagwell("serve");
        assertThat(second.exitCode()).isOne();
        assertThat(Files.readAllLines(second.err()))
                .singleElement()
                .asString()
                .contains("Another hub", home.toString());
        assertThat(home.resolve("data/http.url")).exists();

        first.process().destroyForcibly().waitFor();
        Run third = serve();
        assertThat(home.resolve("data/http.url")).doesNotExist();
        third.process().destroy();
        assertThat(third.exitCode()).isZero();
        assertThat(Files.readString(third.out())).endsWith("Stopped\n").doesNotContain("WARN");
    }

    @Test
    void abortEndsTheProcessWithItsOneLine() throws Exception {
        Files.writeString(Files.createDirectories(home).resolve("abort"), "Port 4571 is in use.");
        Run hub = tagwell("serve");
        assertThat(hub.exitCode()).isOne();
        assertThat(Files.readAllLines(hub.err())).containsExactly("tagwell: Port 4571 is in use.");
    }

    @Test
    void hostComponentThatFailsEndsTheProcess() throws Exception {
        TestJar.plugin("io.tagwell.broker", "1.0.0")
                .probe("fail-start")
                .writeTo(installation.resolve("bundles/broker.jar"));
        Run hub = tagwell("serve");
        assertThat(hub.exitCode()).isOne();
        assertThat(Files.readAllLines(hub.err()))
                .singleElement()
                .asString()
                .contains("io.tagwell.broker", "no licence");
    }

    @Test
    void validateReportsJarsAndFindingsWithoutTouchingTheHomeOrStartingRest() throws Exception {
        installRest("fail-start");
        Files.createDirectories(home.resolve("config"));
        Run warned = tagwell("validate");
        assertThat(warned.exitCode()).isZero();
        assertThat(home.toFile().list()).containsExactly("config");
        assertThat(home.resolve("config")).isEmptyDirectory();

        new TestJar().writeTo(home.resolve("deploy/plain.jar"));
        Run failed = tagwell("validate");
        assertThat(failed.exitCode()).isOne();
        assertThat(Files.readAllLines(failed.out()))
                .containsExactly(
                        "error: deploy/plain.jar: it is not an OSGi bundle: its manifest has no Bundle-SymbolicName",
                        "warning: config/bridge.config: bridges:a:Qos: may lose rows",
                        "1 error, 1 warning.");
        assertThat(failed.err()).isEmptyFile();
        assertThat(root.resolve("tmp")).isEmptyDirectory();

        Run json = tagwell("validate", "--json");
        assertThat(json.exitCode()).isOne();
        JsonNode report = new ObjectMapper().readTree(json.out().toFile());
        assertThat(report.path("valid").asBoolean(true)).isFalse();
        assertThat(report.findValuesAsText("severity")).containsExactly("error", "warning");
        assertThat(report.at("/findings/1/path").asText()).isEqualTo("bridges:a:Qos");
    }

    @Test
    void validateDoesNotPassAFolderThatIsNoHome() throws Exception {
        Files.writeString(Files.createDirectories(home).resolve("bridge.config"), "{broken");
        Run run = tagwell("validate");
        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).content().contains("has no config/");
    }

    private void installRest(String behaviour) throws IOException {
        TestJar.bundle("io.tagwell.rest", "1.0.0")
                .imports("io.tagwell.engine")
                .header("Bundle-Activator", ProbeActivator.class.getName())
                .with(ProbeActivator.class)
                .probe(behaviour)
                .writeTo(installation.resolve("bundles/rest.jar"));
    }

    private Run serve() throws IOException {
        Run hub = tagwell("serve");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Files.readString(hub.out()).contains("Tagwell: Started\n"));
        return hub;
    }

    private Run tagwell(String command, String... options) throws IOException {
        Path out = Files.createTempFile(root, "out", ".txt");
        Path err = Files.createTempFile(root, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dtagwell.installation=" + installation,
                "-Djava.io.tmpdir=" + Files.createDirectories(root.resolve("tmp")),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                command,
                "--home",
                home.toString());
        builder.command().addAll(List.of(options));
        if (Runtime.version().feature() >= 23) {
            builder.command().add(1, "--sun-misc-unsafe-memory-access=allow");
        }
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        processes.add(process);
        return new Run(process, out, err);
    }
}
