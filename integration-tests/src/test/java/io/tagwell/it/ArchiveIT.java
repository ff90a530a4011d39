package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.OrdinaryUser;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The archive as an ordinary user meets it: read-only, under a path with spaces, and behind two links. */
class ArchiveIT {
    @TempDir
    private static Path opt;

    private static Path installation;
    private static Path tagwell;

    @TempDir
    private Path temp;

    @BeforeAll
    static void unpack() throws Exception {
        Path archive = Distribution.packed(".tar.gz");
        String name = archive.getFileName().toString().replace(".tar.gz", "");
        Path apps = Files.createDirectory(opt.resolve("my apps (2)"));
        installation = apps.resolve(name);
        tagwell = Files.createSymbolicLink(
                opt.resolve("tagwell"),
                Files.createSymbolicLink(apps.resolve("link"), Path.of(name, "bin", "tagwell")));
        succeed("tar", "xpzf", archive.toString(), "-C", apps.toString());
        succeed("chmod", "a+rx", opt.toString(), apps.toString());
        succeed("chmod", "-R", "a-w", installation.toString());
    }

    @AfterAll
    static void allowDeleting() throws Exception {
        succeed("chmod", "-R", "u+w", installation.toString());
    }

    /** The tests' own Java, and the newest that is installed beside it. */
    static Stream<Path> javas() throws IOException {
        Path own = Path.of(System.getProperty("java.home"));
        TreeMap<Integer, Path> byVersion = new TreeMap<>();
        try (Stream<Path> homes = Files.list(own.getParent())) {
            for (Path home :
                    homes.filter(each -> Files.exists(each.resolve("release"))).toList()) {
                Matcher version =
                        Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(home.resolve("release")));
                if (version.find()) {
                    byVersion.put(Integer.parseInt(version.group(1)), home);
                }
            }
        }
        byVersion.put(Runtime.version().feature(), own);
        return Stream.of(own, byVersion.lastEntry().getValue()).distinct();
    }

    @Test
    void holdsAllOfTheFolder() throws IOException {
        assertThat(Distribution.filesIn(installation))
                .containsExactlyElementsOf(Distribution.filesIn(Distribution.FOLDER))
                .contains("LICENSE", "CHANGELOG.md", "THIRD-PARTY.txt", "sbom.cdx.json", "bin/tagwell.cmd");
    }

    @ParameterizedTest
    @MethodSource("javas")
    void servesWithoutAWarning(Path java) throws Exception {
        try (OrdinaryUser user = new OrdinaryUser(temp).environment("JAVA_HOME", java.toString())) {
            Path home = user.own(temp.resolve("my home"));
            Rest rest = user.serve(home, tagwell, "serve", "--home", "my home");
            rest.publish("plant/oven", "{\"temp\": 181.5}");
            assertThat(rest.call("POST", "/api/historian/seal").status()).isBetween(200, 204);
            Output history = user.run(
                    tagwell, "history", "--home", "my home", "--topic", "plant/oven", "--field", "temp", "--json");
            assertThat(history.err()).isEmpty();
            assertThat(Json.parse(history.out()).findValues("value"))
                    .extracting(JsonNode::asDouble)
                    .containsExactly(181.5);
            assertThat(rest.send(rest.anonymous("/")).expect(200).body()).contains("<html");

            Output served = user.stop();
            assertThat(served.exitCode()).isZero();
            assertThat(served.err()).isEmpty();
            assertThat(served.out()).contains("Open this link").doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void aHomeThatCannotBeWrittenGetsOneLine() throws Exception {
        try (OrdinaryUser user = new OrdinaryUser(temp)) {
            Path used = user.own(temp.resolve("used by root"));
            Path log = Files.createFile(user.own(used.resolve("logs")).resolve("tagwell.log"));
            Files.setPosixFilePermissions(log, PosixFilePermissions.fromString("r--r--r--"));
            for (Path home : List.of(installation, installation.resolve("var"), used)) {
                Output refused = user.run(tagwell, "serve", "--home", home.toString());
                assertThat(refused.out()).isEmpty();
                assertThat(onlyLine(refused))
                        .startsWith("tagwell: The home " + home + " cannot be written")
                        .contains("permission denied");
            }
        }
    }

    @Test
    void aPortInUseGetsOneLine() throws Exception {
        try (OrdinaryUser user = new OrdinaryUser(temp);
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            user.environment("settings__Http__Port", String.valueOf(taken.getLocalPort()));
            Output refused = user.run(
                    tagwell, "serve", "--home", user.own(temp.resolve("home")).toString());
            assertThat(onlyLine(refused)).contains("127.0.0.1:" + taken.getLocalPort(), "in use", "Http:Port");
            assertThat(refused.out()).doesNotContainPattern("\\sat \\S+\\(");
        }
    }

    private static String onlyLine(Output refused) {
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).hasLineCount(1);
        return refused.err();
    }

    private static void succeed(String... command) throws Exception {
        assertThat(Output.of(new ProcessBuilder(command))).isEqualTo(new Output(0, "", ""));
    }
}
