package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.PluginJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stranger's first ten minutes: {@code plugin new}, {@code mvn package}, and the jar in a hub. */
class NewPluginIT {
    private static final Path REPOSITORY = Distribution.FOLDER.resolve("repository/io/tagwell");

    @RegisterExtension
    final Hub hub = new Hub();

    @TempDir
    private Path temporary;

    @Test
    void eachKindBuildsOutsideTheCheckoutAndRunsAsItsReadmeSays() throws Exception {
        Path local = localRepositoryWithoutTagwell();
        Path destination = generate("my file");
        Path source = generate("source", "--kind", "source", "--type", "Acme.Inbox", "--package", "com.acme.inbox");
        Path decoder = generate("decoder", "--kind", "decoder");
        addLibrary(decoder);
        byte[] destinationJar = build(destination, "example-file", local);
        hub.deploy("file.jar", destinationJar)
                .deploy("inbox.jar", build(source, "acme-inbox", local))
                .deploy("pairs.jar", build(decoder, "example-pairs", local));
        try (JarFile jar = new JarFile(hub.home().resolve("deploy/pairs.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Bundle-ClassPath"))
                    .isEqualTo(".,lib/com.fasterxml.jackson.core.jackson-core-2.23.0.jar");
        }

        String bridges = Json.parse(readme(destination)).path("bridges").toString();
        String sources = Json.parse(readme(source)).path("sources").toString();
        hub.settings(readme(decoder))
                .bridge("{\"bridges\": " + bridges + ", \"sources\": " + sources + "}")
                .write("inbox/1.json", "temp=180.5;state=run".getBytes(UTF_8))
                .start();

        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().untilAsserted(() -> {
            List<String> lines = Files.readAllLines(hub.home().resolve("rows.jsonl"));
            assertThat(lines).hasSize(1);
            assertThat(Json.parse(lines.get(0)).path("temp").asDouble()).isEqualTo(180.5);
            assertThat(Json.parse(lines.get(0)).path("state").asText()).isEqualTo("run");
            assertThat(hub.home().resolve("inbox/1.json.done")).exists();
        });

        assertThat(hub.rest()
                        .call("POST", "/api/bundles", "application/java-archive", forTheNextApi(destinationJar))
                        .expect(422)
                        .body())
                .contains("it was built for plugin API 99.0.0, and this hub has ");
    }

    @ParameterizedTest
    @CsvSource({"api, destination/Destination", "runtime, row/RowContent", "testkit, DestinationContract"})
    void theRepositoryHasSourcesAndJavadoc(String module, String type) throws IOException {
        for (Map.Entry<String, String> ending :
                Map.of("-sources.jar", ".java", "-javadoc.jar", ".html").entrySet()) {
            try (Stream<Path> files = Files.walk(REPOSITORY.resolve("tagwell-plugin-" + module));
                    JarFile jar =
                            new JarFile(files.filter(file -> file.toString().endsWith(ending.getKey()))
                                    .findFirst()
                                    .orElseThrow()
                                    .toFile())) {
                assertThat(jar.getEntry("io/tagwell/" + module + "/" + type + ending.getValue()))
                        .isNotNull();
            }
        }
    }

    private Path generate(String name, String... options) throws Exception {
        Path folder = temporary.resolve(name);
        String[] arguments = Stream.concat(Stream.of("plugin", "new", folder.toString()), Stream.of(options))
                .toArray(String[]::new);
        Output output = Output.of(Distribution.command(Distribution.SCRIPT, Map.of(), arguments));
        assertThat(output.exitCode()).as(output.err()).isZero();
        return folder;
    }

    private static void addLibrary(Path project) throws IOException {
        Path pom = project.resolve("pom.xml");
        Files.writeString(pom, Files.readString(pom).replace("</dependencies>", """
                <dependency>
                  <groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.23.0</version>
                </dependency></dependencies>"""));
    }

    private static byte[] build(Path project, String artifact, Path local) throws Exception {
        ProcessBuilder maven = new ProcessBuilder("mvn", "--batch-mode", "package", "-Dmaven.repo.local=" + local)
                .directory(project.toFile());
        maven.environment().keySet().removeIf(name -> name.startsWith("MAVEN_"));
        maven.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        Output output = Output.of(maven, Duration.ofMinutes(4));
        assertThat(output.exitCode()).as(output.out() + output.err()).isZero();
        assertThat(output.out()).containsPattern("Tests run: [1-9]").doesNotContain("Could not validate");
        return Files.readAllBytes(project.resolve("target/" + artifact + ".jar"));
    }

    /** Links to the libraries that this build has fetched, so that Tagwell's own can only come from the installation. */
    private Path localRepositoryWithoutTagwell() throws IOException {
        Path real = Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Path local = temporary.resolve("maven");
        linkAllBut("io", real, local);
        linkAllBut("tagwell", real.resolve("io"), local.resolve("io"));
        return local;
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> folders = Files.list(from)) {
            for (Path folder : folders.filter(each -> !each.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(folder.getFileName()), folder);
            }
        }
    }

    private static String readme(Path project) throws IOException {
        return Files.readString(project.resolve("README.md")).split("```(json)?")[1];
    }

    private static byte[] forTheNextApi(byte[] jar) throws IOException {
        return PluginJars.withHeader(jar, "Import-Package", "io.tagwell.api.destination;version=\"[99.0,100)\"");
    }
}
