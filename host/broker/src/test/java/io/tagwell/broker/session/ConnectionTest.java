package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.access.ClientDraft;
import io.tagwell.engine.access.Clients;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.broker.BrokerCounter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How connections, sessions and wills begin and end, and whose they are. */
class ConnectionTest extends WithRig {
    @Test
    void aWillFollowsALostConnectionATakeoverAndACrashButNotAGoodbye() throws IOException {
        Device watcher = v5("watcher").connect().subscribe("#", 2);
        v3("polite").withWill("polite", 0).connect().disconnect();
        v3("lost").clean().withWill("lost", 0).connect().drop();
        v5("taken").withWill("taken", 0).connect();
        v5("taken").connect().publish("born", "again", 1);
        v3("crashed").clean().withWill("crashed", 0).connect();
        watcher.await(3);
        watcher.disconnect();
        rig.settle();
        rig.crash(true);
        watcher.connect().await(4);

        assertThat(watcher.got).extracting(Device.Got::topic).containsExactly("lost", "taken", "born", "crashed");
    }

    @Test
    void aDelayedWillIsCancelledByAReturnAndBroughtForwardByTheSessionsEnd() throws IOException {
        Device watcher = v5("watcher").connect().subscribe("#", 1);
        Device returning = v5("returning").withWill("returning", 100).connect();
        returning.drop();
        returning.connect().disconnect();
        v5("waiting").withWill("waiting", 100).connect().drop();
        Device brief = v5("brief").withWill("brief", 100);
        brief.expirySeconds = 50;
        brief.connect().drop();
        rig.checkpoint();
        rig.crash(true);
        watcher.connect();
        rig.pass(Duration.ofSeconds(60));
        watcher.await(1);
        assertThat(watcher.got).extracting(Device.Got::topic).containsExactly("brief");
        rig.pass(Duration.ofSeconds(60));
        watcher.await(2);

        assertThat(watcher.got).extracting(Device.Got::topic).containsExactly("brief", "waiting");
        assertThat(brief.connect().last(ServerPacket.Welcome.class).sessionPresent())
                .isFalse();
    }

    @Test
    void aClockThatIsSetBackDoesNotPutOffADelayedWill() {
        Device watcher = v5("watcher").connect().subscribe("#", 1);
        v5("gone").withWill("gone", 100).connect().drop();
        rig.pass(Duration.ofSeconds(-1));
        assertThat(watcher.got).isEmpty();
        rig.pass(Duration.ofHours(-3));
        watcher.await(1);
        assertThat(watcher.got).extracting(Device.Got::topic).containsExactly("gone");
    }

    @Test
    void aSilentClientIsClosedAfterOneAndAHalfKeepAlives() {
        Device device = v5("silent");
        device.keepAliveSeconds = 2;
        device.connect();
        rig.settle();
        rig.tick(30);
        device.readAll();
        assertThat(device.isConnected()).isTrue();
        rig.tick(6);

        assertThat(device.last(ServerPacket.Goodbye.class).reason()).isEqualTo(Reason.KEEP_ALIVE_TIMEOUT);
    }

    @Test
    void limitsOnClientsAndOnSessionsAwayAreCounted() throws IOException {
        rig.configure(Rig.OPEN_TO_ALL + ", \"Limits\": {\"MaxClients\": 2, \"MaxOfflineSessions\": 1}", 0);
        Device first = v5("first").connect();
        Device second = v5("second").connect();
        assertThat(v5("third").connect().last(ServerPacket.TurnAway.class).reason())
                .isEqualTo(Reason.SERVER_BUSY);
        first.connect().disconnect();
        second.disconnect();

        assertThat(rig.away()).extracting(BrokerControl.SessionAway::clientId).containsExactly("first");
        assertThat(rig.count(BrokerCounter.MAX_CLIENTS)).isOne();
        assertThat(rig.count(BrokerCounter.OFFLINE_CAP)).isOne();
    }

