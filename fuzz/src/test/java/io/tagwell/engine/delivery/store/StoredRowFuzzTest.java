package io.tagwell.engine.delivery.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes are a row of a lane, a held row or a dead letter, or are refused. A row is the same once it is saved again. */
class StoredRowFuzzTest {
    /** The kind, the instance, the time and two flags. */
    private static final String REMOVAL = "07 52454d4f56414c 01 69 0500000000000000 00 00";

    static Stream<byte[]> seeds() {
        return Stream.concat(
                Stream.of(encode(RowContent.raw("t", 5, true, new byte[2]))),
                Inputs.hex(
                        REMOVAL + "02 01 0161 0170 01 0176 00 00 01   01 0161 02 c001 02   00",
                        // Two billion cells, and parts of a path, in no bytes; the schema of no earlier row.
                        REMOVAL + "00 f0ffffff07",
                        REMOVAL + "02 01 00 00 f0ffffff07",
                        REMOVAL + "01 00 00"));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        RowContent row;
        try {
            row = StoredRows.readRow(new BinaryReader(input), null);
        } catch (IllegalStateException | IllegalArgumentException refused) {
            return;
        }
        byte[] encoded = encode(row);
        assertThat(encode(StoredRows.readRow(new BinaryReader(encoded), null))).isEqualTo(encoded);
    }

    private static byte[] encode(RowContent row) {
        BinaryWriter out = new BinaryWriter();
        StoredRows.write(row, null, out);
        return out.toBytes();
    }
}
