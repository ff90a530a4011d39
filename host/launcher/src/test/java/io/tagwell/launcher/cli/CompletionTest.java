package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    @ParameterizedTest
    @CsvSource({"hist, history", "client li, list", "user list --j, --json", "validate --ho, --home"})
    void bashCompletes(String typed, String offered, @TempDir Path folder) throws Exception {
        StringWriter script = new StringWriter();
        assertThat(Main.run(new PrintWriter(script), new PrintWriter(new StringWriter()), "completion"))
                .isZero();
        Path file = Files.writeString(folder.resolve("tagwell.bash"), script.toString());
        Process bash = new ProcessBuilder("bash", "-c", """
                source "$0"
                COMP_LINE="tagwell $1" COMP_WORDS=(tagwell $1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_tagwell
                echo "${COMPREPLY[@]}"
                """, file.toString(), typed).start();
        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(offered);
    }
}
