package io.tagwell.runtime.tls;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PemLimitTest {
    @Test
    void aFileHasAtMost4MiB(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("ca.pem"), " ".repeat(4 << 20));
        assertThatThrownBy(() -> Pem.certificates(file.toString(), "CA")).hasMessageContaining("no BEGIN CERTIFICATE");
        Files.writeString(file, " ".repeat((4 << 20) + 1));
        assertThatThrownBy(() -> Pem.certificates(file.toString(), "CA")).hasMessageContaining("4 MiB");
    }
}
