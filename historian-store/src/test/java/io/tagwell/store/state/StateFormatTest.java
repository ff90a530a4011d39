package io.tagwell.store.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the bytes that docs/formats/state.md describes. They were worked out from that page, not by the store. */
class StateFormatTest {
    private static final Path FILE = StateRig.FOLDER.resolve("0000000001-0-0-00000000000000e1-0123456789abcdef.log");
    private static final byte[] SEGMENT = HexFormat.of()
            .parseHex(
                    "545753540000000198a329f5" // header
                            + "010000000e0000000000000000000000010686560e2692d4260302612f0101e901026f6e020162" // record
                            // 1
                            + "0200000000000000000000000000000001000000007dff134c" // mark 1
                    );

    private static StateRig rigWith(byte[] content) throws IOException {
        StateRig rig = new StateRig(1, 1 << 20);
        rig.disk.createDirectories(StateRig.FOLDER);
        rig.disk.replace(FILE, content);
        return rig;
    }

    @Test
    void writesTheseBytes() throws IOException {
        try (StateRig rig = rigWith(new byte[0]).open()) {
            rig.store.commit(new Changes()
                    .deletePrefix("a/")
                    .put("é", "on".getBytes(UTF_8))
                    .delete("b"));
            assertThat(rig.disk.content(FILE)).isEqualTo(SEGMENT);
        }
    }

    @Test
    void readsTheseBytes() throws IOException {
        try (StateRig rig = rigWith(SEGMENT).open()) {
            assertThat(rig.contents()).isEqualTo(Map.of("é", "on"));
        }
    }

    @Test
    void refusesANewerFormat() throws IOException {
        StateRig rig = rigWith(HexFormat.of().parseHex("54575354000000028bf3da01"));
        assertThatThrownBy(rig::open).hasMessageContaining("has format 2, and this Tagwell reads format 1");
    }
}
