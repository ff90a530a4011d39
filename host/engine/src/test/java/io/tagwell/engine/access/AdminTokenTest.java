package io.tagwell.engine.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminTokenTest {
    @TempDir
    Path home;

    private AdminToken openWith(String content) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("config")).resolve("admin.token"), content);
        return AdminToken.open(home, new LocalDisk());
    }

    @Test
    void theFirstStartMakesAPrivateTokenThatLasts() throws IOException {
        AdminToken first = AdminToken.open(home, new LocalDisk());
        Path file = home.resolve("config/admin.token");
        String token = Files.readString(file).strip();
        assertThat(token).hasSize(64);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(first.matches(token)).isTrue();
        assertThat(AdminToken.open(home, new LocalDisk()).matches(token)).isTrue();
        assertThat(List.of("", token.substring(1), token + "0")).noneMatch(first::matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"my-token", "my-token\n", "\uFEFF my-token\r\n\r\n"})
    void anOperatorsOwnTokenIsTakenHoweverItWasSaved(String content) throws IOException {
        assertThat(openWith(content).matches("my-token")).isTrue();
    }

    @Test
    void aFileWithNoUsableTokenIsRefused() {
        assertThatThrownBy(() -> openWith("")).hasMessageContaining("admin.token is empty");
        assertThatThrownBy(() -> openWith(" \n")).hasMessageContaining("admin.token is empty");
        assertThatThrownBy(() -> openWith("first\nsecond"))
                .hasMessageContaining("one word")
                .hasMessageNotContaining("second");
        assertThatThrownBy(() -> openWith("x".repeat(5000))).hasMessageContaining("4,096");
    }
}
