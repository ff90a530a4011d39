package io.tagwell.plugin.sparkplug.internal.edge;

import static io.tagwell.plugin.sparkplug.internal.edge.Stage.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.edge.StrictHost.Seen;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.tahu.message.model.MetricDataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("JavaUtilDate") // Tahu gives dates.
class SessionTest {
    private static final String FILLERS =
            "'fillers': {'Mode': 'Type', 'TypeUri': 'urn:d:Filler', 'DeviceId': '[instance.@name]'}";
    private static final TestType FILLER = TestType.named("urn:d:Filler")
            .with("urn:d:flow", DataType.DOUBLE)
            .with("urn:d:pressure", List.of("Data", "Value"), DataType.FLOAT);

    private Stage stage = new Stage("", Stage.TOPICS);

    private static RowContent temp(long second, double value) {
        return row("plant/oven", second, "temp", Value.of(value));
    }

    private void model(String subscription, TestType type) {
        stage = new Stage("", subscription);
        stage.lane = TestLane.of(stage.setup, type);
    }

    @Test
    void birthsCarryTheCurrentValuesWhichTheSnapshotDoesNotRepeat() {
        stage.current(temp(1, 180));
        stage.connect();
        stage.deliver(temp(1, 180));
        stage.deliver(temp(2, 180), temp(3, 181));

        assertThat(stage.host.log)
                .containsExactly("NBIRTH", "DBIRTH plant.oven", "DDATA plant.oven", "DDATA plant.oven");
        assertThat(stage.host.seen)
                .extracting(Seen::millis)
                .containsExactly(Stage.START_MILLIS + 1000, Stage.START_MILLIS + 2000, Stage.START_MILLIS + 3000);
    }

    @Test
    void aBatchIsConfirmedOnlyByARoundTripBehindItsLastMessage() {
        stage.connect();
        stage.answers = false;
        CompletableFuture<WriteResult> result = stage.write(temp(1, 1), temp(2, 2));
        assertThat(stage.unanswered).isEmpty();
        stage.pass(1000);

        stage.unanswered.get(0).complete(true);
        assertThat(result).as("after the round trip behind the births").isNotDone();
        stage.unanswered.get(1).complete(true);
        assertThat(result).isCompleted();
    }

    @Test
    void withoutAModelANumberIsADoubleUnlessItCannotBeOneExactly() {
        stage.current(TestLane.row(
                "t",
                Map.of(
                        "small",
                        Value.of(6L),
                        "round",
                        Value.of(1L << 60),
                        "odd",
                        Value.of(Long.MAX_VALUE),
                        "huge",
                        Value.ofUnsigned(-1),
                        "on",
                        Value.TRUE,
                        "list",
                        Value.ofJson("[1]"),
                        "raw",
                        Value.ofBytes(new byte[] {7}),
                        "none",
                        Value.NULL,
                        "",
                        Value.of("x"))));
        stage.connect();

        assertThat(stage.host.seen)
                .extracting(Seen::name, Seen::type, Seen::value)
                .containsExactlyInAnyOrder(
                        tuple("small", MetricDataType.Double, 6.0),
                        tuple("round", MetricDataType.Double, 0x1p60),
                        tuple("odd", MetricDataType.Int64, Long.MAX_VALUE),
                        tuple("huge", MetricDataType.UInt64, new BigInteger("18446744073709551615")),
                        tuple("on", MetricDataType.Boolean, true),
                        tuple("list", MetricDataType.String, "[1]"),
                        tuple("raw", MetricDataType.Bytes, new byte[] {7}),
                        tuple("none", MetricDataType.Double, null),
                        tuple("(empty)", MetricDataType.String, "x"));
    }

    @Test
    void theModelTypesMetricsWhichAreNullUntilSampled() {
        model(
                FILLERS,
                FILLER.with("urn:d:step", DataType.INT8)
                        .with("urn:d:count", DataType.UINT32)
                        .with("urn:d:since", DataType.DATE_TIME)
                        .with("urn:d:price", DataType.DECIMAL));
        stage.current(stage.lane.fullRow("urn:d:F1", Map.of()).asUnsampled());
        stage.connect();
        assertThat(stage.host.shown("F1").values()).hasSize(6).allMatch(metric -> metric.value() == null);

        stage.deliver(stage.lane.fullRow(
                "urn:d:F1",
                Map.of(
                        "pressure.Data.Value",
                        Value.of(1.5),
                        "step",
                        Value.of(-5L),
                        "count",
                        Value.of(4_000_000_000L),
                        "since",
                        Value.of(1_700_000_000_123_456L),
                        "price",
                        Value.of(0.1))));

        assertThat(stage.host.count("NBIRTH")).isOne();
        assertThat(stage.host.seen)
                .filteredOn(value -> value.kind().equals("DDATA"))
                .extracting(Seen::name, Seen::type, Seen::value)
                .containsExactlyInAnyOrder(
                        tuple("pressure/Data/Value", MetricDataType.Float, 1.5f),
                        tuple("step", MetricDataType.Int8, (byte) -5),
                        tuple("count", MetricDataType.UInt32, 4_000_000_000L),
                        tuple("since", MetricDataType.DateTime, new Date(1_700_000_000_123L)),
                        tuple("price", MetricDataType.Double, 0.1));
    }

