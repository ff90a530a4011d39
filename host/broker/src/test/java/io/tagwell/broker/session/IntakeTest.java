package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.records.Origin;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a device hears of the messages that it sends. */
class IntakeTest extends WithRig {
    @Test
    void nothingIsAnsweredOrDeliveredBeforeTheSyncAndThenAllInOrder() {
        Device watcher = v5("watcher").connect().subscribe("#", 1);
        Device device = v5("device").connect().publish("a", "first", 1);
        device.heard.clear();
        rig.disk.holdSyncs();
        numbers(0, 300).forEach(n -> device.offer("a", n, 1));
        device.offer("$refused", "x", 1);
        device.send(new ClientPacket.Subscribe(9, List.of(new ClientPacket.Request("b", 1, false, false, 0)), 0));
        rig.until("a sync to wait", () -> rig.disk.heldSyncs() > 0 && !rig.step());

        assertThat(device.heard).isEmpty();
        assertThat(watcher.texts()).containsExactly("first");
        long syncs = rig.disk.syncs();
        rig.disk.releaseSyncs();
        rig.until("the SUBACK", () -> device.heard.size() == 302);

        assertThat(device.all(ServerPacket.Answer.class))
                .extracting(ServerPacket.Answer::packetId)
                .isSorted()
                .hasSize(301);
        assertThat(device.heard.get(301)).isInstanceOf(ServerPacket.SubAck.class);
        assertThat(rig.disk.syncs() - syncs).isLessThan(30);
    }

