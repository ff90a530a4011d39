package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.engine.history.Intervals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Faults that other historians have had, from the message to the read. */
class HistoryFaultsTest {
    @Test
    void berlinsDayOfTheClockChangeHasTwentyFiveHourlySamples() throws IOException {
        try (Rig rig = new Rig(1)) {
            rig.clockStoppedAt = Instant.parse("2026-11-01T00:00:00Z");
            rig.start();
            for (int hour = 0; hour < 73; hour++) {
                Instant time = Instant.parse("2026-10-23T22:00:00Z").plusSeconds(3600L * hour);
                rig.publish("t", "{\"ts\":\"" + time + "\",\"v\":" + hour + "}");
            }
            List<String> days = new ArrayList<>();
            rig.engine
                    .trends()
                    .buckets(
                            rig.engine.series().topic("t").find("v").id(),
                            Long.MIN_VALUE,
                            Long.MAX_VALUE,
                            Intervals.parse("P1D", ZoneId.of("Europe/Berlin")),
                            false,
                            10,
                            day -> days.add(Instant.ofEpochMilli(day.timeMicros() / 1000) + " " + day.count()));
            assertThat(days)
                    .containsExactly("2026-10-23T22:00:00Z 24", "2026-10-24T22:00:00Z 25", "2026-10-25T23:00:00Z 24");
        }
    }

    @Test
    void anAlarmThatClearsWithinItsSecondReadsAsClearAndIsKeptAndDelivered() throws IOException {
        Sink sink = new Sink();
        try (Rig rig = new Rig(1).start()) {
            rig.destination("out", sink, Rig.rows("#"));
            rig.publish("t", "{\"ts\":1780000000,\"alarm\":true}");
            rig.publish("t", "{\"ts\":1780000000,\"alarm\":false}");
            sink.awaitRows(2);

            assertThat(sink.rows()).containsExactly("alarm=true", "alarm=false");
            assertThat(rig.current("t", "alarm").value().asBoolean()).isFalse();
            assertThat(rig.history("t", "alarm", false)).containsExactly("false");
            assertThat(rig.history("t", "alarm", true)).containsExactly("true", "false");
        }
    }

    @Test
    void halfARecordAtTheJournalsEndCostsNoAcknowledgedValue() throws IOException {
        try (Rig rig = new Rig(1).start()) {
            rig.publishNumbers("t", 0, 3);
            rig.engine.close();
            Path segment = rig.disk.list(Path.of("/data/journal")).get(0);
            byte[] whole = rig.disk.content(segment);
            // The first record's frame, which follows the file's 12 bytes of header, as far as its payload's fifth
            // byte.
            byte[] torn = Arrays.copyOf(whole, whole.length + 30);
            System.arraycopy(whole, 12, torn, whole.length, 30);
            rig.disk.overwrite(segment, torn);

            rig.start().publishNumbers("t", 3, 4);
            rig.cutPower();
            assertThat(rig.history("t", "n", true)).containsExactly("0", "1", "2", "3");
            assertThat(rig.events).noneMatch(event -> event.contains("damage"));
        }
    }
}
