package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.records.Envelope;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A heap of 32 KiB has room for four of these filters, four of these wills, and four of these aliases. */
class MemoryLimitsTest extends WithRig {
    private static final String LONG = "t".repeat(190);

    @BeforeEach
    void shrinkTheHeap() throws IOException {
        rig.heapBytes = 32 << 10;
        rig.crash(false);
    }

    private static ClientPacket.Request filter(int n) {
        return new ClientPacket.Request("a/b/" + n, 1, false, false, 0);
    }

    @Test
    void subscriptionsOfAllSessionsShareOneLimitThatOutlastsARestart() throws IOException {
        Device first = v5("first").connect().subscribe("a/b/1", 1).subscribe("a/b/2", 1);
        Device second = v5("second").connect().subscribe("a/b/3", 1).subscribe("a/b/4", 1);
        assertThat(second.subscribe(filter(5), 0)).isEqualTo(Reason.QUOTA_EXCEEDED);
        assertThat(second.subscribe(filter(4), 0)).isEqualTo(Reason.GRANTED_QOS_1);
        assertThat(rig.count(BrokerCounter.NO_ROOM_FOR_SUBSCRIPTION)).isOne();

        rig.checkpoint();
        rig.crash(true);
        assertThat(second.connect().subscribe(filter(5), 0)).isEqualTo(Reason.QUOTA_EXCEEDED);
        second.send(new ClientPacket.Unsubscribe(2, List.of("a/b/3")));
        rig.settle();
        assertThat(second.subscribe(filter(5), 0)).isEqualTo(Reason.GRANTED_QOS_1);

        first.clean().connect();
        assertThat(IntStream.of(6, 7, 8).mapToObj(n -> second.subscribe(filter(n), 0)))
                .containsExactly(Reason.GRANTED_QOS_1, Reason.GRANTED_QOS_1, Reason.QUOTA_EXCEEDED);
    }

    @Test
    void filtersCountBeforeTheJournalHasThem() {
        List<Device> devices =
                numbers(0, 6).stream().map(id -> v5(id).connect()).toList();
        devices.forEach(device -> device.send(new ClientPacket.Subscribe(1, List.of(filter(1)), 0)));
        rig.until(
                "the answers",
                () -> devices.stream()
                        .noneMatch(each -> each.all(ServerPacket.SubAck.class).isEmpty()));

        assertThat(devices)
                .filteredOn(
                        each -> each.last(ServerPacket.SubAck.class).reasons().contains(Reason.QUOTA_EXCEEDED))
                .hasSize(2);
    }

    @Test
    void aWillPastTheSharedLimitIsRefusedButAClientMayReplaceItsOwn() {
        List<Device> devices = numbers(0, 5).stream()
                .map(id -> v5(id).withWill("wills/" + id + "/" + "w".repeat(30), 0))
                .toList();
        devices.forEach(Device::dial);
        rig.until("four CONNACKs", () -> devices.subList(0, 4).stream().allMatch(Device::isConnected));
        Device fifth = devices.get(4);
        assertThat(fifth.last(ServerPacket.TurnAway.class).reason()).isEqualTo(Reason.QUOTA_EXCEEDED);
        assertThat(rig.count(BrokerCounter.NO_ROOM_FOR_WILL)).isOne();
        assertThat(v5("no will").connect().isConnected()).isTrue();
        assertThat(devices.get(0).connect().isConnected()).isTrue();

        devices.get(1).disconnect();
        rig.settle();
        rig.settle();
        assertThat(fifth.connect().isConnected()).isTrue();
    }

    private static void define(Device device, int alias) {
        Message message = new Message(LONG + alias, "1".getBytes(UTF_8), Qos.AT_MOST_ONCE, false);
        device.send(new ClientPacket.Publish(message, Envelope.NONE, 0, alias));
    }

    private int aliasesOffered(String clientId) {
        return v5(clientId).connect().last(ServerPacket.Welcome.class).topicAliasMaximum();
    }

    @Test
    void aliasesAreNoLongerOfferedAtHalfOfTheSharedLimitAndCloseAConnectionPastIt() {
        Device first = v5("first").connect();
        Device second = v5("second").connect();
        IntStream.of(1, 2, 3).forEach(alias -> define(first, alias));
        assertThat(aliasesOffered("late")).isZero();

        define(second, 1);
        define(second, 1);
        assertThat(rig.count(BrokerCounter.NO_ROOM_FOR_ALIAS)).isZero();
        define(second, 2);
        assertThat(second.last(ServerPacket.Goodbye.class).reason()).isEqualTo(Reason.QUOTA_EXCEEDED);

        first.disconnect();
        assertThat(aliasesOffered("later")).isEqualTo(64);
    }

    @Test
    void aSubscriberGetsWholeTopicsOnceAliasesAreShort() {
        Device reader = v5("reader");
        reader.wishes = new ClientPacket.Wishes(100, Long.MAX_VALUE, 10, false);
        reader.connect().subscribe("#", 0);
        Device writer = v3("writer").connect();
        numbers(0, 5).forEach(n -> writer.publish(LONG + n, n, 1));

        assertThat(reader.await(5)).isEqualTo(numbers(0, 5));
        assertThat(reader.got).extracting(got -> got.packet().alias()).containsExactly(1, 2, 3, 0, 0);
    }
}
