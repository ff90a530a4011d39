package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.routing.RejectFeed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IngestTest {
    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(3).start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private void rule(String format, boolean topicFromId, Duration staleAfter) {
        rig.rules = List.of(new DecoderRule(TopicFilter.parse("t"), format, null, null, null, topicFromId, staleAfter));
        rig.apply();
    }

    @Test
    void aLateSampleIsKeptButIsNotCurrentEvenAfterAPowerCut() throws IOException {
        rig.publish("t", "{\"ts\":1780000003000,\"v\":3}");
        rig.cutPower();
        rig.publish("t", "{\"ts\":1780000001000,\"v\":1}");
        rig.publish("t", "{\"ts\":1780000001000,\"v\":2}");
        rig.publish("t", "{\"ts\":1780000001000,\"v\":2}");

        assertThat(rig.history("t", "v", false)).containsExactly("2", "3");
        assertThat(rig.history("t", "v", true)).containsExactly("1", "2", "3");
        assertThat(rig.current("t", "v").value()).isEqualTo(Value.of(3));
    }

    @Test
    void currentValuesThatTheHeapHasNoRoomForAreWholeEvenAfterAPowerCut() throws IOException {
        rig.heapBytes = 1 << 20;
        rig.restart();
        for (int n = 0; n < 20; n++) {
            rig.publish("t/" + n, ("v" + n).repeat(5000));
        }
        eventually(() -> rig.engine
                .series()
                .topic("t/19")
                .find("value")
                .currentInMemory()
                .value()
                .isNull());
        rig.restart();
        rig.publish("t/18", "short");
        rig.publish("t/19", "new".repeat(5000));

        for (int cuts = 0; cuts < 2; cuts++) {
            for (int n = 0; n < 18; n++) {
                assertThat(rig.current("t/" + n, "value").value()).isEqualTo(Value.of(("v" + n).repeat(5000)));
            }
            assertThat(rig.current("t/18", "value").value()).isEqualTo(Value.of("short"));
            assertThat(rig.current("t/19", "value").value()).isEqualTo(Value.of("new".repeat(5000)));
            rig.cutPower();
        }
    }

    @Test
    void housekeepingThatMeetsAnErrorSaysSoAndGoesOn() {
        rig.clockFails = true;
        eventually(() -> rig.engine
                .defect()
                .filter(defect -> defect.contains("no clock"))
                .isPresent());

        rig.clockFails = false;
        eventually(() -> rig.engine.defect().isEmpty());
    }

    @Test
    void aMessageThatMeetsAnErrorFailsWithThoseAfterIt() {
        Inlet inlet = rig.engine.ingest().inlet(Origin.REST);
        Message message = new Message("t", "1".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false);
        Rig.Answers answers = new Rig.Answers();

        rig.clockFails = true;
        inlet.accept(message, answers);
        rig.clockFails = false;
        inlet.accept(message, answers);

        assertThat(answers.failed).hasValue(2);
    }

    @Test
    void twoArrivalsNeverShareATime() throws IOException {
        rig.publish("t", "[{\"n\":0},{\"n\":1},{\"n\":2}]");
        rig.publishNumbers("t", 3, 5000);

        assertThat(rig.history("t", "n", false))
                .isEqualTo(IntStream.range(0, 5000).mapToObj(Integer::toString).toList());
    }

    @Test
    void anUptimeStaysANumberWhenItGrowsToLookLikeADate() throws IOException {
        rig.publish("t", "{\"time\":12000,\"v\":1}");
        rig.restart();
        rig.publish("t", "{\"time\":1000000000,\"v\":2}");

        assertThat(rig.history("t", "time", false)).containsExactly("12000", "1000000000");
    }

    @Test
    void aSeriesWithOnlyLateSamplesForAMinuteTurnsUncertain() throws IOException {
        rig.publish("t", "{\"ts\":1780000009000,\"v\":9}");
        rig.publish("t", "{\"ts\":1780000001000,\"v\":1}");
        assertThat(rig.current("t", "v").quality()).isEqualTo(Quality.GOOD);
        rig.clockAhead = Duration.ofSeconds(61);
        rig.publish("t", "{\"ts\":1780000002000,\"v\":2}");
        rig.publish("t", "{\"ts\":1780000003000,\"v\":3}");

        assertThat(rig.history("t", "v", false)).containsExactly("1", "2", "3", "9", "9@64");
        assertThat(rig.events).anyMatch(event -> event.contains("uncertain"));
        rig.publish("t", "{\"ts\":1780000010000,\"v\":10}");
        assertThat(rig.current("t", "v").quality()).isEqualTo(Quality.GOOD);
    }

    @Test
    void silenceAddsOneStaleSampleThatMakesNothingLate() throws IOException {
        rule(DecoderRule.AUTO, false, Duration.ofMillis(50));
        rig.publish("t", "{\"ts\":1780000001000,\"v\":1}");
        eventually(() -> rig.current("t", "v").quality() == Quality.STALE);
        rule(DecoderRule.AUTO, false, Duration.ofHours(1));
        rig.restart();
        rig.publish("t", "{\"ts\":1780000002000,\"v\":2}");

        assertThat(rig.current("t", "v").value()).isEqualTo(Value.of(2));
        assertThat(rig.history("t", "v", false)).containsExactly("1", "2", "1@500");
    }

    @Test
    void idsBecomeTopics() throws IOException {
        rule(DecoderRule.AUTO, true, null);
        Sink sink = new Sink();
        rig.destination("d", sink, Rig.rows("t/+/Oven"));
        rig.publish("t", "{\"values\":[{\"id\":\"L1.Oven.Temp\",\"v\":181.5,\"q\":true,\"t\":1780000000100}]}");

        assertThat(rig.history("t/L1/Oven", "Temp", false)).containsExactly("181.5");
        sink.awaitRows(1);
        assertThat(sink.landed().get(0).address()).isEqualTo("out/t/L1/Oven");
    }

    @Test
    void aRefusalIsOnDiskWithItsPayloadBeforeItIsAnswered() throws IOException {
        rule(DecoderRule.JSON, false, null);
        assertThat(rig.publish("t", "{oops")).isPresent();
        assertThat(rig.publish("a/+", "1")).get().asString().contains("wildcards");
        assertThat(rig.publish("spBv1.0/g/NCMD/n", "1")).get().asString().contains("commands");
        assertThat(rig.publish("big", "x".repeat(Message.MAX_PAYLOAD_BYTES + 1)))
                .get()
                .asString()
                .contains("16 MiB");
        rig.cutPower();

        List<RejectFeed.Reject> rejects = rig.engine.rejects().list(Long.MAX_VALUE, 10);
        assertThat(rejects)
                .extracting(reject -> reject.refusal().topic())
                .containsExactly("big", "spBv1.0/g/NCMD/n", "a/+", "t");
        assertThat(rejects.get(0).refusal().payload()).hasSize(4096);
        assertThat(rejects.get(3).refusal().payload()).asString(UTF_8).isEqualTo("{oops");
    }

    @Test
    void pastTheSeriesLimitAMessageIsStillForwardedAndItsKnownFieldsStored() throws IOException {
        rig.heapBytes = 1200;
        rig.restart();
        Sink sink = new Sink();
        rig.destination("d", null, Rig.raw("+"));
        rig.publish("t", "{\"a\":1,\"b\":1}");
        assertThat(rig.publish("t", "{\"a\":2,\"c\":2}")).isEmpty();
        rig.publish("unnamed", "3");
        rig.publish("not/matched", "4");
        rig.restart();

        assertThat(rig.history("t", "a", false)).containsExactly("1", "2");
        assertThat(rig.engine.rejects().list(Long.MAX_VALUE, 10)).hasSize(3);
        assertThat(rig.status("d").backlog()).isEqualTo(3);
        rig.destination("d", sink, Rig.raw("+"));
        sink.awaitRows(3);
        assertThat(sink.rows()).containsExactly("{\"a\":1,\"b\":1}", "{\"a\":2,\"c\":2}", "3");
    }

    @Test
    void whatFailedToSyncIsNotAcknowledgedAndMakesNothingLate() throws IOException {
        rig.publish("t", "{\"ts\":1780000001000,\"v\":1}");
        rig.disk.failSyncs(true);
        assertThatThrownBy(() -> rig.publish("t", "{\"ts\":1780000009000,\"v\":9}"))
                .isInstanceOf(IOException.class);
        rig.disk.failSyncs(false);

        await().ignoreExceptions()
                .until(() -> rig.publish("t", "{\"ts\":1780000002000,\"v\":2}").isEmpty());
        assertThat(rig.current("t", "v").value()).isEqualTo(Value.of(2));
        assertThat(rig.history("t", "v", true)).containsExactly("1", "2");
    }

    @Test
    void atTheReserveItStopsAcknowledgingNamesTheHolderAndResumes() throws IOException {
        Sink sink = new Sink();
        rig.destination("cloud", null, Rig.raw("#"));
        rule(DecoderRule.NONE, false, null);
        rig.publish("other", "1");
        for (int i = 0; i < 8; i++) {
            rig.publish("t", "x".repeat(1 << 20));
        }
        rig.reserveBytes = 8 << 20;
        rig.disk.setCapacity(rig.disk.usedBytes() + (6 << 20));
        rig.apply();

        assertThatThrownBy(() -> rig.publish("other", "2"))
                .hasMessageContaining("Disk:ReserveBytes")
                .hasMessageContaining("destination cloud");
        assertThat(rig.history("other", "value", false)).containsExactly("1");
        rig.destination("cloud", sink, Rig.raw("#"));
        eventually(() -> rig.engine.ingest().admission().obstacle().isEmpty());
        assertThat(rig.publish("other", "3")).isEmpty();
        sink.awaitRows(10);
    }
}