    @Test
    void changesOfTheModelThatGiveNoRowAreNoticed() {
        model(FILLERS, FILLER);
        stage.current(stage.lane.fullRow("urn:d:F1", Map.of()).asUnsampled());
        stage.connect();
        stage.lane = TestLane.of(stage.setup, TestType.named("urn:d:Filler").with("urn:d:flow", DataType.INT32));
        stage.current(
                stage.lane.fullRow("urn:d:F1", Map.of()).asUnsampled(),
                stage.lane.fullRow("urn:d:F2", Map.of()).asUnsampled());
        stage.pass(30_000);

        assertThat(stage.host.count("NBIRTH")).isEqualTo(2);
        assertThat(stage.host.shown("F1").values())
                .extracting(Seen::name, Seen::type)
                .containsExactly(tuple("flow", MetricDataType.Int32));
        stage.current(stage.lane.fullRow("urn:d:F1", Map.of()).asUnsampled());
        stage.pass(30_000);
        assertThat(stage.host.log).endsWith("DBIRTH F2", "DDEATH F2");
    }

    @Test
    void aRemovedInstanceDiesAndOneThatWasNeverBornDoesNot() {
        model(FILLERS, FILLER);
        stage.current(stage.lane.fullRow("urn:d:F1", Map.of("flow", Value.of(1.0))));
        stage.connect();
        stage.current();
        stage.deliver(TestLane.removal("urn:d:F1", "F1"), TestLane.removal("urn:d:F0", "F0"));
        stage.rebirth();

        assertThat(stage.host.log).containsExactly("NBIRTH", "DBIRTH F1", "DDEATH F1", "NBIRTH");
    }

