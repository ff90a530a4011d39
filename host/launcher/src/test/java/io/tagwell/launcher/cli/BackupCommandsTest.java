package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpServer;
import io.tagwell.launcher.service.BackupWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupCommandsTest {
    private static final long MODIFIED = 1_780_000_000_123L;
    private static final String MANIFEST = """
            {"version":1,"taken":"2026-05-28T20:26:40Z","hubName":"Dairy","notes":["Mind the database."]}""";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    @Test
    void restoresPrivateFilesWithTheirTimesAndSaysWhatIsLeftToDo() throws IOException {
        Path home = folder.resolve("new/home");
        assertThat(restore(archive("config/a b.config"), home)).isZero();

        Path file = home.resolve("config/a b.config");
        assertThat(file).hasContent("config/a b.config");
        assertThat(Files.getLastModifiedTime(file).toMillis()).isEqualTo(MODIFIED);
        assertThat(mode(file)).isEqualTo("rw-------");
        assertThat(mode(file.getParent())).isEqualTo("rwx------");
        assertThat(home.toFile().list()).containsExactlyInAnyOrder("config", "data");
        assertThat(out.toString()).contains("Dairy", "2026-05-28T20:26:40Z", "Mind the database.", "tagwell resume");
    }

    @Test
    void refusesEveryTruncationAndEveryChangedByte() throws IOException {
        byte[] whole = archive("config/a");
        Path file = folder.resolve("backup.zip");
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] = (byte) (flipped[at] ^ (1 << (at % 8)));
            for (byte[] bad : new byte[][] {Arrays.copyOf(whole, at), flipped}) {
                Files.write(file, bad);
                assertThatIOException()
                        .as("at byte %d", at)
                        .isThrownBy(() -> BackupFile.open(file, "It").close())
                        .withMessageStartingWith("It cannot be used");
            }
        }
        assertThat(restore(Arrays.copyOf(whole, whole.length / 2), folder.resolve("home")))
                .isOne();
        assertThat(err.toString()).contains("cut short");
        assertThat(folder.resolve("home")).doesNotExist();
    }

    @Test
    void namesANewerFormat() throws IOException {
        byte[] newer = new String(archive(), ISO_8859_1)
                .replace("format 1,", "format 2,")
                .getBytes(ISO_8859_1);
        assertThat(restore(newer, folder.resolve("home"))).isOne();
        assertThat(err.toString()).contains("it has format 2, and this Tagwell reads format 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside", "config/../../outside", "FOLDER/outside", "config//a", "config/"})
    void refusesAnEntryThatIsNotAFileWithinTheHome(String name) throws IOException {
        assertThat(restore(archive("config/a", name.replace("FOLDER", folder.toString())), folder.resolve("home")))
                .isOne();
        assertThat(err.toString()).contains("is not a file within the home");
        assertThat(folder.toFile().list()).containsExactly("backup.zip");
    }

    @Test
    void aRestoreThatFailsHalfwayLeavesNothing() throws IOException {
        byte[] clashing = archive("config/a", "config/a/b");
        assertThat(restore(clashing, folder.resolve("new/home"))).isOne();
        assertThat(folder.resolve("new")).doesNotExist();

        Path given = Files.createDirectory(folder.resolve("given"));
        assertThat(restore(clashing, given)).isOne();
        assertThat(given).isEmptyDirectory();
    }

    @Test
    void restoresOnlyIntoAnEmptyHome() throws IOException {
        Path home = folder.resolve("home");
        Files.createDirectories(home.resolve("lost+found"));
        assertThat(restore(archive("config/a"), home)).isZero();
        assertThat(restore(archive("config/b"), home)).isOne();
        assertThat(err.toString()).contains("is not empty");
        assertThat(home.resolve("config").toFile().list()).containsExactly("a");
    }

    @Test
    void aHubDoesNotStartOnARestoreThatWasKilled() throws IOException {
        Home home = new Home(folder);
        Files.createFile(home.restoreMark());
        assertThatIOException().isThrownBy(home::claim).withMessageContaining("has not finished");
    }

    @Test
    void anEarlierBackupIsReplacedOnlyByAWholeOne() throws IOException {
        Path file =
                Files.writeString(Files.createDirectory(folder.resolve("safe")).resolve("hub.zip"), "yesterday's");
        byte[] whole = archive("config/a");

        assertThat(backUp(Arrays.copyOf(whole, whole.length - 1), file)).isOne();
        assertThat(err.toString()).contains("Nothing was saved");
        assertThat(file).hasContent("yesterday's");

        assertThat(backUp(whole, file)).isZero();
        assertThat(file).hasBinaryContent(whole);
        assertThat(mode(file)).isEqualTo("rw-------");
        assertThat(file.getParent().toFile().list()).containsExactly("hub.zip");
        assertThat(out.toString()).contains("Mind the database.");
    }

    @Test
    void aBackupWithoutHistoryIsKeptBesideTheEarlierOneAndFails() throws IOException {
        Path file = Files.writeString(folder.resolve("hub.zip"), "yesterday's");
        byte[] lacking = archiveWith(MANIFEST.replace("{", "{\"lacksHistory\":true,"), "config/a");

        assertThat(backUp(lacking, file)).isOne();
        assertThat(file).hasContent("yesterday's");
        assertThat(folder.resolve("hub.zip.without-history")).hasBinaryContent(lacking);
        assertThat(err.toString()).contains("hub.zip.without-history", "Mind the database.");
    }

    private static byte[] archive(String... names) throws IOException {
        return archiveWith(MANIFEST, names);
    }

    /** Each file holds its own name. */
    private static byte[] archiveWith(String manifest, String... names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BackupWriter writer = new BackupWriter(bytes)) {
            writer.add(BackupWriter.MANIFEST, MODIFIED, true, new ByteArrayInputStream(manifest.getBytes(UTF_8)));
            for (String name : names) {
                writer.add(name, MODIFIED, false, new ByteArrayInputStream(name.getBytes(UTF_8)));
            }
            writer.finish();
        }
        return bytes.toByteArray();
    }

    private int restore(byte[] archive, Path home) throws IOException {
        return run("restore", Files.write(folder.resolve("backup.zip"), archive), home);
    }

    private int backUp(byte[] reply, Path file) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/backup", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "application/zip");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
        try {
            Files.writeString(Files.createDirectories(folder.resolve("config")).resolve("admin.token"), "s3cret");
            Files.writeString(
                    Files.createDirectories(folder.resolve("data")).resolve("http.url"),
                    "http://127.0.0.1:" + server.getAddress().getPort());
            return run("backup", file, folder);
        } finally {
            server.stop(0);
        }
    }

    private int run(String command, Path file, Path home) {
        return Main.run(
                new PrintWriter(out), new PrintWriter(err), command, file.toString(), "--home", home.toString());
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