    @Test
    void aRefusalHasItsReasonCodeItsErrorsTopicAndTheRejectFeed() throws IOException {
        rig.configure("\"Anonymous\": {\"Publish\": [\"ok/#\"]}", 0);
        Device device = v5("d").connect().subscribe("_errors/d", 1).publish("other", "1", 2);
        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.NOT_AUTHORIZED);
        device.publish("ok/deep", "{\"a\":".repeat(70) + "1" + "}".repeat(70), 1);
        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.PAYLOAD_FORMAT_INVALID);
        device.publish("ok" + "/x".repeat(128), "1", 1);
        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.TOPIC_NAME_INVALID);
        Device old = v3("old").connect().publish("other", "1", 1);

        assertThat(old.isConnected()).isTrue();
        assertThat(device.await(3).get(0))
                .isEqualTo(
                        "{\"topic\":\"other\",\"code\":135,\"reason\":\"The client may not publish to this topic\"}");
        assertThat(rig.engine.rejects().list(Long.MAX_VALUE, 10))
                .extracting(reject -> reject.refusal().origin().toString())
                .containsExactly("device:old", "device:d", "device:d", "device:d");
    }

    @Test
    void aWildcardDoesNotGetRefusals() {
        Device device = v5("d").connect()
                .subscribe("#", 1)
                .subscribe("$share/g/#", 1)
                .publish("$own", "1", 1)
                .publish("a", "last", 1);

        assertThat(device.await(2)).containsExactly("last", "last");
    }

    @Test
    void pastItsRateANewClientIsToldAndAnOldOneIsDisconnectedAfterItsEarlierAcknowledgments() {
        rig.configure(Rig.OPEN_TO_ALL + ", \"Limits\": {\"MaxBytesPerSecond\": 1}", 0);
        Device watcher = v5("watcher").connect().subscribe("a", 1);
        Device old = v3("old").connect();
        Stream.of("1", "2", "3").forEach(n -> old.offer("a", n.repeat(100), 1));
        old.finish();
        Device device = v5("new").connect().publish("b", "1".repeat(100), 1).publish("b", "2", 1);

        assertThat(old.isConnected()).isFalse();
        assertThat(old.unfinished()).isEqualTo(2);
        assertThat(watcher.texts()).hasSize(1);
        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.QUOTA_EXCEEDED);
        rig.pass(Duration.ofMinutes(2));
        assertThat(device.publish("b", "3", 1).last(ServerPacket.Answer.class).reason())
                .isEqualTo(Reason.SUCCESS);
    }

    @Test
    void aClientMayPublishASecondsWorthOfMessagesAtOnceHoweverOftenItConnects() {
        rig.configure(Rig.OPEN_TO_ALL + ", \"Limits\": {\"MaxMessagesPerSecond\": 3}", 0);
        rig.stopClock();
        Device device = v5("device").connect();
        Function<Integer, Object> answer = n ->
                device.publish("a", "" + n, 1).last(ServerPacket.Answer.class).reason();

        assertThat(Stream.of(1, 2, 3, 4).map(answer))
                .containsExactly(Reason.SUCCESS, Reason.SUCCESS, Reason.SUCCESS, Reason.QUOTA_EXCEEDED);
        device.disconnect();
        device.connect();
        assertThat(answer.apply(5)).isEqualTo(Reason.QUOTA_EXCEEDED);
        assertThat(v5("other")
                        .connect()
                        .publish("b", "1", 1)
                        .last(ServerPacket.Answer.class)
                        .reason())
                .isEqualTo(Reason.SUCCESS);
        rig.pass(Duration.ofMillis(400));
        assertThat(Stream.of(6, 7).map(answer)).containsExactly(Reason.SUCCESS, Reason.QUOTA_EXCEEDED);
    }

    @Test
    void aTopicHasAtMost128LevelsAnd4096Bytes() {
        Device device = v5("new").connect();
        Stream<String> topics =
                Stream.of("a" + "/a".repeat(127), "a" + "/a".repeat(128), "é".repeat(2048), "é".repeat(2048) + "a");

        assertThat(topics.map(topic -> device.publish(topic, "1", 1)
                        .last(ServerPacket.Answer.class)
                        .reason()))
                .containsExactly(Reason.SUCCESS, Reason.TOPIC_NAME_INVALID, Reason.SUCCESS, Reason.TOPIC_NAME_INVALID);
    }

    @Test
    void withoutDiskSpaceNothingIsAcknowledgedAndItResumesByItself() {
        Device watcher = v5("watcher").connect().subscribe("a", 1);
        Device old = v3("old").connect();
        Device device = v5("new").connect();
        rig.disk.setCapacity(100 << 20);
        rig.configure(Rig.OPEN_TO_ALL, 200 << 20);
        old.publish("a", "old", 1);
        device.publish("a", "failed", 1);

        assertThat(old.isConnected()).isFalse();
        assertThat(old.unfinished()).isOne();
        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.UNSPECIFIED_ERROR);
        rig.configure(Rig.OPEN_TO_ALL, 0);
        old.connect().finish();
        device.publish("a", "new", 1);
        assertThat(watcher.await(2)).containsExactly("old", "new");
    }

    @Test
    void aQos2MessageThatIsSentAgainAfterACrashIsStoredOnce() throws IOException {
        Device watcher = v5("watcher").connect().subscribe("a", 2);
        Device device = v3("device").connect();
        device.offer("a", "once", 2);
        device.drop();
        rig.settle();
        rig.crash(true);
        device.connect().finish().publish("a", "same id", 2);

        assertThat(watcher.connect().await(2)).containsExactly("once", "same id");
    }

    @Test
    void aPacketIdThatOnlyTheBrokerRemembersDoesNotSwallowANewMessage() throws IOException {
        Device watcher = v5("watcher").connect().subscribe("a", 2);
        Device before = v3("device").connect();
        before.offer("a", "in flight at the backup", 2);
        before.drop();
        rig.settle();
        rig.crash(true);
        v3("device").connect().publish("a", "same id", 2);

        assertThat(watcher.connect().await(2)).containsExactly("in flight at the backup", "same id");
    }

    @Test
    void onlyANewClientIsDisconnectedPastTheReceiveMaximum() {
        rig.configure(Rig.OPEN_TO_ALL + ", \"Limits\": {\"ReceiveMaximum\": 3}", 0);
        Device old = v3("old").connect();
        Device device = v5("new").connect();
        numbers(0, 10).forEach(n -> old.offer("a", n, 1));
        numbers(0, 4).forEach(n -> device.offer("a", n, 1));

        assertThat(device.last(ServerPacket.Goodbye.class).reason()).isEqualTo(Reason.RECEIVE_MAXIMUM_EXCEEDED);
        assertThat(old.finish().unfinished()).isZero();
    }

    @Test
    void onlyTheBrokerWritesAClientsErrorsAndOnlyThatClientReadsThem() throws IOException {
        Device device = v5("d").connect().subscribe("_errors/d", 1);
        Device other = v5("other").connect().subscribe("_errors/#", 1).subscribe("a", 1);
        for (Origin.Kind kind : List.of(Origin.Kind.REST, Origin.Kind.SOURCE, Origin.Kind.PLUGIN)) {
            for (String topic : List.of("_errors/d", "mHv1.0/w/_errors/d")) {
                Message forged = new Message(topic, new byte[] {'1'}, Qos.AT_LEAST_ONCE, true);
                assertThat(rig.engine.publish(new Origin(kind, "x"), forged, 1))
                        .contains("Only the built-in broker publishes under _errors");
            }
        }
        device.publish("$own", "1", 1).publish("a", "last", 1);

        assertThat(device.await(1)).singleElement().asString().contains("$own");
        assertThat(other.await(1)).containsExactly("last");
    }

    @Test
    void aLargePayloadHoldsUpOnlyItsOwnSendersLaterMessagesAndWill() {
        Device watcher = v5("watcher").connect().subscribe("#", 1);
        Device camera = v5("camera").withWill("will", 0).connect();
        Device sensor = v5("sensor").connect();
        camera.offer("large", "x".repeat(100_000), 1);
        camera.offer("behind", "1", 1);
        camera.offer("last", "x".repeat(100_000), 0);
        camera.drop();
        sensor.offer("other", "1", 1);
        watcher.await(5);

        assertThat(watcher.got)
                .extracting(Device.Got::topic)
                .containsExactly("other", "large", "behind", "last", "will");
    }

    @Test
    void aLargeQos2MessageIsStoredOnceThoughItsConnectionIsTakenOverWhileItIsDecoded() {
        Device watcher = v5("watcher").connect().subscribe("#", 2);
        Device camera = v5("camera").connect();
        camera.offer("large", "x".repeat(100_000), 2);
        camera.connect().finish().publish("last", "1", 2);
        watcher.await(2);

        assertThat(watcher.got).extracting(Device.Got::topic).containsExactly("large", "last");
    }
}
