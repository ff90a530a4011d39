package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import io.tagwell.launcher.service.BackupWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.provider.MethodSource;

/** The input damages a backup, whose checksum is then made right. It is refused, or names only files within the home. */
class BackupFuzzTest {
    private static final Path HOME = Path.of("/hub");

    static Stream<byte[]> seeds() {
        return Inputs.hex("0000 01 00", "0100 03 2e2e2f", "0080 ff", "00f0 02 ffff");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        byte[] archive = Inputs.damage(archive(), input);
        int checked = archive.length - BackupWriter.CHECKSUM_DIGITS;
        if (checked > 0) {
            CRC32C checksum = new CRC32C();
            checksum.update(archive, 0, checked);
            ByteBuffer.wrap(archive)
                    .put(
                            checked,
                            HexFormat.of()
                                    .toHexDigits((int) checksum.getValue())
                                    .getBytes(UTF_8));
        }
        Path file = Files.write(Files.createTempFile("tagwell-fuzz", ".zip"), archive);
        try (BackupFile backup = BackupFile.open(file, "It")) {
            assertThat(backup.describe()).isNotBlank();
            for (BackupFile.Entry entry : backup.entries()) {
                assertThat(HOME.resolve(entry.name()).normalize().startsWith(HOME))
                        .isTrue();
                assertThat(entry.bytes()).isNotNegative();
                try (InputStream content = backup.read(entry.name())) {
                    content.transferTo(OutputStream.nullOutputStream());
                }
            }
        } catch (IOException refused) {
            assertThat(refused).isNotInstanceOf(NoSuchFileException.class);
        } finally {
            Files.delete(file);
        }
    }

    private static byte[] archive() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (BackupWriter writer = new BackupWriter(out)) {
            writer.add("config/a", 1_800_000_000_000L, true, new ByteArrayInputStream(new byte[40]));
            writer.add(
                    BackupWriter.MANIFEST,
                    1_800_000_000_000L,
                    false,
                    new ByteArrayInputStream("{\"notes\":[\"a\"]}".getBytes(UTF_8)));
            writer.finish();
        }
        return out.toByteArray();
    }
}
