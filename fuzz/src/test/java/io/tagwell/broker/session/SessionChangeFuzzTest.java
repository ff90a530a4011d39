package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes are a change to an MQTT session, of the parts that its checkpoint has too, or are refused. Saving keeps it. */
class SessionChangeFuzzTest {
    /** The version, the client and its token. */
    private static final String HEAD = "01 0163 0700000000000000";

    static Stream<byte[]> seeds() {
        return Inputs.hex(
                HEAD + "01 05 016f 01 3c 00",
                HEAD + "01 05 016f 01 3c 01 0174 0170 01 00 00 00 00 00",
                HEAD + "02 05 3c 01",
                HEAD + "04 01 03612f23 01 00 00 00 00 00 00 00",
                HEAD + "05 01 0123",
                HEAD + "07 00 00 00 00 00 00 00 00 00 00 00 00",
                // A will with QoS 99.
                HEAD + "01 05 016f 01 3c 01 0174 0170 63");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        Change change;
        try {
            change = Changes.decode(input);
        } catch (IllegalStateException | IllegalArgumentException refused) {
            return;
        }
        byte[] encoded = Changes.encode(change);
        assertThat(Changes.encode(Changes.decode(encoded))).isEqualTo(encoded);
    }
}
