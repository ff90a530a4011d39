package io.tagwell.runtime.template;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.settings.Escaping;
import io.tagwell.fuzz.Inputs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A template and a value: printed tokens read the same, and no value adds a level or a wildcard to a topic. */
class TemplateFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "site/[instance.uri]/[[x]]/[ Topic . 2 ]\na/b#",
                "[instance.@name]?[type.label]\n..",
                "[instance.a . b]\n+",
                "{branch}[\n");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws UnresolvedTokenException {
        List<String> texts = Inputs.twoTexts(input);
        TokenTemplate template;
        try {
            template = TokenTemplate.parse(texts.get(0), Escaping.MQTT_TOPIC);
        } catch (IllegalArgumentException refused) {
            return;
        }
        for (Token token : template.tokens()) {
            assertThat(TokenTemplate.parse(token.toString(), Escaping.NONE).tokens())
                    .containsExactly(token);
        }
        String topic = template.resolve(token -> token.source() == Token.Source.TOPIC ? "level" : texts.get(1));
        assertThat(structure(topic)).isEqualTo(structure(template.literalText()));
    }

    private static String structure(String topic) {
        return topic.replaceAll("[^/+#]", "");
    }
}
