package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The input damages the journal's log. It opens, shows only what was stored and in order, and takes new records for good. */
class JournalFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.hex("0000 01 00", "0030 04 ffffff7f", "0060 ff", "0011 02 0102  00a0 01 55");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        try (JournalRig rig = JournalRig.withSegments(1 << 20)) {
            List<Note> stored = rig.fill(4);
            rig.close();
            Path log = rig.segment(0);
            rig.disk.replace(log, Inputs.damage(rig.disk.content(log), input));
            List<Note> left = new ArrayList<>(rig.open().notes());
            assertThat(left).isEqualTo(stored.stream().filter(left::contains).toList());
            left.add(Note.numbered(5));
            rig.store(Note.numbered(5));
            rig.cutPower();
            assertThat(rig.open().notes()).isEqualTo(left);
        }
    }
}
