package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.engine.records.Envelope;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pins what docs/formats/records.md describes. */
class FormatTest {
    private static final String START = "01 0163 0000000000000007";

    private static void assertPinned(Change change, String hex) {
        byte[] stored = Changes.encode(change);
        assertThat(HexFormat.of().formatHex(stored)).isEqualTo((START + hex).replace(" ", ""));
        assertThat(Changes.encode(Changes.decode(stored))).isEqualTo(stored);
    }

    @Test
    void everyChangeHasItsBytes() {
        ClientPacket.LastWill will =
                new ClientPacket.LastWill(new Message("w", new byte[] {1}, Qos.AT_LEAST_ONCE, true), Envelope.NONE, 5);
        Subscription.Options options = new Subscription.Options(2, true, false, 1, 3);
        Flight.Saved flight = new Flight.Saved(8, new Subscriptions.Terms(2, false, new int[] {3}), "", true);
        assertPinned(
                new Change.Opened("c", 7, 9, "o", true, 60, will), "01 09 016f 01 3c 01 0177 0101 01 01 000100 05");
        assertPinned(new Change.Left("c", 7, 9, 60, true), "02 09 3c 01");
        assertPinned(new Change.Ended("c", 7, 9), "03 09");
        assertPinned(
                new Change.Subscribed(
                        "c", 7, List.of(new Subscription("#", TopicFilter.parse("#"), "", options, 0, 0))),
                "04 01 0123 00 02 01 00 01 03 00 00");
        assertPinned(new Change.Unsubscribed("c", 7, List.of("#")), "05 01 0123");
        assertPinned(new Change.Released("c", 7, 4), "06 04");
        assertPinned(
                new Change.Progressed(
                        "c",
                        7,
                        new Progress(
                                2, new Backlog.Cursor(9, true), new RetainedScan.Place(10, "", ""), List.of(flight))),
                "07 02 0901 0a0000 01 08 02000103 00 01");
        assertPinned(new Change.WillDone("c", 7), "08");
    }

    @Test
    void aLaterVersionIsRefused() {
        assertThatThrownBy(() -> Changes.decode(new byte[] {2})).hasMessageContaining("broker's state");
    }
}
