package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static io.tagwell.engine.hub.Rig.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.Status;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.delivery.store.DeadLetter;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.plugins.Condition;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeadLetterTest {
    private final Sink sink = new Sink();
    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(2).start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private List<DeadLetter> letters() throws IOException {
        return rig.engine.deliveries().deadLetters("d", "", 100_000);
    }

    @Test
    void aBadRowIsSetAsideOnceAndCanBeReplayed() throws IOException {
        sink.poison = "n=2"::equals;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 5);
        eventually(() -> rig.status("d").backlog() == 0);
        rig.cutPower();
        assertThat(letters()).extracting(DeadLetter::reason).containsExactly("poison n=2");

        assertThat(rig.engine.deliveries().replayDeadLetters("d", id -> true)).isOne();
        eventually(() -> rig.status("d").deadLetters() == 1);
        sink.poison = cells -> false;
        rig.engine.deliveries().replayDeadLetters("d", id -> true);

        eventually(() -> !sink.rows(Lane.Kind.REPLAY).isEmpty());
        assertThat(sink.landed())
                .filteredOn(Sink.Landed::historical)
                .extracting(Sink.Landed::cells)
                .containsExactly("n=2");
        assertThat(letters()).isEmpty();
    }

    @Test
    void whenNoRowLandsTheSetUpIsWrongAndNoneIsSetAside() throws IOException {
        rig.publishNumbers("t", 0, 1);
        sink.poison = cells -> true;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 1, 50);
        eventually(() -> rig.status("d").condition().status() == Status.CONFIGURATION_ERROR && sink.writes.get() >= 4);
        assertThat(rig.status("d").backlog()).isEqualTo(49);
        assertThat(letters()).isEmpty();

        Sink mended = new Sink();
        rig.destination("d", mended, Rig.rows("#"));
        eventually(() -> rig.status("d").backlog() == 0);
        assertThat(mended.rows()).isEqualTo(numbered(0, 50));
        assertThat(letters()).isEmpty();
    }

    @Test
    void aSetUpMendedOnTheOtherSideIsNoticed() throws IOException {
        sink.poison = cells -> true;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 1);
        eventually(() -> rig.status("d").condition().status() == Status.CONFIGURATION_ERROR);
        sink.poison = cells -> false;

        eventually(() -> rig.status("d").condition().equals(Condition.RUNNING));
        assertThat(sink.rows()).isEqualTo(numbered(0, 1));
    }

    @Test
    void aLaterRowThatLandsDecidesEvenAVeryLongRunOfBadOnes() throws IOException {
        sink.poison = cells -> !cells.equals("n=9000");
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 9001);

        eventually(() -> rig.status("d").backlog() == 0);
        assertThat(sink.rows()).containsExactly("n=9000");
        assertThat(letters())
                .extracting(DeadLetter::reason)
                .isEqualTo(numbered(0, 9000).stream().map(n -> "poison " + n).toList());
    }

    @Test
    void aRowPastTheCapOfHeldRowsIsReplayedUnderTheMendedTemplate() throws IOException {
        rig.heldRowsPerInstance = 0;
        rig.destination("d", sink, "all", Rig.rows("#"), "[topic.3]", BackpressureMode.WAIT);
        rig.publish("a/b", "1");
        rig.publish("a/c", "2");
        eventually(() -> rig.status("d").deadLetters() == 2);
        assertThat(letters().get(0).reason()).startsWith("The token [topic.3] has no value for a/b");

        rig.destination("d", sink, "all", Rig.rows("#"), "[topic.2]", BackpressureMode.WAIT);
        assertThat(rig.engine
                        .deliveries()
                        .discardDeadLetters("d", letters().get(0).id()::equals))
                .isOne();
        rig.engine.deliveries().replayDeadLetters("d", id -> true);
        sink.awaitRows(1);
        assertThat(sink.landed()).extracting(Sink.Landed::address).containsExactly("c");
    }

    @Test
    void atTheCapTheCursorWaits() throws IOException {
        rig.heldRowsPerInstance = 0;
        rig.destination("d", sink, "all", Rig.raw("#"), "[topic.2]", BackpressureMode.WAIT);
        rig.rules = List.of(new DecoderRule(TopicFilter.parse("#"), DecoderRule.NONE, null, null, null, false, null));
        rig.apply();
        for (int i = 0; i < 5; i++) {
            rig.publish("short", "x".repeat(14 << 20));
        }
        rig.publish("long/enough", "1");

        eventually(() -> String.valueOf(rig.status("d").condition().error()).contains("64 MiB"));
        assertThat(rig.status("d").backlog()).isOne();
        rig.engine.deliveries().discardDeadLetters("d", id -> true);
        sink.awaitRows(1);
    }
}
