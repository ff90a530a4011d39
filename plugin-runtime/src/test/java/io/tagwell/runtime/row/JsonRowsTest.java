package io.tagwell.runtime.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class JsonRowsTest {
    private static final ObjectMapper STRICT = new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    private static final long TIME = 1_780_000_000_250_000L;
    private static final Instant EMITTED = Instant.parse("2026-05-28T20:27:00.123456789Z");

    /** Takes fields and values in turn. */
    private static RowContent row(int quality, Object... parts) {
        Cells cells = Cells.ofSize(parts.length / 2);
        for (int cell = 0; cell < cells.size(); cell++) {
            cells.set(
                    cell,
                    (String) parts[2 * cell],
                    (Value) parts[2 * cell + 1],
                    cell == 0 ? quality : Quality.GOOD,
                    TIME);
        }
        return RowContent.values("a/b", TIME, false, cells);
    }

    private static JsonNode parsed(RowContent row) throws IOException {
        return STRICT.readTree(UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(JsonRows.of(row, false, EMITTED)))
                .toString());
    }

    @Test
    void everyTypeIsWrittenExactly() {
        RowContent row = row(
                64,
                "d",
                Value.of(2.0),
                "u",
                Value.ofUnsigned(-1),
                "n",
                Value.NULL,
                "x",
                Value.of(Double.NaN),
                "t",
                Value.TRUE,
                "j",
                Value.ofJson("[1e999]"),
                "b",
                Value.ofBytes(new byte[] {1, 2}),
                "s",
                Value.of("\"é\n"));
        assertThat(new String(JsonRows.of(row, true, EMITTED), UTF_8)).isEqualTo("""
                {"instanceUri":"a/b","anchor":"2026-05-28T20:26:40.250Z","watermark":"2026-05-28T20:26:40.250Z",\
                "emitTime":"2026-05-28T20:27:00.123456Z","d":2.0,"u":18446744073709551615,"n":null,"x":null,"t":true,\
                "j":[1e999],"b":"AQI=","s":"\\"é\\n","quality":{"d":64}}""");
    }

    @Test
    void aKeyOfTheEnvelopeIsQualifiedAndNeverLost() throws IOException {
        JsonNode json = parsed(row(0, "quality", Value.of(1), "a/b:quality", Value.of(2), "anchor", Value.of(3)));
        assertThat(json.path("a/b:a/b:quality").asInt()).isEqualTo(1);
        assertThat(json.path("a/b:quality").asInt()).isEqualTo(2);
        assertThat(json.path("a/b:anchor").asInt()).isEqualTo(3);
        assertThat(json.path("quality")).hasToString("{\"a/b:a/b:quality\":0}");
    }

    @Property(seed = "1")
    void keysTextsAndNumbersReadBack(@ForAll String text, @ForAll long bits) throws IOException {
        double number = Double.longBitsToDouble(bits);
        JsonNode json = parsed(row(192, "k" + text, Value.of(text), "l", Value.of(bits), "d", Value.of(number)));
        assertThat(json.path("k" + text).textValue()).isEqualTo(text);
        assertThat(json.path("l").longValue()).isEqualTo(bits);
        assertThat(json.path("d").doubleValue()).isEqualTo(Double.isFinite(number) ? number : 0);
        assertThat(json.has("quality")).isFalse();
    }

    @Property(seed = "2", tries = 100)
    void surrogatePairsSurviveTheWritersBuffers(@ForAll @IntRange(max = 9000) int offset) throws IOException {
        String text = "x".repeat(offset) + "😀".repeat(5000);
        JsonNode json = parsed(row(192, text, Value.of(text), "j", Value.ofJson('"' + text + '"')));
        assertThat(json.path(text).textValue()).isEqualTo(text);
        assertThat(json.path("j").textValue()).isEqualTo(text);
    }

    @Test
    void halfASurrogatePairInTextHarmsNoNeighbour() throws IOException {
        String text = "a" + "😀".charAt(0) + "b" + "😀".charAt(1) + "😀".charAt(0);
        assertThat(parsed(row(192, "s", Value.of(text))).path("s").textValue()).isEqualTo(text);
    }

    @Test
    void aBatchKeepsItsSchemaAsLaterOnesGrowAndARawRowIsItsPayload() {
        GrowingSchema schema = new GrowingSchema();
        BoundSubscription subscription =
                new BoundSubscription("s", new Selection(TopicFilter.parse("#"), false, false, false), null, Map.of());
        Function<RowContent, Batch> batch = row -> new RowBatch(
                new Lane("l", Lane.Kind.LIVE),
                subscription,
                schema,
                List.of(new PlacedRow(new Position(1, 1, 0), row, Map.of())));
        List<Batch> batches = IntStream.range(0, 40)
                .mapToObj(i -> batch.apply(row(192, "f" + i, Value.NULL, "f", Value.NULL)))
                .toList();
        assertThat(batches.get(0).schema().columns()).extracting(Column::name).containsExactly("f0", "f");
        assertThat(batches.get(39).row(0).column(0))
                .isEqualTo(batches.get(39).schema().columns().get(40));
        assertThat(batches.get(39).row(0).column(1).index()).isEqualTo(1);
        assertThat(JsonRows.of(
                        batch.apply(RowContent.raw("a", TIME, false, new byte[] {-1}))
                                .row(0),
                        EMITTED))
                .containsExactly(-1);
    }
}
