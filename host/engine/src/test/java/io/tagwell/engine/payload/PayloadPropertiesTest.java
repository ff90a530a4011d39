package io.tagwell.engine.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class PayloadPropertiesTest {
    private static final ObjectMapper STRICT =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final List<String> WORDS =
            List.of("a", "b c", "nan", "-inf", "NaN", "\"", "\\", "é😀", "\n", "[", "", "x.y");
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            "\"",
            "\\",
            " ",
            "\0",
            "nan",
            "-INF",
            "+",
            "-",
            "1",
            "e",
            ".",
            "\\ud800",
            "null",
            "\"v\":",
            "\"ts\":",
            "\"value\":",
            "{\"id\":\"a\",\"v\":1},");
    private static final List<String> SEEDS = List.of(
            "{'ts':1780000000,'values':[{'id':'a.b','v':[1,NaN,'x'],'q':true,'t':'2026-05-28T20:26:40.5+00:00'},5,'s',{'n':-1.5e3}]}",
            "[{'value':{'x':[{}]},'quality':0},{'time':'1780000000.5','l':[-Infinity,'\\'']}]");

    @Property(seed = "11", tries = 500)
    void everyLeafComesOutOnceInOrderAndExact(@ForAll long seed, @ForAll boolean pretty) throws Exception {
        ObjectNode object = object(new Random(seed), 0);
        List<Reading> expected = new ArrayList<>();
        object.properties().forEach(member -> flatten(member.getKey(), member.getValue(), expected));
        String text = pretty ? object.toPrettyString() : object.toString();
        assertThat(new Decoding().of(text.getBytes(UTF_8))).isEqualTo(expected);
    }

    @Property(seed = "12", tries = 20_000)
    void damagedJsonGivesStorableValuesOrStaysText(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
        for (int edits = random.nextInt(3); edits >= 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), PIECES.get(random.nextInt(PIECES.size())));
        }
        List<Reading> readings = new Decoding().of(text.toString());
        assertThat(readings).isNotEmpty();
        for (Reading reading : readings) {
            assertThat(UTF_8.newEncoder().canEncode(reading.field() + reading.value()))
                    .isTrue();
            if (reading.value().type() == ValueType.JSON) {
                assertThat(STRICT.readTree(reading.value().asText()).isMissingNode())
                        .isFalse();
            }
        }
    }

    @Property(seed = "13", tries = 500)
    void everySpellingOfATimeGivesThatTime(
            @ForAll @LongRange(min = Times.YEAR_2000_MICROS, max = Decoding.ARRIVAL) long micros,
            @ForAll @IntRange(min = -48, max = 56) int quarterHours)
            throws Exception {
        String iso = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                Micros.toInstant(micros).atOffset(ZoneOffset.ofTotalSeconds(quarterHours * 900)));
        String seconds = BigDecimal.valueOf(micros, 6).toPlainString();
        for (String time : List.of(
                "'" + iso + "'",
                seconds,
                "'" + seconds + "'",
                BigDecimal.valueOf(micros, 3).toPlainString(),
                "" + micros,
                micros + "999")) {
            assertThat(new Decoding().of("{'ts':" + time + ",'v':1}"))
                    .as(time)
                    .extracting(Reading::timeMicros)
                    .containsExactly(micros);
        }
    }

    private static ObjectNode object(Random random, int depth) {
        ObjectNode object = NODES.objectNode();
        for (int members = random.nextInt(6); members > 0; members--) {
            object.set(WORDS.get(random.nextInt(WORDS.size())), node(random, depth + 1));
        }
        return object;
    }

    private static JsonNode node(Random random, int depth) {
        return switch (random.nextInt(depth < 4 ? 7 : 5)) {
            case 0 -> NODES.nullNode();
            case 1 -> NODES.booleanNode(random.nextBoolean());
            case 2 -> NODES.numberNode(random.nextLong() >> random.nextInt(64));
            case 3 -> NODES.numberNode(Math.scalb(random.nextGaussian(), random.nextInt(2000) - 1000));
            case 4 -> NODES.textNode(WORDS.get(random.nextInt(WORDS.size())));
            case 5 -> NODES.arrayNode().add(node(random, depth + 1)).add(node(random, depth + 1));
            default -> object(random, depth);
        };
    }

    private static void flatten(String path, JsonNode node, List<Reading> readings) {
        if (node.isObject() && !node.isEmpty()) {
            node.properties().forEach(member -> flatten(path + "." + member.getKey(), member.getValue(), readings));
            return;
        }
        Value value = switch (node.getNodeType()) {
            case NULL -> Value.NULL;
            case BOOLEAN -> Value.of(node.booleanValue());
            case NUMBER -> node.isDouble() ? Value.of(node.doubleValue()) : Value.of(node.longValue());
            case STRING -> Value.of(node.textValue());
            default -> Value.ofJson(node.toString());
        };
        readings.add(Decoding.untimed(path, value));
    }
}