    @Test
    void rightsAreCheckedForEveryDeliveryAndWithdrawnAtOnce() throws IOException {
        Clients clients = rig.access.clients();
        Device plant = v5("plant").connect().retain("a/kept", "a").retain("secret/kept", "secret");
        Device reader = v5("reader");
        reader.credentials = clients.create("scada", null, reading("a/#", "b/#"));
        reader.connect().subscribe("#", 1).subscribe("$share/g/+/shared", 1).await(1);
        assertThat(reader.subscribe(new ClientPacket.Request("secret/#", 1, false, false, 0), 0))
                .isEqualTo(Reason.NOT_AUTHORIZED);
        reader.disconnect();
        plant.publish("secret/shared", "secret", 1)
                .publish("b/1", "withdrawn", 1)
                .publish("a/1", "waited", 1);
        assertThat(v5("reader").connect().last(ServerPacket.TurnAway.class).reason())
                .isEqualTo(Reason.CLIENT_IDENTIFIER_NOT_VALID);
        clients.change("scada", reading("a/#"));
        assertThat(reader.connect().await(2)).containsExactly("a", "waited");
        clients.delete("scada");
        plant.publish("a/2", "too late", 1);

        assertThat(reader.last(ServerPacket.Goodbye.class).reason()).isEqualTo(Reason.NOT_AUTHORIZED);
        assertThat(reader.texts()).hasSize(2);
        assertThat(rig.away()).isEmpty();
    }

    @Test
    void aWillNeedsTheRightWhenItIsDeclaredAndWhenItIsDue() {
        Device watcher = v5("watcher").connect().subscribe("#", 1);
        Device device = v5("device").withWill("closed", 0).connect();
        rig.configure("\"Anonymous\": {\"Publish\": [\"open\"], \"Subscribe\": [\"#\"]}", 0);
        device.drop();
        rig.settle();
        v5("other").connect().publish("open", "last", 1);

        assertThat(device.connect().last(ServerPacket.TurnAway.class).reason()).isEqualTo(Reason.NOT_AUTHORIZED);
        assertThat(watcher.await(1)).containsExactly("last");
    }

    @Test
    void aPacketThatIsReadBeforeTheLoopsNextTaskMeetsTheNewRights() {
        Device device = v5("device").connect();
        rig.configure("\"Anonymous\": {\"Publish\": [\"open\"]}", 0);
        device.publish("closed", "1", 1);

        assertThat(device.last(ServerPacket.Answer.class).reason()).isEqualTo(Reason.NOT_AUTHORIZED);
    }

    @Test
    void aSessionThatExpiresIsCountedAndLoggedOnce() throws IOException {
        v5("away").connect().disconnect();
        v5("clean").clean().connect().disconnect();
        rig.pass(Duration.ofHours(2));

        assertThat(rig.away()).isEmpty();
        assertThat(rig.count(BrokerCounter.SESSION_EXPIRED)).isOne();
        assertThat(rig.events).anyMatch(event -> event.contains("'away' has expired after 3600 seconds"));
    }

    @Test
    void aLongFilterCountsAsSeveralSubscriptionsAlsoAfterAReturn() {
        rig.configure(Rig.OPEN_TO_ALL + ", \"Limits\": {\"MaxSubscriptions\": 4}", 0);
        String deep = "a/".repeat(32) + "#";
        Device device = v5("device").connect().subscribe(deep, 1).connect();
        ClientPacket.Request wide = new ClientPacket.Request("b".repeat(256), 1, false, false, 0);
        assertThat(device.subscribe(wide, 0)).isEqualTo(Reason.QUOTA_EXCEEDED);
        device.send(new ClientPacket.Unsubscribe(2, List.of(deep)));

        assertThat(device.subscribe(wide, 0)).isEqualTo(Reason.granted(1));
        assertThat(rig.count(BrokerCounter.SUBSCRIBE_LIMIT)).isOne();
    }

    private static ClientDraft reading(String... filters) {
        return new ClientDraft("SCADA", null, List.of(), List.of(filters), null);
    }
}
