package io.tagwell.engine.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.fuzz.Inputs;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes are a record or throw as BinaryReader declares, and a record is the same after it is encoded or packed. */
class JournalRecordFuzzTest {
    private static final JournalRecords CODEC = new JournalRecords();

    static Stream<byte[]> seeds() {
        Samples samples = new Samples(3);
        samples.add(1, 5, Value.of(-1.5), Quality.GOOD, Samples.Standing.CURRENT);
        samples.add(9, 7, Value.of(0.1), Quality.BAD, Samples.Standing.LATE);
        samples.add(2, 7, Value.of("on"), Quality.GOOD, Samples.Standing.MARKER);
        Message message = new Message("t", "[-1.5,2e3]".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false);
        Stream<JournalRecord> records = Stream.of(
                new StoredMessage(1, message, Origin.REST, 5, "", samples, Envelope.NONE.withPacketId(3)),
                new DerivedSamples(1, "t", 5, samples, new Derivation("f", 1, 2)),
                new Refusal("t", Origin.REST, 5, "why", new byte[1], 1),
                new Interruption(Origin.REST, 5, true));
        // Two billion samples in no bytes; an unknown origin, owner and QoS.
        Stream<byte[]> findings = Inputs.hex(
                "02 01 00 0000000000000000 00 f0ffffff07",
                "07 09 00",
                "05 09 00",
                "01 01 00 0000000000000000 00 00 09");
        return Stream.concat(records.flatMap(record -> Stream.of(encode(record), pack(record))), findings);
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        JournalRecord record;
        try {
            record = CODEC.decode(new BinaryReader(input));
        } catch (IllegalStateException refused) {
            return;
        }
        byte[] encoded = encode(record);
        assertThat(encode(CODEC.decode(new BinaryReader(encoded)))).isEqualTo(encoded);
        assertThat(encode(CODEC.decode(new BinaryReader(pack(record))))).isEqualTo(encoded);
    }

    private static byte[] encode(JournalRecord record) {
        BinaryWriter out = new BinaryWriter();
        CODEC.encode(record, out);
        return out.toBytes();
    }

    private static byte[] pack(JournalRecord record) {
        BinaryWriter out = new BinaryWriter();
        CODEC.pack(record, out);
        return out.toBytes();
    }
}
