package io.tagwell.engine.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class JournalRecordsTest {
    private final JournalRecords codec = new JournalRecords();

    private String hex(JournalRecord record) {
        BinaryWriter out = new BinaryWriter();
        codec.encode(record, out);
        return HexFormat.of().formatHex(out.toBytes());
    }

    private void assertPinned(JournalRecord record, String expected) {
        assertThat(hex(record)).isEqualTo(expected.replace(" ", ""));
        assertThat(hex(codec.decode(new BinaryReader(HexFormat.of().parseHex(hex(record))))))
                .isEqualTo(hex(record));
    }

    @Test
    void theStoredLayoutStaysAsDocumented() {
        Samples samples = new Samples(2);
        samples.add(2, 16, Value.of(7), Quality.GOOD, Samples.Standing.CURRENT);
        samples.add(3, 15, Value.TRUE, Quality.UNCERTAIN, Samples.Standing.LATE);
        String encodedSamples = "02 00 04 030e 0d 02 01 40 02";
        Origin origin = new Origin(Origin.Kind.SOURCE, "s");

        assertPinned(
                new StoredMessage(
                        1,
                        new Message("t", new byte[] {55}, Qos.AT_LEAST_ONCE, false),
                        origin,
                        16,
                        "",
                        samples,
                        Envelope.NONE),
                "01 01 0174 0000000000000010 01 0173 01 00 00 0137" + encodedSamples);
        assertPinned(
                new StoredMessage(
                        1,
                        new Message("t", new byte[] {55}, Qos.EXACTLY_ONCE, true),
                        new Origin(Origin.Kind.DEVICE, "d"),
                        16,
                        "",
                        samples,
                        new Envelope(new byte[] {1, 1}, 3, 9)),
                "06 020101 06 09 01 0174 0000000000000010 03 0164 02 01 00 0137" + encodedSamples);
        assertPinned(
                new DerivedSamples(1, "t", 16, samples, new Derivation("f", 9, 1)),
                "02 01 0174 0000000000000010 01 0166 09 01" + encodedSamples);
        assertPinned(
                new Refusal("t", origin, 16, "r", new byte[] {55}, 99),
                "03 0174 01 0173 0000000000000010 0172 0137 63");
        assertPinned(new Interruption(origin, 16, false), "07 01 0173 0000000000000010");
        assertPinned(new Interruption(origin, 16, true), "09 01 0173 0000000000000010");
        assertPinned(new Retirement("f", "t", 16), "08 0166 0174 0000000000000010");
        assertPinned(new Barrier(), "04");
        assertPinned(new StateChange(StateChange.Owner.MODEL, new byte[] {55}), "05 01 0137");
    }
}
