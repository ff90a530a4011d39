package io.tagwell.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The input damages the store's log. It opens, shows only values that were committed, and takes new ones for good. */
class StateStoreFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.hex("0000 01 00", "0030 04 ffffff7f", "0060 ff", "0011 02 0102  00a0 01 55");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        try (StateRig rig = new StateRig(1, 1 << 20).open()) {
            Map<String, String> committed = new TreeMap<>();
            for (int i = 0; i < 4; i++) {
                rig.put("key" + i, "value" + i);
                committed.put("key" + i, "value" + i);
            }
            rig.close();
            Path log = rig.segments().get(0);
            rig.disk.replace(log, Inputs.damage(rig.disk.content(log), input));
            Map<String, String> left = rig.open().contents();
            assertThat(committed.entrySet()).containsAll(left.entrySet());
            rig.put("later", "kept");
            left.put("later", "kept");
            rig.cutPower();
            assertThat(rig.open().contents()).isEqualTo(left);
        }
    }
}
