package io.tagwell.plugin.sparkplug.internal.host;

import static io.tagwell.plugin.sparkplug.internal.host.Wire.T0;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.aliased;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.bdSeq;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.integer;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.payload;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.decoder.Command;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private final Bench hub = new Bench();

    private void births(int session, int seq) {
        hub.receive("NBIRTH/n", payload(seq, bdSeq(session), integer("x", 1, 1)));
        hub.receive("DBIRTH/n/d", payload(seq + 1, integer("y", 2, 2), integer("z", 3, 3)));
    }

    private void data(int seq, int value) {
        hub.receive("DDATA/n/d", payload(seq, aliased(2, value, T0)));
    }

    @Test
    void dataWithNoBirthAsksOncePerIntervalAndInventsNothing() throws Exception {
        for (int i = 0; i < 200; i++) {
            data(i, i);
            hub.pass(40);
        }
        hub.pass(60_000);
        assertThat(hub.sent).hasSize(2);
        assertThat(hub.emitted).isEmpty();
        assertThat(hub.counts).containsEntry("withoutBirth", 200);
        Command request = hub.sent.get(0);
        assertThat(request.origin()).isEqualTo("source:plant");
        assertThat(request.message().topic()).isEqualTo("spBv1.0/g/NCMD/n");
        assertThat(Payloads.asksForRebirth(Payloads.decode(request.message().payload())))
                .isTrue();
    }

    @Test
    void aWrapOrASwapIsNoGapButALossIsOnceTheTimeoutPasses() {
        births(0, 252);
        IntStream.of(254, 255, 0, 1, 3, 2).forEach(seq -> data(seq, seq));
        hub.pass(10_000);
        assertThat(hub.sent).isEmpty();
        assertThat(hub.current("n/d:y")).isEqualTo("3");
        assertThat(hub.history("n/d:y")).containsExactly("2", "254", "255", "0", "1", "2", "3");
        data(5, 5);
        hub.pass(1999);
        assertThat(hub.sent).isEmpty();
        hub.pass(1);
        assertThat(hub.sent).hasSize(1);
        births(0, 0);
        hub.pass(60_000);
        data(2, 6);
        assertThat(hub.sent).hasSize(1);
        assertThat(hub.history("n/d:y")).endsWith("5", "6");
    }

    @Test
    void aClockThatIsSetBackDoesNotPutOffTheRebirth() {
        births(0, 0);
        data(3, 3);
        assertThat(hub.sent).isEmpty();
        hub.pass(-3_600_000);
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void aTimeoutOfZeroAsksAtOnce() {
        hub.configure(Map.of("ReorderTimeout", "0s"));
        births(0, 0);
        data(3, 3);
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void aGapSoonAfterARebirthWaitsForTheInterval() {
        data(9, 9);
        births(0, 0);
        data(3, 3);
        hub.pass(2000);
        assertThat(hub.sent).hasSize(1);
        hub.pass(3000);
        assertThat(hub.sent).hasSize(2);
    }

    @Test
    void dataThatOvertakesItsDevicesBirthWaitsForIt() throws IOException {
        hub.receive("NBIRTH/n", payload(0));
        data(2, 7);
        hub.restart();
        hub.receive("DBIRTH/n/d", payload(1, integer("y", 2, 2)));
        hub.pass(10_000);
        assertThat(hub.history("n/d:y")).containsExactly("2", "7");
        assertThat(hub.sent).isEmpty();
    }

    @Test
    void oldRecordsAskForNothingUntilTheNodeIsHeardLive() {
        hub.live = false;
        births(0, 0);
        data(9, 9);
        hub.receive("DDATA/unborn/d", payload(4));
        hub.pass(60_000);
        assertThat(hub.sent).isEmpty();
        hub.live = true;
        data(10, 10);
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void onlyTheCurrentSessionsDeathMakesNodeAndDevicesStale() throws IOException {
        births(4, 0);
        births(5, 0);
        hub.receive("NDEATH/n", payload(-1, bdSeq(4)));
        assertThat(hub.current("n/d:y")).isEqualTo("2");
        assertThat(hub.describe(null).at("/nodes/0/online").asBoolean()).isTrue();
        hub.receive("NDEATH/n", payload(-1, bdSeq(5)));
        assertThat(List.of(hub.current("n:x"), hub.current("n/d:y"))).containsExactly("1@500", "2@500");
        assertThat(hub.describe(null).at("/nodes/0/devices/0/state").asText()).isEqualTo("Offline");
        assertThat(hub.worldChanges).isEqualTo(2);
    }

    @Test
    void aDevicesDeathIsMarkedAtItsOwnTime() {
        births(0, 0);
        hub.pass(9000);
        hub.receive("DDEATH/n/d", payload(2).toBuilder().setTimestamp(T0 + 5).build());
        assertThat(hub.emitted).contains("sparkplug/g/n/d:y " + (T0 + 5) * 1000 + " mark 500");
        assertThat(hub.current("n:x")).isEqualTo("1");
    }

    @Test
    void dataAfterADeathIsHistoryOnceTheNextBirthAgrees() {
        births(0, 0);
        hub.receive("NDEATH/n", payload(-1, bdSeq(0)));
        data(2, 7);
        data(40, 8);
        assertThat(hub.current("n/d:y")).isEqualTo("2@500");
        assertThat(hub.sent).hasSize(1);
        births(1, 0);
        assertThat(hub.history("n/d:y")).containsExactly("2", "2@500", "2", "7", "8");
        assertThat(hub.current("n/d:y")).isEqualTo("2");
        assertThat(hub.refusals).isEmpty();
    }

    @Test
    void whatARebirthLeavesOutTurnsStale() {
        births(0, 0);
        hub.receive("DBIRTH/n/gone", payload(2, integer("w", 4, 4)));
        hub.receive("NBIRTH/n", payload(0, bdSeq(0), integer("x", 1, 1)));
        hub.receive("DBIRTH/n/d", payload(1, integer("y", 2, 2)));
        hub.pass(5000);
        assertThat(List.of(hub.current("n/d:z"), hub.current("n/gone:w"))).containsExactly("3@500", "4@500");
        assertThat(hub.history("n/d:y")).containsExactly("2", "2");
    }

    @Test
    void aDeviceIsReadEvenIfItsNodesBirthWasMissed() {
        hub.receive("DBIRTH/n/d", payload(1, integer("y", 2, 2)));
        data(2, 7);
        assertThat(hub.current("n/d:y")).isEqualTo("7");
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void afterARestartItsBrokersNodesAreStaleUntilHeardFrom() throws IOException {
        hub.origin = "built-in";
        births(0, 0);
        hub.restart();
        hub.interrupt("source:plant");
        assertThat(hub.current("n/d:z")).isEqualTo("3");
        hub.decoder.restarted("built-in", T0 * 1000, hub);
        assertThat(hub.current("n/d:z")).isEqualTo("3@500");
        assertThat(hub.describe("sparkplug/g/n").path("state").asText()).isEqualTo("Unknown");
        data(2, 7);
        assertThat(hub.history("n/d:y")).containsExactly("2", "2@500", "7");
        assertThat(List.of(hub.current("n:x"), hub.current("n/d:z"))).containsExactly("1", "3");
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void ifMessagesWereMissedMeanwhileOnlyWhatIsReportedIsGoodAgain() {
        births(0, 0);
        hub.interrupt("source:plant");
        hub.receive("DDATA/n/d", payload(9, integer("y", 2, 7)));
        assertThat(List.of(hub.current("n/d:y"), hub.current("n/d:z"))).containsExactly("7", "3@500");
        assertThat(hub.sent).hasSize(1);
    }

    @Test
    void aForgottenNodeLeavesTheListAndTheWorldUntilItIsBornAgain() throws IOException {
        hub.maxMetrics = 12;
        hub.restart();
        births(0, 0);
        hub.decoder.forget("sparkplug/g/n/d", T0 * 1000, hub);
        assertThat(hub.describe("sparkplug/g/n").path("devices")).isEmpty();
        assertThat(List.of(hub.current("n:x"), hub.current("n/d:y"))).containsExactly("1", "2@500");
        hub.decoder.forget("sparkplug/g/n", T0 * 1000, hub);
        births(1, 0);
        assertThat(hub.refusals).as("its room is free again").isEmpty();
        assertThat(hub.current("n/d:y")).isEqualTo("2");

        hub.decoder.forget("sparkplug/g/n", T0 * 1000, hub);
        hub.restart();
        assertThat(hub.describe(null).path("nodes")).isEmpty();
        assertThat(hub.decoder.world().orElseThrow().json()).contains("\"instances\":[]");
        assertThat(hub.current("n/d:y")).isEqualTo("2@500");
    }
}
