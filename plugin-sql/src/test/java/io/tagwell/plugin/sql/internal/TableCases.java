package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DataType;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tables that the plugin makes and fills. */
abstract class TableCases extends Cases {
    @Test
    void aTopicGivesALineForEachSampleAndRoundsNothing() throws Exception {
        try (Link link = topics("Table", "samples")) {
            link.land(TestLane.row(
                    "plant/é😀",
                    at(0) + 123_456,
                    Map.of(
                            "a",
                            Value.of(0.1 + 0.2),
                            "b",
                            Value.of(9_007_199_254_740_993L),
                            "c",
                            Value.ofUnsigned(-1),
                            "d",
                            Value.TRUE,
                            "e",
                            Value.of("null"),
                            "f",
                            Value.NULL,
                            "g",
                            Value.ofJson("[1,\"\\\\\"]"),
                            "h",
                            Value.ofBytes(new byte[] {-1}),
                            "i",
                            Value.of(Double.NaN),
                            "j",
                            Value.of(""))));
        }
        assertThat(rows("SELECT * FROM samples ORDER BY Field").get(0))
                .isEqualTo("plant/é😀|a|2026-05-28T20:26:40.123456Z|0.30000000000000004|null|192");
        assertThat(rows("SELECT Number, Text FROM samples WHERE Field > 'a' ORDER BY Field"))
                .containsExactly(
                        "null|9007199254740993",
                        "null|18446744073709551615",
                        "1|true",
                        "null|null",
                        "null|null",
                        "null|[1,\"\\\\\"]",
                        "null|/w==",
                        "null|NaN",
                        "null|");
        assertThat(rows("SELECT Field FROM samples WHERE Text IS NULL ORDER BY Field"))
                .containsExactly("a", "f");
    }

    @Test
    void everyTypeOfTheModelArrivesExactly() throws Exception {
        Map<DataType, Value> values = new TreeMap<>(Map.of(
                DataType.BOOLEAN,
                Value.TRUE,
                DataType.INT32,
                Value.of(Integer.MIN_VALUE),
                DataType.INT64,
                Value.of(Long.MIN_VALUE + 1),
                DataType.UINT32,
                Value.of(4_000_000_000L),
                DataType.UINT64,
                Value.ofUnsigned(-1),
                DataType.FLOAT,
                Value.of(1.1f),
                DataType.DECIMAL,
                Value.ofJson("12345678901234567890.123456789"),
                DataType.TEXT,
                Value.of("\"\n\\"),
                DataType.DATE_TIME,
                Value.of(253_402_300_799_999_999L),
                DataType.BYTES,
                Value.ofBytes(new byte[] {0, -1})));
        TestType type = TestType.named("urn:demo:Filler");
        Map<String, Value> cells = new HashMap<>();
        for (DataType each : values.keySet()) {
            type = type.with("urn:demo:p", List.of(each.name()), each);
            cells.put("p." + each, values.get(each));
        }
        String names = values.keySet().stream().map(each -> "p_" + each).collect(Collectors.joining(", "));
        try (Link link = typed(type, "Table", "wide")) {
            link.land(
                    link.lane.fullRow("a", cells),
                    link.lane.fullRow("b", Map.of()).asUnsampled());
        }
        try (Link link = typed(type, "Sql", "INSERT INTO wide SELECT * FROM {{source}}")) {
            link.land(link.lane.fullRow("a", cells));
        }
        String exact =
                "true|-2147483648|-9223372036854775807|4000000000|18446744073709551615|1.1|12345678901234567890.123456789|\"\n\\|9999-12-31T23:59:59.999999Z|00ff";
        assertThat(rows("SELECT " + names + " FROM wide ORDER BY InstanceUri"))
                .containsExactly(exact, exact, "null" + "|null".repeat(9));
        assertThat(rows("SELECT DISTINCT InstanceUri, Anchor, Watermark, IsHistorical FROM wide ORDER BY InstanceUri"))
                .containsExactly("a|2026-05-28T20:26:40Z|null|false", "b|null|null|false");
    }

    @Test
    void anUpsertLeavesAbsentCellsAloneAndNeverGoesBackInTime() throws Exception {
        try (Link link = typed(FILLER, "Table", "fillers", "KeyColumns", List.of("instanceuri"))) {
            link.land(
                    link.lane.fullRow("a", Map.of("speed", Value.of(1.0), "recipe", Value.of("lime"))),
                    link.lane.fullRow("A", Map.of("speed", Value.of(2.0), "recipe", Value.of("plum"))));
            link.land(
                    delta(link, "a", 1, "speed", Value.of(3.0)),
                    delta(link, "A", 1, "recipe", Value.NULL),
                    delta(link, "a", 2, "speed", Value.of(4.0)),
                    delta(link, "c", 2, "recipe", Value.of("new")),
                    delta(link, "a", 0, "speed", Value.of(-1.0)).asHistorical());
        }
        assertThat(rows("SELECT InstanceUri, speed, recipe FROM fillers"))
                .containsExactlyInAnyOrder("a|4|lime", "A|2|null", "c|null|new");
    }

