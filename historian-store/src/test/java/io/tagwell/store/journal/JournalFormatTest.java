package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Pins the bytes that docs/formats/journal.md describes. They were worked out from that page, not by the journal. */
class JournalFormatTest {
    private static final String STEM = "0000000001-0-0-00000000000000e1-0123456789abcdef";
    private static final byte[] SEGMENT = HexFormat.of()
            .parseHex(
                    "54574a4c000000019ddc008f" // header
                            + "0100000008000000010000000000000001e6a963df6ceef91b02066e6f74652031" // record 1
                            + "020000000000000000000000000000000100000000300bf9b5" // mark 1
                            + "0100000008000000020000000000000002469ce80837edd48f04066e6f74652032" // record 2
                            + "0200000000000000000000000000000002000000001089e54a" // mark 2
                    );
    private static final byte[] INDEX = HexFormat.of().parseHex("54574958010123456789abcdef020201010101010000495bbc1c");

    private static JournalRig rigWith(String name, byte[] content) throws IOException {
        JournalRig rig = new JournalRig(1, JournalOptions.DEFAULT.withSegmentBytes(SEGMENT.length));
        rig.disk.createDirectories(JournalRig.FOLDER);
        rig.disk.replace(JournalRig.FOLDER.resolve(name), content);
        return rig;
    }

    @Test
    void writesTheseBytes() throws IOException {
        try (JournalRig rig = rigWith(STEM + ".log", new byte[0]).open()) {
            rig.fill(3);

            assertThat(rig.disk.content(rig.segment(0))).isEqualTo(SEGMENT);
            assertThat(rig.disk.content(JournalRig.FOLDER.resolve(STEM + ".idx")))
                    .isEqualTo(INDEX);
            assertThat(rig.segment(1).toString())
                    .matches("/journal/0000000002-2-2-00000000000000e1-[0-9a-f]{16}\\.log");
            assertThat(rig.disk.exists(JournalRig.FOLDER.resolve("range-1-2-2")))
                    .isTrue();
        }
    }

    @Test
    void readsTheseBytes() throws IOException {
        try (JournalRig rig = rigWith(STEM + ".log", SEGMENT).open()) {
            assertThat(rig.entries())
                    .containsExactly(
                            new JournalEntry<>(0xE1, 1, 8, Note.numbered(1)),
                            new JournalEntry<>(0xE1, 2, 8, Note.numbered(2)));
        }
    }

    @Test
    void readsAThinnedSegmentWhoseSequencesHaveGaps() throws IOException {
        byte[] thinned = HexFormat.of()
                .parseHex(
                        "54574a4c000000019ddc008f" // header
                                + "0100000008000000020000000000000002469ce8080f7e789604066e6f74652032" // record 2
                                + "0100000008000000010000000000000007c0088437e369377702066e6f74652037" // record 7
                                + "0200000000000000000000000000000009000000006842414a" // mark 9
                        );
        try (JournalRig rig = rigWith(STEM + ".log", thinned)) {
            rig.disk.replace(
                    JournalRig.FOLDER.resolve("0000000002-9-9-00000000000000e1-0000000000000001.log"), new byte[0]);

            assertThat(rig.open().entries()).extracting(JournalEntry::sequence).containsExactly(2L, 7L);
            assertThat(rig.journal.count(3, 9, key -> true)).isEqualTo(1);
            assertThat(rig.store(Note.numbered(1))).isEqualTo(10);
            assertThat(rig.reports).isEmpty();
        }
    }

    @Test
    void refusesANewerFormatAndLeavesItAsItIs() throws IOException {
        byte[] newer = HexFormat.of().parseHex("54574a4c000000028e8cf37bffff");
        JournalRig rig = rigWith(STEM + ".log", newer);

        assertThatThrownBy(rig::open).hasMessageContaining("has format 2, and this Tagwell reads format 1");
        assertThat(rig.disk.content(rig.segment(0))).isEqualTo(newer);
        assertThatThrownBy(rigWith("other.log", newer)::open).hasMessageContaining("other.log is not named as");
    }
}
