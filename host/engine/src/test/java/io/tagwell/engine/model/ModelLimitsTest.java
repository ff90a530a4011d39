package io.tagwell.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.engine.model.live.ModelText;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A model's limits from both sides. Those of its types are in {@link WorldTest}. */
class ModelLimitsTest {
    private static World compile(String rest) throws FaultyModelException {
        String text = "{'types':[{'uri':'u:T'}]," + rest + "}";
        return WorldCompiler.compile(
                new WorldId("main", "default"),
                1,
                ModelText.parse(text.replace('\'', '"').getBytes(UTF_8)));
    }

    private static String joined(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    private static void assertLimit(int most, IntFunction<String> model, String named) throws FaultyModelException {
        assertThat(compile(model.apply(most))).isNotNull();
        assertThatThrownBy(() -> compile(model.apply(most + 1)))
                .isInstanceOf(FaultyModelException.class)
                .hasMessageContaining(named);
    }

    @Test
    void patternsAndUrisAreLimitedByName() throws FaultyModelException {
        assertLimit(
                1000,
                count -> "'patterns':["
                        + joined(count, i -> "{'topic':'t" + i + "/{a}','type':'u:T','uri':'u:" + i + ":{a}'},") + "]",
                "1000 patterns");
        assertLimit(
                32,
                count -> "'patterns':[{'topic':'t/{a}','type':'u:T','uri':'u" + ":{a}".repeat(count) + "'}]",
                "32 placeholders");
        assertLimit(
                2048, length -> "'instances':[{'type':'u:T','uri':'" + "u".repeat(length) + "'}]", "2048 characters");
    }

    @Test
    void aFileHasAtMost64MiB() throws FaultyModelException {
        ModelText.checkSize(new byte[64 << 20]);
        assertThatThrownBy(() -> ModelText.parse(new byte[(64 << 20) + 1])).hasMessageContaining("64 MiB");
    }

    @Test
    void faultsPastAThousandAreCounted() {
        assertThatThrownBy(() -> compile("'instances':[" + "1,".repeat(1003) + "]"))
                .hasMessageEndingWith("There are 3 more faults than these 1000");
    }
}
