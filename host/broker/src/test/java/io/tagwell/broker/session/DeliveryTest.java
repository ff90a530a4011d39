package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.Origin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What subscribers get. */
class DeliveryTest extends WithRig {
    @Test
    void unacknowledgedMessagesComeAgainAfterACrashUnderTheirOwnPacketIds() throws IOException {
        Device slow = v5("slow").connect().subscribe("a", 2);
        slow.acknowledging = false;
        v5("device").connect().publish("a", "1", 1).publish("a", "2", 2).publish("a", "3", 1);
        slow.await(3);
        List<Integer> ids = slow.all(ServerPacket.Deliver.class).stream()
                .map(ServerPacket.Deliver::packetId)
                .toList();
        slow.heard.clear();
        rig.crash(true);
        slow.connect().await(5);

        assertThat(slow.all(ServerPacket.Deliver.class))
                .allMatch(ServerPacket.Deliver::duplicate)
                .extracting(ServerPacket.Deliver::packetId)
                .isEqualTo(ids);
    }

    @Test
    void aBacklogOutlastsSealingThinningAndAStartWithoutTheBroker() throws IOException {
        Device away = v3("away").connect().subscribe("a/#", 1);
        away.disconnect();
        Device device = v3("device").connect();
        for (String n : numbers(0, 2000)) {
            device.offer("a/b", n, 1);
            device.offer("other", n + " ".repeat(200), 1);
        }
        device.finish();
        rig.checkpoint();
        long before = rig.engine.disk().journalBytes();
        rig.engine.seal();
        rig.until("thinning", () -> journalBytes() < before / 4);
        assertThat(rig.away())
                .singleElement()
                .extracting(BrokerControl.SessionAway::waiting)
                .isEqualTo(2000L);
        rig.stopDead(true);
        rig.startEngine();
        rig.store(Origin.REST, "a/b", "2000", false);
        rig.engine.seal();
        rig.startBroker();

        assertThat(away.connect().await(2001)).isEqualTo(numbers(0, 2001));
    }

