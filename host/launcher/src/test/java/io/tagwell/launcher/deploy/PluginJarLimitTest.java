package io.tagwell.launcher.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.launcher.service.Deployment.RefusedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginJarLimitTest {
    private static final int METHOD_IN_DIRECTORY = 10;

    @Test
    void aSmallJarThatUnpacksToOverAGibibyteIsRefusedWhateverSizeItClaims(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("zeros.jar"), jarOf(deflatedZeros(1025)));

        assertThatThrownBy(new PluginJar("zeros", "1.0.0", "deploy/zeros.jar", file)::verify)
                .isInstanceOf(RefusedException.class)
                .hasMessage("it unpacks to more than the limit of 1024 MiB");
    }

    /** One mebibyte is deflated, and repeated. */
    private static byte[] deflatedZeros(int mebibytes) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        deflater.setInput(new byte[1 << 20]);
        byte[] block = new byte[1 << 16];
        int length = deflater.deflate(block, 0, block.length, Deflater.FULL_FLUSH);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int n = 0; n < mebibytes; n++) {
            all.write(block, 0, length);
        }
        deflater.finish();
        all.write(block, 0, deflater.deflate(block));
        deflater.end();
        return all.toByteArray();
    }

    /** The bytes are stored as they are, and then declared to be deflated. */
    private static byte[] jarOf(byte[] deflated) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(deflated);
        ZipEntry entry = new ZipEntry("zeros");
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(deflated.length);
        entry.setCrc(checksum.getValue());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(entry);
            zip.write(deflated);
        }
        byte[] jar = bytes.toByteArray();
        jar[bytes.toString(ISO_8859_1).lastIndexOf("PK\1\2") + METHOD_IN_DIRECTORY] = ZipEntry.DEFLATED;
        return jar;
    }
}
