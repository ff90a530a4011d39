package io.tagwell.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoHomeTest {
    @TempDir
    Path folder;

    @Test
    void refusesAFolderThatIsInUseAndWritesNothing() throws IOException {
        Files.createDirectory(folder.resolve("config"));

        assertThatIOException()
                .isThrownBy(() -> DemoHome.prepare(new Home(folder), Map.of(), Set.of()))
                .withMessageContaining("a home of its own");
        assertThat(folder.toFile().list()).containsExactly("config");
    }

    @Test
    void movesOffAPortThatIsTakenUnlessTheEnvironmentSetsIt() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            DemoHome.prepare(new Home(folder), Map.of("Http", port, "Broker", port), Set.of("SETTINGS__HTTP__PORT"));

            var settings = new ObjectMapper()
                    .readTree(folder.resolve("config/settings.config").toFile());
            assertThat(settings.at("/Broker/Port").asInt()).isGreaterThan(port);
            assertThat(settings.has("Http")).isFalse();
        }
    }
}
