package io.tagwell.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.AclEntryPermission.READ_DATA;
import static java.nio.file.attribute.AclEntryPermission.WRITE_ACL;
import static java.nio.file.attribute.AclEntryPermission.WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on any system, with a stand-in for the way that Windows renames while a reader has the target open. */
class WindowsDiskTest {
    @TempDir
    Path folder;

    private final Disk disk = new WindowsDisk(WindowsDiskTest::moveUnlessTaken);

    private static void moveUnlessTaken(Path from, Path to) throws IOException {
        if (Files.exists(to)) {
            throw new AccessDeniedException(to.toString());
        }
        Files.move(from, to);
    }

    @Test
    void replacesAFileUnderItsReader() throws IOException {
        Path file = folder.resolve("file");
        disk.replace(file, "old".getBytes(UTF_8));
        try (ReadableFile before = disk.read(file)) {
            disk.replace(file, "new".getBytes(UTF_8));
            assertThat(content(before)).asString().isEqualTo("old");
        }
        assertThat(file).hasContent("new");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void aCrashBetweenTheTwoStepsLeavesTheOldContent() throws IOException {
        Path file = folder.resolve("file");
        disk.replace(file, "old".getBytes(UTF_8));
        AtomicInteger moves = new AtomicInteger();
        Disk dying = new WindowsDisk((from, to) -> {
            if (moves.incrementAndGet() > 2) {
                throw new IOException("down");
            }
            moveUnlessTaken(from, to);
        });
        assertThatThrownBy(() -> dying.replace(file, "new".getBytes(UTF_8))).hasMessage("down");
        assertThat(file).doesNotExist();

        assertThat(disk.exists(file)).isTrue();
        assertThat(disk.list(folder)).containsExactly(file, folder.resolve("file.tmp"));
        try (ReadableFile in = disk.read(file)) {
            assertThat(content(in)).asString().isEqualTo("old");
        }
    }

    @Test
    void openingAFolderBringsBackWhatStoodAside() throws IOException {
        Files.writeString(folder.resolve("bridge.config.stepped-aside"), "old");
        disk.createDirectories(folder);
        assertThat(folder.resolve("bridge.config")).hasContent("old");
    }

    @Test
    void aFormerFileThatACrashLeftNeverComesBack() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "new");
        Files.writeString(folder.resolve("file.stepped-aside"), "old");
        assertThat(disk.list(folder)).containsExactly(file);
        disk.delete(file);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void movesMoreThanOneTransferHolds() throws IOException {
        byte[] bytes = new byte[700_001];
        new Random(1).nextBytes(bytes);
        Path file = folder.resolve("file");
        disk.replace(file, bytes);
        disk.resync(file, 13);
        try (ReadableFile in = disk.read(file)) {
            assertThat(content(in)).isEqualTo(bytes);
        }
    }

    @Test
    void aNewFileIsForItsOwnerAndTheAdministrators() {
        List<AclEntry> inherited = List.of(
                allow("Administratoren", READ_DATA, WRITE_DATA, WRITE_ACL),
                allow("Benutzer", READ_DATA),
                allow("Authentifizierte Benutzer", READ_DATA, WRITE_DATA));
        assertThat(WindowsDisk.privateTo(() -> "tagwell", inherited))
                .extracting(entry -> entry.principal().getName())
                .containsExactly("Administratoren", "tagwell");
    }

    private static AclEntry allow(String name, AclEntryPermission... permissions) {
        return AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(() -> name)
                .setPermissions(permissions)
                .build();
    }

    private static byte[] content(ReadableFile file) throws IOException {
        byte[] bytes = new byte[(int) file.size()];
        assertThat(file.read(0, ByteBuffer.wrap(bytes))).isEqualTo(bytes.length);
        return bytes;
    }
}