    @Test
    void aTimeInTheKeyTakesLateRowsAndRepeats() throws Exception {
        try (Link link = topics("Table", "samples", "KeyColumns", List.of("Topic", "Field", "Time"))) {
            link.land(
                    sample("a", 5, "x", Value.of(1)),
                    sample("a", 5, "x", Value.of(2)),
                    sample("a", 1, "x", Value.of(3)).asHistorical());
            link.land(sample("a", 1, "x", Value.of("text")).asHistorical());
            String longest = new Random(1)
                    .ints(20_000, 'a', 'z')
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            assertThat(link.rejected(sample(longest, 1, "x", Value.of(1))))
                    .hasSize(target().vendor == Vendor.H2 ? 0 : 1);
        }
        assertThat(rows("SELECT Number, Text FROM samples WHERE Topic = 'a' ORDER BY Time"))
                .containsExactly("null|text", "2|null");
    }

    @Test
    void newPropertiesAddColumnsWhateverTheyAreCalled() throws Exception {
        List<String> names = List.of(
                "x\"`]); DROP TABLE fillers; -- ?",
                "select",
                "Anchor",
                "Temp",
                "temp",
                "é".repeat(40) + "1",
                "é".repeat(40) + "2",
                "😀 ",
                "a\\");
        TestType grown = FILLER;
        Map<String, Value> cells = new HashMap<>();
        for (String name : names) {
            grown = grown.with("urn:demo:" + name, DataType.INT32);
            cells.put(name, Value.of(cells.size()));
        }
        try (Link link = typed(FILLER, "Table", "fillers", "KeyColumns", List.of("InstanceUri"))) {
            link.land(delta(link, "a", 1, "speed", Value.of(1.5)));
        }
        for (int time = 0; time < 2; time++) {
            try (Link link = typed(grown, "Table", "fillers", "KeyColumns", List.of("InstanceUri"))) {
                link.land(link.lane.deltaRow("a", at(2), cells, Quality.GOOD));
            }
        }
        assertThat(rows("SELECT * FROM fillers"))
                .singleElement()
                .asString()
                .endsWith("|false|1.5|null|0|1|2|3|4|5|6|7|8");
        assertThat(rows("SELECT " + target().vendor.quote(names.get(0)) + " FROM fillers"))
                .containsExactly("0");
    }

    @Test
    void aMappedFieldGetsItsColumnWithItsFirstValue() throws Exception {
        try (Link link = topics("Table", "ovens", "SourceColumns", Map.of("Heat", "heat", "Door", "door"))) {
            link.land(sample("a", 1, "heat", Value.of(6)));
            assertThat(link.rejected(
                            sample("a", 2, "heat", Value.of(6.4)),
                            sample("a", 3, "door", Value.TRUE),
                            sample("a", 4, "heat", Value.of("hot")),
                            sample("a", 5, "heat", Value.of(9_007_199_254_740_993L))))
                    .containsExactly(2, 3);
        }
        assertThat(rows("SELECT Heat, Door FROM ovens ORDER BY Anchor"))
                .containsExactly("6|null", "6.4|null", "null|true");
    }

    @Test
    void aFractionIsNotRoundedIntoAnExistingColumn() throws Exception {
        target().execute("CREATE TABLE fillers (InstanceUri varchar(20), speed int)");
        try (Link link = typed(FILLER, "Table", "fillers", "KeyColumns", List.of("InstanceUri"))) {
            assertThat(link.rejected(
                            delta(link, "a", 1, "speed", Value.of(6.0)),
                            delta(link, "a", 2, "speed", Value.of(7.0)),
                            delta(link, "a", 3, "speed", Value.of(7.6)),
                            delta(link, "a", 4, "speed", Value.of(1e10))))
                    .containsExactly(2, 3);
        }
        assertThat(rows("SELECT InstanceUri, speed FROM fillers")).containsExactly("a|7");
    }

    @Test
    void aRowWithoutItsKeyIsRejected() throws Exception {
        try (Link link = typed(FILLER, "Table", "recipes", "KeyColumns", List.of("recipe"))) {
            assertThat(link.rejected(
                            delta(link, "a", 1, "speed", Value.of(1.0)),
                            delta(link, "a", 2, "recipe", Value.of("lime")),
                            delta(link, "b", 2, "recipe", Value.of("lime"))))
                    .containsExactly(0);
        }
        assertThat(rows("SELECT recipe, InstanceUri FROM recipes")).containsExactly("lime|b");
    }

    @Test
    void aMessageWithMoreSamplesThanAStatementTakesLandsWhole() throws Exception {
        Map<String, Value> fields =
                IntStream.range(0, 70_000).boxed().collect(Collectors.toMap(each -> "f" + each, each -> Value.NULL));
        try (Link link = topics("Table", "samples")) {
            link.land(TestLane.row("a", fields));
        }
        assertThat(rows("SELECT COUNT(*) FROM samples")).containsExactly("70000");
    }
}
