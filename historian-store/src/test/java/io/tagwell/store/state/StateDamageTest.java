package io.tagwell.store.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.store.segment.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateDamageTest {
    /** Three commits of two keys each, in one segment. */
    private static StateRig threeCommits() throws IOException {
        StateRig rig = new StateRig(1, 1 << 20).open();
        for (int i = 0; i < 3; i++) {
            rig.store.commit(
                    new Changes().put(i + "a", ("first " + i).getBytes(UTF_8)).put(i + "b", new byte[1]));
        }
        return rig;
    }

    @Test
    void theLastCommitCutAtAnyByteIsDroppedWholeAndInSilence() throws IOException {
        for (int cut = 1; cut <= Frame.HEADER_BYTES + 18; cut++) {
            try (StateRig rig = threeCommits()) {
                rig.close();
                Path file = rig.segments().get(0);
                byte[] bytes = rig.disk.content(file);
                rig.disk.overwrite(file, Arrays.copyOf(bytes, bytes.length - Frame.HEADER_BYTES - cut));

                assertThat(rig.open().contents()).containsOnlyKeys("0a", "0b", "1a", "1b");
                assertThat(rig.reports).isEmpty();
            }
        }
    }

    @Test
    void aByteFlippedAnywhereCostsAtMostItsWholeCommitAndIsReportedOnce() throws IOException {
        int length = 12 + 3 * (18 + 2 * Frame.HEADER_BYTES);
        int lostKeys = 0;
        for (int offset = 0; offset < length; offset++) {
            try (StateRig rig = threeCommits()) {
                Map<String, String> before = rig.contents();
                rig.close();
                rig.disk.flipByte(rig.segments().get(0), offset);

                Map<String, String> kept = rig.open().contents();
                assertThat(before).containsAllEntriesOf(kept);
                assertThat(kept.size()).isIn(4, 6);
                lostKeys += 6 - kept.size();
                rig.cutPower();
                assertThat(rig.open().contents()).isEqualTo(kept);
                assertThat(rig.reports).hasSize(offset < length - Frame.HEADER_BYTES ? 1 : 0);
            }
        }
        assertThat(lostKeys).isEqualTo(2 * 3 * (18 + Frame.HEADER_BYTES));
    }

    @Test
    void aValueFoundDamagedAtRunTimeIsAbsentAndTheRestOfItsCommitIsRescued() throws IOException {
        try (StateRig rig = threeCommits()) {
            Path file = rig.segments().get(0);
            rig.flipByteOf(file, "first 1");

            assertThat(rig.store.get("1a")).isEmpty();
            await().until(() -> !rig.disk.exists(file));
            rig.cutPower();

            assertThat(rig.open().contents()).containsOnlyKeys("0a", "0b", "1b", "2a", "2b");
            assertThat(rig.reports).singleElement().asString().contains(file.toString(), "copied to");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aMissingSegmentIsReportedAndTheOthersAreKept(int missing) throws IOException {
        try (StateRig rig = new StateRig(1, 1000).open()) {
            for (int i = 0; i < 3; i++) {
                rig.put("key " + i, "v".repeat(1000));
            }
            rig.close();
            rig.disk.delete(rig.segments().get(missing));
            rig.open().close();

            assertThat(rig.open().contents()).hasSize(2).doesNotContainKey("key " + missing);
            assertThat(rig.reports).singleElement().asString().contains("missing");
        }
    }
}
