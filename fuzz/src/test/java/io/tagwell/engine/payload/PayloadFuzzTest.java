package io.tagwell.engine.payload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.ValueType;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The first line picks a rule. What is taken can be stored, and guessing agrees with the format Json. */
class PayloadFuzzTest {

    private static final JsonFactory STRICT = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final DecodeContext CONTEXT = new DecodeContext() {
        @Override
        public boolean hasHeldNumber(String field) {
            return false;
        }

        @Override
        public void notice(String message) {}
    };

    static Stream<byte[]> seeds() {
        return Inputs.json(
                "\n{'a':{'value':1.5e3,'quality':'Bad'},'ts':1700000000,'b':[1, NaN,{'c':null}],'d':{}}",
                "\n[{'time':'2024-01-01T00:00:00Z','x':18446744073709551615},{'x':-inf,'\\ud800':'\\udc00'}]",
                "ids\n{'timestamp':1700000000000,'values':[{'id':'a.b.c','v':{'x':true},'q':false,'t':1700000000001},7]}",
                "z\n{'at':{'t':'2024-10-27 02:30:00'},'v':1e999}",
                "\n\uFEFF running ");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        int line = new String(input, ISO_8859_1).indexOf('\n');
        byte[] payload = Arrays.copyOfRange(input, line + 1, input.length);
        Optional<List<Reading>> guessed = decode(payload, DecoderRule.AUTO, line);
        for (Reading reading : guessed.orElse(List.of())) {
            assertThat(Topics.fault(reading.topic())).isEmpty();
            assertThat(reading.field().length()).isLessThanOrEqualTo(Limits.MAX_NAME_CHARS);
            assertThat(UTF_8.newEncoder().canEncode(reading.field() + " " + reading.value()))
                    .isTrue();
            if (reading.value().type() == ValueType.JSON) {
                try (JsonParser strict = STRICT.createParser(reading.value().asText())) {
                    assertThat(strict.nextToken()).isNotNull();
                    assertThat(strict.skipChildren().nextToken()).isNull();
                }
            }
        }
        decode(payload, DecoderRule.JSON, line)
                .ifPresent(stated -> assertThat(guessed).contains(stated));
    }

    private static Optional<List<Reading>> decode(byte[] payload, String format, int variant) {
        boolean zoned = variant == 1;
        DecoderRule rule = new DecoderRule(
                TopicFilter.parse("#"),
                format,
                zoned ? "at.t" : null,
                zoned ? ZoneId.of("Europe/Berlin") : null,
                variant == 2 ? new DecoderRule.TagList("", "n", "v.x", "t", "q") : null,
                variant == 3,
                null);
        try {
            return Optional.of(PayloadDecoder.decode("plant", payload, 1_800_000_000_000_000L, rule, CONTEXT));
        } catch (RefusedPayloadException refused) {
            return Optional.empty();
        }
    }
}
