package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.store.disk.SimulatedDisk;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each limit of a configuration file, from both sides. */
class ConfigLimitsTest {
    private static Document parse(String text) throws UnreadableException {
        return Document.parse(text.replace('\'', '"').getBytes(UTF_8));
    }

    private static void assertLimit(int most, IntFunction<String> file, String named) throws UnreadableException {
        assertThat(parse(file.apply(most)).root().size()).isOne();
        assertThatThrownBy(() -> parse(file.apply(most + 1)))
                .isInstanceOf(UnreadableException.class)
                .hasMessageContaining(named);
    }

    @Test
    void whatAFileHoldsIsLimitedByName() throws UnreadableException {
        assertLimit(64, levels -> "{'a':".repeat(levels) + "1" + "}".repeat(levels), "64 deep");
        assertLimit(10_000, repeats -> "{" + "'a':1,".repeat(repeats + 1) + "}", "10,000 keys that are given twice");
        assertLimit(1000, digits -> "{'a':" + "1".repeat(digits) + "}", "1,000 digits");
        assertLimit(50_000, length -> "{'" + "a".repeat(length) + "':1}", "50,000 characters");
        assertLimit(10_000_000, tokens -> "{'a':[" + "'',".repeat(tokens - 5) + "]}", "10 million");
    }

    @Test
    void aFileHasAtMost16MiB() throws Exception {
        SimulatedDisk disk = new SimulatedDisk(1);
        disk.createDirectories(Path.of("/hub/config"));
        ConfigFile file = new ConfigFile(disk, Path.of("/hub"), ConfigFile.RECORDS);
        String full = "{}" + " ".repeat((16 << 20) - 2);
        file.write(full);
        assertThat(file.parse()).isEqualTo(Document.EMPTY);
        file.write(full + " ");
        assertThatThrownBy(file::parse).hasMessageContaining("16 MiB");
    }

    @Test
    void aLargeFileIsEditedInEveryRecordAtOnce() throws Exception {
        String before = IntStream.range(0, 30_000)
                .mapToObj(i -> "\"" + i + "\": {\"a\": 1},\n")
                .collect(Collectors.joining("", "{\n", "}" + " ".repeat(4 << 20)));
        String after = before.replace(": 1}", ": 2}");
        assertThat(Splicer.rewrite(before, parse(before).root(), parse(after).root()))
                .isEqualTo(after);
    }
}
