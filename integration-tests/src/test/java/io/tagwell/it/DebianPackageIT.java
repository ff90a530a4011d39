package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.OrdinaryUser;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has dpkg install the package into a root of its own, so the machine is left as it was. No systemd runs there: the test
 * makes the state directory and runs the unit's command itself.
 */
@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "A quick build makes no package")
class DebianPackageIT {
    private static final String UNIT = "lib/systemd/system/tagwell.service";
    private static final String ENABLED = "etc/systemd/system/multi-user.target.wants/tagwell.service";

    @TempDir
    private Path temp;

    private Path root;
    private String deb;

    @BeforeEach
    void makeRoot() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/dpkg")), "needs dpkg");
        deb = Distribution.packed(".deb").toString();
        root = temp.resolve("root");
        Files.createDirectories(root.resolve("var/lib/dpkg/updates"));
        Files.createFile(root.resolve("var/lib/dpkg/status"));
    }

    @Test
    void installsStartsAndKeepsItsDataThroughAnUpgradeAndAPurge() throws Exception {
        dpkg("--install", deb);
        assertThat(root.resolve("etc/passwd")).content().containsPattern("(?m)^tagwell:.*:/var/lib/tagwell:.*nologin");
        assertThat(root.resolve(ENABLED)).isSymbolicLink();
        Path environment = root.resolve("etc/default/tagwell");
        assertThat(Files.getPosixFilePermissions(environment)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(root.resolve("usr/bin/tagwell").toRealPath()).endsWith(Path.of("usr/share/tagwell/bin/tagwell"));
        assertThat(Distribution.filesIn(root.resolve("usr/share/tagwell")))
                .containsExactlyElementsOf(Distribution.filesIn(Distribution.FOLDER).stream()
                        .filter(name -> !name.endsWith(".cmd"))
                        .toList());
        assertThatSystemdApproves();

        try (OrdinaryUser user = new OrdinaryUser(temp)) {
            Path home = user.own(root.resolve("var/lib").resolve(setting("StateDirectory")));
            start(user, home).publish("plant/oven", "{\"temp\": 181.5}");

            Files.writeString(environment, "JAVA_OPTS=-Xmx1g\n", StandardOpenOption.APPEND);
            Files.delete(root.resolve(ENABLED));
            dpkg("--install", deb);
            assertThat(environment).content().endsWith("JAVA_OPTS=-Xmx1g\n");
            assertThat(Files.exists(root.resolve(ENABLED), LinkOption.NOFOLLOW_LINKS))
                    .as("a disabled service is enabled again")
                    .isFalse();
            Output served = user.stop();
            assertThat(served.exitCode()).isZero();
            assertThat(served.out() + served.err()).doesNotContain("WARN", "ERROR", "Open this link");

            List<String> kept = Distribution.filesIn(home);
            assertThat(dpkg("--purge", "tagwell")).contains("are kept in /var/lib/tagwell");
            assertThat(root.resolve("usr/share/tagwell")).doesNotExist();
            assertThat(environment).doesNotExist();
            assertThat(Distribution.filesIn(home)).isEqualTo(kept);

            dpkg("--install", deb);
            assertThat(start(user, home).history("plant/oven", "temp"))
                    .extracting(sample -> sample.path("value").asDouble())
                    .containsExactly(181.5);
        }
    }

    private void assertThatSystemdApproves() throws Exception {
        // A test has no business installing an init system.
        if (!Files.isExecutable(Path.of("/usr/bin/systemd-analyze"))) {
            return;
        }
        Path unit = Files.writeString(
                temp.resolve("tagwell.service"),
                Files.readString(root.resolve(UNIT)).replace("ExecStart=", "ExecStart=" + root));
        assertThat(succeed("systemd-analyze", "verify", unit.toString())).doesNotContain("tagwell");
        // The exposure is out of 100.
        succeed("systemd-analyze", "security", "--offline=true", "--threshold=20", unit.toString());
    }

    private Rest start(OrdinaryUser user, Path home) throws IOException {
        List<String> words = Stream.of(setting("ExecStart").split(" "))
                .map(word -> word.startsWith("/") ? root + word : word)
                .toList();
        return user.serve(home, Path.of(words.get(0)), words.stream().skip(1).toArray(String[]::new));
    }

    private String setting(String key) throws IOException {
        return Files.readAllLines(root.resolve(UNIT)).stream()
                .filter(line -> line.startsWith(key + "="))
                .map(line -> line.substring(key.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    /** The root has no other package, so it lacks the dependencies, and a shell to run the scripts. */
    private String dpkg(String action, String subject) throws Exception {
        return succeed(
                "fakeroot",
                "dpkg",
                "--root=" + root,
                "--log=" + temp.resolve("dpkg.log"),
                "--force-depends,script-chrootless,bad-path,unsafe-io",
                action,
                subject);
    }

    private static String succeed(String... command) throws Exception {
        Output output = Output.of(new ProcessBuilder(command));
        assertThat(output.exitCode()).as("%s: %s", List.of(command), output).isZero();
        return output.out() + output.err();
    }
}
