package io.tagwell.launcher.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

class LoggingTest {
    private static final int FILE_BYTES = 100_000;

    private final LoggerContext context = new LoggerContext();

    @TempDir
    private Path root;

    @AfterEach
    void stop() {
        context.stop();
    }

    @Test
    void textFromOutsideCannotStartARecord() throws IOException {
        String forged = "x\r\n2026-01-01T00:00:00.000Z ERROR [main] Tagwell: forged\u001b[2J";
        logTo(root).warn("Topic {}", forged, new IOException(forged, new IllegalStateException(forged)));
        List<String> lines = Files.readAllLines(root.resolve("tagwell.log"));
        assertThat(lines.get(0))
                .endsWith("Topic x\\r\\n2026-01-01T00:00:00.000Z ERROR [main] Tagwell: forged\\u001b[2J");
        assertThat(lines.subList(1, lines.size()))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).startsWith("    ").doesNotContain("\u001b"));
    }

    @Test
    void keepsTheNewestTenFilesWhateverTheFolderIsCalled() {
        Path folder = root.resolve("plant (old) 100%d");
        Logger log = logTo(folder);
        for (int i = 0; i < 30; i++) {
            log.info("{} number {}", "x".repeat(FILE_BYTES), i);
        }
        assertThat(folder.toFile().list()).hasSize(10);
        assertThat(folder.resolve("tagwell.log")).content().endsWith("number 29\n");
        assertThat(folder.resolve("tagwell.1.log")).content().endsWith("number 28\n");
        assertThat(folder.resolve("tagwell.9.log")).content().endsWith("number 20\n");
    }

    private Logger logTo(Path folder) {
        context.setMDCAdapter(new LogbackMDCAdapter());
        Logging.attach(context, Logging.rotating(context, folder, FILE_BYTES));
        return context.getLogger("test");
    }
}