    @Test
    void aTypeDescriptionIsOneDeviceWithOneMetric() {
        model("'shape': {'Mode': 'TypeDescription', 'TypeUri': 'urn:d:Filler'}", FILLER);
        stage.current(FILLER.description(1));
        stage.connect();
        stage.deliver(FILLER.description(2));

        assertThat(stage.host.log).containsExactly("NBIRTH", "DBIRTH Filler", "DDATA Filler");
        assertThat(stage.host.shown("Filler").values())
                .extracting(Seen::name, Seen::value)
                .containsExactly(tuple(
                        "TypeDescription", new String(FILLER.description(2).payload(), UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({"192,192", "216,192", "64,500", "500,500", "0,0", "24,0"})
    void qualityIsTheNearestThatSparkplugHas(int code, int sent) {
        stage.current(temp(0, 1));
        stage.connect();
        stage.deliver(row("plant/oven", 1, "temp", Value.of(1.0), code));

        assertThat(stage.host.shown("plant.oven").get("temp").quality()).isEqualTo(sent);
    }

    @Test
    void aThousandTopicsWithinSecondsBringOneRebirthEvenIfMostRowsAreStillInTheHub() {
        stage.connect();
        List<RowContent> all = new ArrayList<>();
        for (int topic = 0; topic < 1000; topic++) {
            all.add(row("t/" + topic, 1, "v", Value.of((double) topic)));
            if (topic < 128) {
                var unused = stage.write(all.get(topic));
            }
            if (topic % 25 == 24) {
                stage.current(all.toArray(RowContent[]::new));
                stage.pass(100);
            }
        }
        stage.pass(1500);
        assertThat(stage.write(all.subList(128, 1000).toArray(RowContent[]::new)))
                .isCompleted();

        assertThat(stage.host.count("NBIRTH")).isEqualTo(2);
        assertThat(stage.host.story("v")).hasSize(1000).doesNotHaveDuplicates();
    }

    @Test
    void otherDevicesFlowWhileOneWaitsForItsBirth() {
        stage.current(temp(0, 1));
        stage.connect();

        assertThat(stage.write(row("new", 1, "v", Value.TRUE))).isNotDone();
        assertThat(stage.write(temp(1, 2))).isCompleted();
    }

    @Test
    void aRebirthShowsWhatTheRowsHaveReachedAndNotWhatTheHubHas() {
        stage.current(temp(1, 1));
        stage.connect();
        stage.current(temp(4, 4));
        stage.deliver(temp(2, 2));
        stage.rebirth();
        stage.deliver(temp(3, 3), temp(4, 4));

        assertThat(stage.host.story("temp")).containsExactly("1.0", "2.0", "2.0", "3.0", "4.0");
    }

    @Test
    void rowsThatABirthHasOvertakenAreHistory() {
        stage.current(temp(3, 3));
        stage.connect();
        stage.deliver(temp(1, 1), temp(2, 2), temp(3, 3), temp(4, 4));

        assertThat(stage.host.story("temp")).containsExactly("3.0", "(1.0)", "(2.0)", "4.0");
    }

    @Test
    void aSampleOlderThanAStaleMarkerIsThePresent() {
        stage.current(row("plant/oven", 9, "temp", Value.of(1.0), Quality.STALE));
        stage.connect();
        stage.deliver(temp(5, 2));

        assertThat(stage.host.story("temp")).containsExactly("1.0", "2.0");
    }

    @Test
    void aClockThatWasSetBackAfterABirthLeavesNoWrongValue() {
        stage.current(temp(900, 1));
        stage.connect();
        stage.current(temp(5, 2));
        stage.deliver(temp(5, 2));
        stage.pass(2500);
        stage.deliver(temp(6, 3));

        assertThat(stage.host.story("temp")).containsExactly("1.0", "(2.0)", "2.0", "3.0");
    }

    @Test
    void aValueOfAnotherTypeIsDeclaredAnew() {
        stage.current(temp(0, 1));
        stage.connect();
        stage.deliver(temp(1, 2), row("plant/oven", 2, "temp", Value.of("ERR")), temp(3, 3));

        assertThat(stage.host.seen)
                .extracting(Seen::kind, Seen::value)
                .containsExactly(
                        tuple("DBIRTH", 1.0), tuple("DDATA", 2.0), tuple("DBIRTH", "ERR"), tuple("DBIRTH", 3.0));
    }

    @Test
    void aFieldThatKeepsChangingTypeIsTextUntilItStops() {
        stage.current(temp(0, 0));
        stage.connect();
        for (int second = 1; second <= 200; second++) {
            stage.deliver(second % 2 == 0 ? temp(second, second) : row("plant/oven", second, "temp", Value.of("ERR")));
            stage.pass(5000);
        }
        assertThat(stage.host.count("NBIRTH")).isEqualTo(4);
        assertThat(stage.host.story("temp")).hasSize(201).endsWith("ERR", "200.0");

        stage.pass(600_000);
        stage.deliver(temp(2000, 7));
        assertThat(stage.host.shown("plant.oven").get("temp").value()).isEqualTo(7.0);
    }

    @Test
    void theBacklogIsDeclaredAndPackedAndLeavesThePresentAlone() {
        stage.current(temp(9, 9));
        stage.connect();
        stage.deliver(
                temp(1, 1).asHistorical(),
                row("gone", 1, "v", Value.TRUE).asHistorical(),
                temp(2, 2).asHistorical());
        stage.pass(15_000);

        assertThat(stage.host.log)
                .containsExactly(
                        "NBIRTH",
                        "DBIRTH plant.oven",
                        "DDATA plant.oven",
                        "NBIRTH",
                        "DBIRTH plant.oven",
                        "DBIRTH gone",
                        "DDATA gone",
                        "DDEATH gone");
        assertThat(stage.host.story("temp")).containsExactly("9.0", "(1.0)", "(2.0)", "9.0");
        assertThat(stage.host.story("v")).containsExactly("null", "(true)");
    }

    @Test
    void valuesThatABirthHasNoRoomForFollowIt() {
        stage = new Stage("'MaxPacketBytes': 1024,", Stage.TOPICS);
        Value text = Value.of("é".repeat(300));
        stage.current(TestLane.row("t", Map.of("a", text, "b", text, "c", text)));
        stage.connect();

        assertThat(stage.host.log).containsExactly("NBIRTH", "DBIRTH t", "DDATA t", "DDATA t");
        assertThat(stage.host.shown("t").values())
                .extracting(Seen::value)
                .containsExactly(text.asText(), text.asText(), text.asText());
    }

    @Test
    void whatNoPacketCanHoldIsRejectedAndBringsNoFurtherRebirths() {
        stage = new Stage("'MaxPacketBytes': 1024,", Stage.TOPICS);
        RowContent wide = TestLane.row(
                "wide", IntStream.range(0, 100).boxed().collect(Collectors.toMap(n -> "field" + n, n -> Value.TRUE)));
        RowContent large = row("large", 1, "v", Value.of("x".repeat(1000)));
        stage.current(wide, large);
        stage.connect();

        assertThat(stage.deliver(wide, large).rejections())
                .extracting(Rejection::reason)
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("birth of wide has no room", "1024"),
                        reason -> assertThat(reason).contains("too large", "1024"));
        stage.pass(30_000);
        assertThat(stage.host.count("NBIRTH")).isOne();
    }

    @Test
    void requestsDuringARebirthAreAnsweredTogether() {
        stage.answers = false;
        stage.connect();
        IntStream.range(0, 50).forEach(request -> stage.rebirth());
        stage.answers = true;
        stage.unanswered.get(0).complete(true);
        stage.pass(5000);

        assertThat(stage.host.log).containsExactly("NBIRTH", "NBIRTH");
    }

    @Test
    void topicsThatShareADeviceAndAMetricAreReported() {
        stage.connect();
        stage.deliver(row("a/b.c", 1, "v", Value.TRUE), row("a.b/c", 2, "v", Value.FALSE));

        assertThat(stage.context.events()).singleElement().asString().contains("Several instances", "a.b.c");
    }
}