    private long journalBytes() {
        try {
            return rig.engine.disk().journalBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aSessionWithNothingWaitingDoesNotHoldTheJournal() throws IOException {
        v3("away").connect().subscribe("quiet", 1).disconnect();
        Device device = v3("device").connect();
        numbers(0, 1000).forEach(n -> device.offer("busy", n + " ".repeat(500), 1));
        device.finish();
        rig.crash(false);
        rig.checkpoint();
        rig.engine.seal();

        rig.until("the journal to go", () -> journalBytes() < 80_000);
        assertThat(rig.away()).allMatch(session -> session.waiting() == 0);
    }

    @Test
    void aStalledSubscriberHoldsUpNobodyAndThenGetsEverythingInOrder() {
        Device stalled = v3("stalled").clean().connect().subscribe("a", 0);
        Device quick = v3("quick").clean().connect().subscribe("a", 1);
        stalled.block(true);
        Device device = v3("device").connect();
        List<String> sent =
                numbers(0, 600).stream().map(n -> n + " ".repeat(10_000)).toList();
        sent.subList(0, 500).forEach(text -> device.offer("a", text, 1));
        quick.await(500);
        stalled.block(false);
        sent.subList(500, 600).forEach(text -> device.publish("a", text, 1));

        assertThat(stalled.await(600).equals(sent)).isTrue();
    }

    @Test
    void whenSpaceRunsShortALaggingSessionIsCutAndWhatItMissesIsCounted() throws IOException {
        Device away = v3("away").connect().subscribe("a", 1);
        away.disconnect();
        Device device = v3("device").connect();
        Random random = new Random(1);
        for (String n : numbers(0, 500)) {
            device.offer("a", n + " " + new BigInteger(8000, random).toString(36), 1);
        }
        device.finish();
        rig.engine.seal();
        rig.disk.setCapacity(rig.disk.usedBytes() + 700_000);
        rig.configure(Rig.OPEN_TO_ALL, 400_000);
        rig.until("the cut", () -> {
            rig.tick(1);
            return rig.count(BrokerCounter.CUT) > 0;
        });
        rig.disk.setCapacity(1L << 40);
        away.connect();
        rig.until("the rest", () -> away.texts().stream().anyMatch(text -> text.startsWith("499 ")));

        assertThat(away.got.size() + rig.count(BrokerCounter.CUT)).isEqualTo(500);
        assertThat(rig.events).anyMatch(event -> event.contains("'away' has given up"));
    }

    @Test
    void aMemberThatLeavesGivesItsUnacknowledgedMessagesToAnother() {
        Device leaving = v5("leaving").clean().connect().subscribe("$share/g/a", 2);
        Device staying = v5("staying").clean().connect().subscribe("$share/g/a", 1);
        leaving.acknowledging = false;
        Device device = v3("device").connect();
        numbers(0, 10).forEach(n -> device.publish("a", n, 1));
        assertThat(leaving.await(5)).hasSize(5);
        leaving.drop();

        assertThat(staying.await(10)).containsExactlyInAnyOrderElementsOf(numbers(0, 10));
    }

    @Test
    void theMirrorQosIsAFloorButSparkplugKeepsItsOwnAndNoCommandWaits() throws IOException {
        Device away = v5("away").connect().subscribe("#", 2);
        away.disconnect();
        Device live = v5("live").connect().subscribe("#", 2);
        Device device = v5("device")
                .connect()
                .publish("a", "0", 0)
                .publish("a", "2", 2)
                .publish("spBv1.0/g/NDATA/n", "data", 0);
        device.retain("spBv1.0/g/NCMD/n", "command");
        rig.store(Origin.REST, "a", "rest", false);
        live.await(5);

        assertThat(live.got).extracting(got -> got.packet().qos()).containsExactly(1, 2, 0, 1, 1);
        assertThat(away.connect().await(3)).containsExactly("0", "2", "rest");
        assertThat(rig.exchange.reports().load().retainedMessages()).isZero();
    }

    @Test
    void aMessageExpiresWhileItWaitsAndAnotherSaysWhatIsLeft() {
        Device away = v5("away").connect().subscribe("a", 1);
        away.disconnect();
        Device device = v5("device").connect();
        device.offer("a", "short", 1, true, new Envelope(new byte[0], 10, 0));
        device.offer("a", "long", 1, false, new Envelope(new byte[0], 1000, 0));
        device.finish();
        rig.pass(Duration.ofSeconds(500));

        assertThat(away.connect().subscribe("a", 1).await(1)).containsExactly("long");
        assertThat(away.got.get(0).packet().expirySeconds()).isBetween(400L, 500L);
        assertThat(rig.exchange.reports().load().retainedMessages()).isZero();
    }

    @Test
    void retainedMessagesSurviveACrashBeforeAndAfterTheirCheckpoint() throws IOException {
        String large = "x".repeat(100_000);
        Device device = v5("device")
                .connect()
                .retain("r/large", large)
                .retain("r/cleared", "1")
                .retain("r/small", "1");
        numbers(0, 300).forEach(n -> device.offer("many/" + n, n, 1, true, Envelope.NONE));
        device.finish();
        rig.checkpoint();
        device.retain("r/cleared", "").retain("r/small", "2").retain("r/late", large);
        rig.crash(true);
        Device late = v5("late").connect().subscribe("r/+", 1);

        assertThat(late.await(3)).containsExactly(large, large, "2");
        assertThat(late.got).allMatch(got -> got.packet().retain());
        assertThat(v5("all").connect().subscribe("many/#", 2).await(300))
                .containsExactlyInAnyOrderElementsOf(numbers(0, 300));
    }

    @Test
    void aSourcesMessageIsRetainedOnlyUnderRetainLatest() throws IOException {
        rig.configure(Rig.OPEN_TO_ALL + ", \"RetainLatest\": [\"latest/#\"]", 0);
        Origin source = new Origin(Origin.Kind.SOURCE, "s");
        rig.store(source, "a/source", "source", true);
        rig.store(new Origin(Origin.Kind.PLUGIN, "p"), "b/plugin", "plugin", true);
        rig.store(source, "latest/x", "1", false);
        rig.store(Origin.REST, "latest/x", "2", false);

        assertThat(v5("late").connect().subscribe("#", 1).await(2)).containsExactly("plugin", "2");
    }

    @Test
    void overlappingFiltersGiveOneCopyAndNoLocalLeavesOutTheClientsOwn() {
        Device device = v5("device").connect();
        device.subscribe(new ClientPacket.Request("a/#", 1, false, false, 0), 7);
        device.subscribe(new ClientPacket.Request("+/b", 2, true, false, 0), 8);
        v5("other").connect().publish("a/b", "theirs", 2);
        device.publish("c/b", "own", 2).publish("a/b", "own", 2);

        assertThat(device.await(2)).containsExactly("theirs", "own");
        assertThat(device.got)
                .extracting(
                        got -> got.packet().qos() + Arrays.toString(got.packet().identifiers()))
                .containsExactly("2[7, 8]", "1[7]");
    }

    @Test
    void subscribersShareOneCopyOfALargePayloadThatIsReadBack() {
        Device absent = v5("absent").connect().subscribe("firmware", 1);
        absent.disconnect();
        v5("server").connect().retain("firmware", "x".repeat(100_000));
        rig.checkpoint();
        List<Device> fleet = List.of(
                absent.connect(),
                v5("a").connect().subscribe("firmware", 1),
                v5("b").connect().subscribe("firmware", 0));
        fleet.forEach(device -> device.await(1));

        byte[] first = absent.got.get(0).packet().payload();
        assertThat(fleet)
                .allSatisfy(device ->
                        assertThat(device.got.get(0).packet().payload()).isSameAs(first));
    }
}
