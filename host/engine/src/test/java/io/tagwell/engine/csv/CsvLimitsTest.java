package io.tagwell.engine.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each limit of an import from both sides, and files that took quadratic time. */
class CsvLimitsTest {
    private static final String TIME = "2024-01-31T00:00:00Z";

    private static CsvFile check(String text, String format) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        return CsvFile.check(
                () -> new ByteArrayInputStream(bytes), new CsvOptions(ZoneOffset.UTC, format, UTF_8, null));
    }

    private static void assertRefused(String text, String limit) {
        assertThatThrownBy(() -> check(text, null))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(limit);
    }

    private static String joined(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    /** A different text for each number, of two spellings for its bits. */
    private static String spelt(int number, String zero, String one) {
        return joined(17, bit -> (number >> bit & 1) == 0 ? zero : one);
    }

    @Test
    void aFileHasAtMost32768ColumnsEvenOfDates() throws IOException {
        IntFunction<String> file = columns ->
                "time" + joined(columns - 1, i -> ",c" + i) + "\n2024-01-31" + ",2024-01-31".repeat(columns - 1);
        assertThat(check(file.apply(32_768), null).rows()).isOne();
        assertRefused(file.apply(32_769), "32,768 columns");
    }

    @Test
    void aFileHasAtMost100000SeriesEvenWithEqualHashes() throws IOException {
        String full = "time,field,value\n" + joined(100_000, i -> TIME + "," + spelt(i, "Aa", "BB") + ",1\n");
        assertThat(check(full, null).series()).hasSize(100_000);
        assertRefused(full + TIME + ",more,1\n", "100,000 series");
    }

    @Test
    void aFieldHasAtMost1024CharactersHoweverManyColumnsNameIt() throws IOException {
        assertThat(check("time," + "a".repeat(1024) + "\n" + TIME + ",1", null).series())
                .hasSize(1);
        assertRefused("time," + "a".repeat(1025) + "\n" + TIME + ",1", "1,024 characters");
        assertRefused(
                "time,value" + joined(10_000, i -> ",tag" + spelt(i, "_", "-")) + "\n" + TIME + ",1"
                        + ("," + "x".repeat(100)).repeat(10_000),
                "1,024 characters");
    }

    @Test
    void aDateFormatHasAtMost100Characters() throws IOException {
        String file = "time,a\n" + TIME + ",1";
        assertThat(check(file, "[".repeat(96) + "yyyy").rows()).isOne();
        assertThatThrownBy(() -> check(file, "[".repeat(97) + "yyyy")).hasMessageContaining("100 characters");
    }
}
