package io.tagwell.plugin.sparkplug.internal.host;

import static io.tagwell.plugin.sparkplug.internal.host.Wire.T0;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.aliased;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.bdSeq;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.born;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.integer;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.payload;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import java.io.IOException;
import java.util.function.Consumer;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** At first the alias 1 is the speed and 2 the heat. */
class MissedBirthsTest {
    /** Each way to miss a birth, with the {@code seq} of the data that comes next. An unbroken count would give 3. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Miss {
        SOURCE_AWAY_AND_THE_COUNT_FITS(3, hub -> hub.interrupt(hub.origin)),
        SOURCE_AWAY(40, hub -> hub.interrupt(hub.origin)),
        GAP(5, hub -> {}),
        GAP_GIVEN_UP(6, hub -> {
            hub.receive("NDATA/n", payload(5));
            hub.pass(2000);
        }),
        COUNT_STARTS_OVER(2, hub -> {}),
        DEATH_AND_THE_COUNT_FITS(3, hub -> hub.receive("NDEATH/n", payload(-1, bdSeq(0)))),
        UNREADABLE_NODE_BIRTH(3, hub -> hub.receive("spBv1.0/g/NBIRTH/n", new byte[] {-1}));

        final int seq;
        final Consumer<Bench> happen;

        Miss(int seq, Consumer<Bench> happen) {
            this.seq = seq;
            this.happen = happen;
        }
    }

    private final Bench hub = new Bench();

    @BeforeEach
    void beBorn() {
        births(0, 1, 2);
        data(2, 11);
    }

    private void births(int session, int speedAlias, int heatAlias) {
        hub.receive("NBIRTH/n", payload(0, bdSeq(session)));
        hub.receive("DBIRTH/n/d", payload(1, integer("speed", speedAlias, 10), integer("heat", heatAlias, 20)));
    }

    private void data(int seq, int value) {
        hub.receive("DDATA/n/d", payload(seq, aliased(1, value, T0)));
    }

    @ParameterizedTest
    @EnumSource
    void dataIsRefusedIfTheNextBirthHasOtherAliases(Miss miss) throws IOException {
        miss.happen.accept(hub);
        hub.refusals.clear();
        data(miss.seq, 99);
        hub.pass(2000);
        assertThat(hub.sent).hasSize(1);
        hub.restart();
        births(1, 2, 1);
        assertThat(hub.emitted).noneMatch(sample -> sample.contains(" 99"));
        assertThat(hub.refusals).singleElement().asString().contains("changed its aliases");
    }

    @ParameterizedTest
    @EnumSource
    void dataIsStoredOnceTheNextBirthAgrees(Miss miss) throws IOException {
        miss.happen.accept(hub);
        hub.refusals.clear();
        data(miss.seq, 99);
        assertThat(hub.describe("sparkplug/g/n").path("waitingMessages").asInt())
                .isOne();
        hub.restart();
        births(1, 1, 2);
        assertThat(hub.history("n/d:speed")).containsOnlyOnce("99");
        assertThat(hub.current("n/d:speed")).isEqualTo("10");
        assertThat(hub.refusals).isEmpty();
    }

    @Test
    void dataThatANewBirthHasOvertakenIsNotReadByIt() {
        hub.receive("DBIRTH/n/d", payload(4, integer("speed", 2, 10), integer("heat", 1, 20)));
        data(3, 99);
        assertThat(hub.history("n/d:heat")).doesNotContain("99");
        assertThat(hub.refusals).hasSize(1);
    }

    @Test
    void aStragglerOfTheSessionBeforeIsNotReadByTheNewBirth() {
        births(1, 2, 1);
        hub.receive(
                "DDATA/n/d",
                payload(3, aliased(1, 99, T0)).toBuilder().setTimestamp(T0 - 1).build());
        data(2, 21);
        assertThat(hub.history("n/d:heat")).endsWith("21").doesNotContain("99");
    }

    @Test
    void dataUnderABirthThatWasRefusedIsRefused() {
        hub.receive("DBIRTH/n/d", payload(3, integer("x".repeat(2000), 1, 0)));
        data(4, 99);
        births(0, 1, 2);
        assertThat(hub.history("n/d:speed")).doesNotContain("99");
        assertThat(hub.refusals).hasSize(2);
    }

    @Test
    void bitsWithoutTheirTypeWaitToo() {
        hub.interrupt(hub.origin);
        hub.receive("DDATA/n/d", payload(9, Metric.newBuilder().setName("speed").setIntValue(100)));
        hub.receive(
                "DDATA/n/d", payload(10, Metric.newBuilder().setName("speed").setIntValue((int) 4_000_000_000L)));
        hub.receive("DBIRTH/n/d", payload(11, born("speed", 1, DataType.UINT32).setIntValue(1)));
        assertThat(hub.history("n/d:speed")).containsExactly("10", "11", "11@500", "100", "1");
        assertThat(hub.refusals).hasSize(1);
    }

    @Test
    void theDeathOfASessionWhoseBirthWasMissedIsADeath() throws IOException {
        hub.interrupt(hub.origin);
        data(40, 99);
        hub.receive("NDEATH/n", payload(-1, bdSeq(1)));
        assertThat(hub.describe("sparkplug/g/n").path("state").asText()).isEqualTo("Offline");
        births(2, 1, 2);
        assertThat(hub.history("n/d:speed")).doesNotContain("99");
        assertThat(hub.refusals).hasSize(1);
    }

    @Test
    void aMessageThatComesTwiceRaisesNoDoubt() {
        data(2, 11);
        data(3, 12);
        assertThat(hub.current("n/d:speed")).isEqualTo("12");
        assertThat(hub.sent).isEmpty();
    }

    @Test
    void aNodeThatDoesNotAnswerTurnsStaleAndWhatFindsNoRoomIsRefused() throws IOException {
        hub.maxMetrics = 1000;
        hub.restart();
        for (int seq = 5; seq < 1005; seq++) {
            data(seq & 0xFF, 1000 + seq);
            hub.pass(20);
        }
        assertThat(hub.current("n/d:speed")).isEqualTo("11@500");
        assertThat(hub.sent).hasSize(4);
        assertThat(hub.refusals).isNotEmpty().allMatch(reason -> reason.contains("no room"));
        births(0, 1, 2);
        assertThat(hub.history("n/d:speed").stream().filter(value -> value.matches("\\d{4}")))
                .hasSize(1000 - hub.refusals.size());
    }
}
