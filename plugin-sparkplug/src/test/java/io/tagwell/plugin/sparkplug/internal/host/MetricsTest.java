package io.tagwell.plugin.sparkplug.internal.host;

import static io.tagwell.plugin.sparkplug.internal.host.Wire.T0;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.aliased;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.bdSeq;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.born;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.integer;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.payload;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.plugin.sparkplug.internal.wire.Compression;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.PropertySets;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest {
    private final Bench hub = new Bench();

    @Test
    void dataTakesItsNameAndTypeFromTheBirth() throws IOException {
        hub.receive(
                "NBIRTH/n",
                payload(
                        0,
                        integer("temp", 7, 1),
                        born("small", 8, DataType.INT8).setIntValue(251)));
        hub.restart();
        hub.receive(
                "NDATA/n",
                payload(1, aliased(7, (int) 4_294_967_256L, T0 + 1), aliased(8, (int) 4_294_967_291L, T0 + 1)));
        assertThat(hub.current("n:temp")).isEqualTo("-40");
        assertThat(hub.history("n:small")).containsExactly("-5", "-5");
        assertThat(hub.sent).isEmpty();
    }

    @Test
    void anAliasThatTwoDevicesShareIsReadWithinEachWithOneWarning() {
        for (int birth = 0; birth < 2; birth++) {
            hub.receive("NBIRTH/n", payload(0));
            hub.receive("DBIRTH/n/a", payload(1, integer("x", 1, 0)));
            hub.receive("DBIRTH/n/b", payload(2, integer("y", 1, 0)));
            hub.pass(200);
        }
        hub.receive("DDATA/n/a", payload(3, aliased(1, 5, T0 + 1)));
        hub.receive("DDATA/n/b", payload(4, aliased(1, 6, T0 + 1)));
        assertThat(List.of(hub.current("n/a:x"), hub.current("n/b:y"))).containsExactly("5", "6");
        assertThat(hub.events()).singleElement().asString().contains("one alias to several");
    }

    @Test
    void anAliasThatIsAmbiguousWithinADeviceIsNotGuessed() {
        hub.receive("NBIRTH/n", payload(0, integer("x", 0, 1), integer("y", 0, 2)));
        hub.receive("NDATA/n", payload(1, aliased(0, 9, T0), integer("y", 0, 3)));
        assertThat(List.of(hub.current("n:x"), hub.current("n:y"))).containsExactly("1", "3");
        assertThat(hub.refusals).singleElement().asString().contains("alias 0");
    }

    @Test
    void aTemplatesDataLeavesTheOtherMembersAlone() {
        hub.receive(
                "NBIRTH/n",
                payload(
                        0,
                        template("Motor", null, integer("rpm", 1, 0), integer("amps", 2, 0)),
                        template(
                                        "M1",
                                        "Motor",
                                        integer("rpm", 1, 10),
                                        integer("amps", 2, 20),
                                        template("fan", "Fan", integer("on", 3, 1)))
                                .setAlias(9)));
        hub.receive(
                "NDATA/n",
                payload(
                        1,
                        template("", "Motor", Metric.newBuilder().setName("rpm").setIntValue(11))
                                .setAlias(9)));
        assertThat(hub.history("n:M1.rpm")).containsExactly("10", "11");
        assertThat(hub.history("n:M1.amps")).containsExactly("20");
        assertThat(hub.history("n:Motor.rpm")).isEmpty();
        hub.receive("NDATA/n", payload(2, Metric.newBuilder().setAlias(9).setIsNull(true)));
        assertThat(hub.history("n:M1.fan.on")).containsExactly("1", "null");
        assertThat(hub.refusals).isEmpty();
    }

    @Test
    void aHistoricalValueIsNeverCurrentAndATransientOneNeverHistory() {
        hub.receive(
                "NBIRTH/n",
                payload(0, bdSeq(0), integer("x", 1, 80), integer("blink", 2, 1).setIsTransient(true)));
        hub.receive(
                "NDATA/n",
                payload(
                        1,
                        aliased(1, 60, T0 - 120_000).setIsHistorical(true),
                        aliased(1, 70, T0 + 5).setIsHistorical(true)));
        assertThat(hub.history("n:x")).containsExactly("80", "60", "70");
        assertThat(hub.current("n:x")).isEqualTo("80");
        hub.receive("NDEATH/n", payload(-1, bdSeq(0)));
        assertThat(hub.current("n:blink")).isEqualTo("1@500");
        assertThat(hub.history("n:blink")).isEmpty();
    }

    @Test
    void qualityNullsAndWrongClocksShow() {
        hub.receive(
                "NBIRTH/n",
                payload(
                        0,
                        integer("bad", 1, 1).setProperties(PropertySets.ofQuality(0)),
                        born("empty", 2, DataType.DOUBLE).setIsNull(true),
                        born("nan", 3, DataType.DOUBLE).setDoubleValue(Double.NaN),
                        integer("ahead", 4, 4).setTimestamp(T0 * 1000)));
        assertThat(Stream.of("bad", "empty", "nan", "ahead").map(field -> hub.current("n:" + field)))
                .containsExactly("1@0", "null", "null@0", "4@64");
        assertThat(hub.emitted.get(3)).contains(" " + T0 * 1000 + " ");
        assertThat(hub.events()).singleElement().asString().contains("10 minutes ahead");
    }

    @Test
    void messagesWithoutATimeNeverShareOne() {
        hub.receive("NBIRTH/n", payload(0, integer("x", 1, 0)));
        for (int seq = 1; seq <= 2; seq++) {
            hub.receive(
                    "NDATA/n",
                    payload(seq, aliased(1, seq, 0)).toBuilder()
                            .clearTimestamp()
                            .build());
        }
        assertThat(hub.emitted)
                .endsWith(
                        "sparkplug/g/n:x " + T0 * 1000 + " 1 CURRENT",
                        "sparkplug/g/n:x " + (T0 * 1000 + 1) + " 2 CURRENT");
    }

    @Test
    void aMetricThatCannotBeReadSpoilsNoOther() {
        hub.receive("NBIRTH/n", payload(0, integer("x", 1, 0), integer("y", 2, 0)));
        hub.receive(
                "NDATA/n",
                payload(
                        1,
                        Metric.newBuilder().setAlias(1).setStringValue("?"),
                        aliased(2, 5, T0),
                        integer("new", 3, 1)));
        assertThat(hub.current("n:y")).isEqualTo("5");
        assertThat(hub.current("n:new")).isNull();
        assertThat(hub.refusals)
                .containsExactly(
                        "The metric \"x\" cannot be read: Its type is Int32, but it holds text, and 1 more metrics cannot be read");
        assertThat(hub.sent).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GZIP", "DEFLATE"})
    void aCompressedPayloadGivesTheSameValues(String algorithm) {
        hub.receive("NBIRTH/n", Compression.wrap(payload(0, integer("x", 1, 42)).toByteArray(), algorithm));
        assertThat(hub.current("n:x")).isEqualTo("42");
    }

    @Test
    void theHubsOwnMessagesAreNotDecodedButAnotherHubsAre() {
        hub.receive(
                "NBIRTH/own",
                Payloads.own(hub.hubId()).addMetrics(integer("x", 1, 1)).build());
        hub.receive(
                "NBIRTH/other",
                Payloads.own("another").addMetrics(integer("x", 1, 1)).build());
        assertThat(hub.emitted).singleElement().asString().startsWith("sparkplug/g/other:x");
    }

    @Test
    void aBirthHasAtMost100000Metrics() throws IOException {
        hub.maxMetrics = 1_000_000;
        hub.restart();
        for (int count : List.of(100_000, 100_001)) {
            hub.receive(
                    "NBIRTH/n",
                    payload(
                            0,
                            IntStream.range(0, count)
                                    .mapToObj(i -> integer("m" + i, i, count))
                                    .toArray(Metric.Builder[]::new)));
        }

        assertThat(hub.current("n:m99999")).startsWith("100000");
        assertThat(hub.refusals).singleElement().asString().contains("100,000 metrics");
    }

    @Test
    void aBirthPastALimitIsRefusedAndLeavesTheLastOne() throws IOException {
        hub.maxMetrics = 10;
        hub.restart();
        hub.receive("NBIRTH/n", payload(0, integer("x", 1, 1)));
        hub.receive(
                "NBIRTH/n",
                payload(
                        0,
                        IntStream.range(0, 20)
                                .mapToObj(i -> integer("m" + i, i, i))
                                .toArray(Metric.Builder[]::new)));
        hub.receive("NBIRTH/n", payload(0, integer("x".repeat(1025), 1, 1)));
        assertThat(hub.refusals)
                .hasSize(2)
                .allMatch(reason -> reason.contains("limit of 10") || reason.contains("1,024"));
        assertThat(hub.emitted).hasSize(1);
    }

    @Test
    void nodesThatAreNeverBornLeaveRoomForThoseThatAre() {
        hub.receive("NBIRTH/n", payload(0, integer("x", 1, 1)));
        for (int ghost = 0; ghost < 26_000; ghost++) {
            hub.receive("NDATA/ghost" + ghost, payload(1));
        }
        hub.receive("NDATA/n", payload(1, aliased(1, 2, T0)));
        hub.receive("NBIRTH/late", payload(0, integer("x", 1, 3)));
        assertThat(List.of(hub.current("n:x"), hub.current("late:x"))).containsExactly("2", "3");
    }

    @Test
    void refusesASnapshotOfALaterVersion() {
        assertThatThrownBy(() -> hub.open(new byte[] {2})).hasMessageContaining("later plugin");
    }
}
