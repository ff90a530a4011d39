package io.tagwell.engine.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Value;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PayloadLimitsTest {
    private final Decoding decode = new Decoding();

    private static String joined(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(","));
    }

    private void assertRefused(String payload, String limit) {
        assertThatThrownBy(() -> decode.of(payload))
                .isInstanceOf(RefusedPayloadException.class)
                .hasMessageContaining(limit);
    }

    @Test
    void aMessageHasAtMost16MiB() throws Exception {
        assertThat(decode.of("x".repeat(16 << 20))).hasSize(1);
        assertRefused("x".repeat((16 << 20) + 1), "16 MiB");
    }

    @Test
    void jsonHasAtMost64Levels() throws Exception {
        assertThat(decode.of("{'a':".repeat(64) + "1" + "}".repeat(64))).hasSize(1);
        assertThat(decode.of("[".repeat(64) + "]".repeat(64))).hasSize(1);
        assertRefused("{'a':".repeat(65) + "1" + "}".repeat(65), "64 levels");
        assertRefused("[".repeat(1_000_000), "64 levels");
    }

    @Test
    void aMessageHasAtMost100000SamplesNotCountingTimesAndIds() throws Exception {
        assertThat(decode.of("{'ts':1780000000," + joined(100_000, i -> "'k" + i + "':1") + "}"))
                .hasSize(100_000);
        assertThat(decode.of("{'values':[" + joined(100_000, i -> "{'id':'k" + i + "','v':1,'q':true,'t':1780000000}")
                        + "]}"))
                .hasSize(100_000);
        assertThat(decode.of("{'values':[" + joined(200_000, i -> "{'a':1}") + "]}"))
                .hasSize(1);
        assertRefused("{" + joined(100_001, i -> "'k" + i + "':1") + "}", "100,000 samples");
        assertRefused("[" + joined(500_000, i -> "{'a':1}") + "]", "100,000 samples");
    }

    @Test
    void namesAreLimitedAloneAndTogether() throws Exception {
        assertThat(decode.of("{'" + "k".repeat(1024) + "':1}")).hasSize(1);
        assertRefused("{'" + "k".repeat(1025) + "':1}", "1,024 characters");
        assertRefused("{'" + "k".repeat(600) + "':{'" + "k".repeat(600) + "':1}}", "1,024 characters");
        assertRefused("{'values':[{'id':'" + "k".repeat(1025) + "','v':1}]}", "1,024 characters");
        assertRefused(
                "{'" + "k".repeat(1000) + "':{" + joined(100_000, i -> "'" + i + "':1") + "}}", "names a message");
    }

    @Test
    void numbersOfMillionsOfDigitsAreTaken() throws Exception {
        String digits = "7".repeat(4_000_000);
        assertThat(decode.of("{'ts':" + digits + ",'b':0." + digits + ",'time':'" + digits + "'}"))
                .extracting(Reading::value)
                .containsExactly(Value.ofJson(digits), Value.of(7.0 / 9), Value.of(digits));
    }

    @Test
    void keysWithEqualHashesAreTaken() throws Exception {
        IntFunction<String> colliding =
                i -> Integer.toBinaryString(i | 1 << 16).replace("0", "Aa").replace("1", "BB");
        assertThat(decode.of("{" + joined(1 << 16, i -> "'" + colliding.apply(i) + "':1") + "}"))
                .hasSize(1 << 16);
    }
}
