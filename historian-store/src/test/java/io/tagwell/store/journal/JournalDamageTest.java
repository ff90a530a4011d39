package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.store.disk.Faults;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.segment.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JournalDamageTest {
    private static final long FAR_AHEAD = 1L << 32;
    private static final int MARK_BYTES = Frame.HEADER_BYTES;

    @Test
    void theLastRecordCutAtAnyByteIsTrimmedInSilence() throws IOException {
        for (int cut = 1; cut <= Frame.HEADER_BYTES + 8; cut++) {
            try (JournalRig rig = JournalRig.withSegments(1000)) {
                rig.fill(3);
                long epoch = rig.journal.epoch();
                rig.close();
                byte[] bytes = rig.disk.content(rig.segment(0));
                rig.disk.overwrite(rig.segment(0), Arrays.copyOf(bytes, bytes.length - MARK_BYTES - cut));

                assertThat(rig.open().store(Note.numbered(4))).isEqualTo(3);
                rig.reopen();
                assertThat(rig.notes()).containsExactly(Note.numbered(1), Note.numbered(2), Note.numbered(4));
                assertThat(rig.journal.epoch()).isEqualTo(epoch);
                assertThat(rig.reports).isEmpty();
            }
        }
    }

    @Test
    void aByteFlippedAnywhereCostsAtMostItsRecordAndIsReportedOnce() throws IOException {
        int losses = 0;
        for (int segment = 0; segment < 3; segment++) {
            for (int offset = 0; offset < 12 + 3 * 58; offset++) {
                losses += flipAndRecover(segment, offset, offset % 2 == 0);
            }
        }
        assertThat(losses).as("one for each byte of each record's frame").isEqualTo(9 * 33);
    }

    private static int flipAndRecover(int segment, int offset, boolean whileRunning) throws IOException {
        try (JournalRig rig = JournalRig.withSegments(150)) {
            List<Note> notes = rig.fill(9);
            long epoch = rig.journal.epoch();
            Path file = rig.segment(segment);
            boolean inLastMark = offset >= rig.disk.content(file).length - MARK_BYTES;
            rig.disk.flipByte(file, offset);
            if (!whileRunning) {
                rig.reopen();
            }

            List<JournalEntry<Note>> kept = rig.entries();
            assertThat(kept)
                    .hasSizeBetween(8, 9)
                    .allMatch(entry ->
                            entry.epoch() == epoch && entry.record().equals(notes.get((int) entry.sequence() - 1)));
            assertThat(rig.journal.count(0, 9, key -> true)).isEqualTo(kept.size());
            if (!inLastMark) {
                assertThat(rig.reports).singleElement().asString().contains(file.toString(), "copied to");
                assertThat(rig.journal.epoch()).isNotEqualTo(epoch);
                assertThat(rig.journal.tail()).isGreaterThan(FAR_AHEAD);
            }
            long epochAfter = rig.journal.epoch();
            rig.cutPower();
            assertThat(rig.open().entries()).isEqualTo(kept);
            assertThat(rig.journal.count(0, 9, key -> true)).isEqualTo(kept.size());
            assertThat(rig.journal.epoch()).isEqualTo(epochAfter);
            assertThat(rig.reports).hasSize(inLastMark ? 0 : 1);
            return 9 - kept.size();
        }
    }

    @Test
    void aWipedStartOfAFileIsSetAsideAndWhatFollowsIsKept() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(10_000)) {
            List<Note> notes = rig.fill(9);
            rig.close();
            byte[] bytes = rig.disk.content(rig.segment(0));
            Arrays.fill(bytes, 0, 120, (byte) 1);
            rig.disk.overwrite(rig.segment(0), bytes);

            assertThat(rig.open().notes()).isEqualTo(notes.subList(2, 9));
            assertThat(rig.reports)
                    .singleElement()
                    .asString()
                    .contains("from byte 0 to 128", "records 1 to 2 are lost");
            Path copy = rig.disk.list(JournalRig.FOLDER.resolve("damaged")).get(0);
            assertThat(rig.disk.content(copy)).isEqualTo(Arrays.copyOf(bytes, 128));
        }
    }

    @Test
    void framesInsideAPayloadAreNotTakenForRecords() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(10_000)) {
            List<Note> notes = rig.fill(3);
            Path file = rig.segment(0);
            byte[] ownFrames = rig.disk.content(file);
            rig.store(new Note(0, new String(ownFrames, StandardCharsets.ISO_8859_1)));
            rig.disk.flipByte(file, ownFrames.length + 2);
            rig.reopen();

            assertThat(rig.notes()).isEqualTo(notes);
            assertThat(rig.reports).singleElement().asString().contains("records 4 to 4 are lost");
        }
    }

    @ParameterizedTest
    @CsvSource({"0,false", "1,false", "2,false", "0,true", "1,true", "2,true"})
    void aMissingSegmentIsReportedOnceAndNoSequenceIsReused(int missing, boolean whileRunning) throws IOException {
        try (JournalRig rig = JournalRig.withSegments(150)) {
            List<Note> notes = new ArrayList<>(rig.fill(9));
            long epoch = rig.journal.epoch();
            rig.disk.delete(rig.segment(missing));
            notes.subList(3 * missing, 3 * missing + 3).clear();
            if (!whileRunning) {
                rig.reopen();
            }

            assertThat(rig.notes()).isEqualTo(notes);
            assertThat(rig.journal.epoch()).isNotEqualTo(epoch);
            assertThat(rig.store(Note.numbered(10))).isGreaterThan(FAR_AHEAD);
            rig.reopen();
            assertThat(rig.notes()).hasSize(7).startsWith(notes.toArray(Note[]::new));
            assertThat(rig.reports).singleElement().asString().contains("missing");
        }
    }

    @Test
    void aClosedSegmentThatWasCutShortIsReported() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(150)) {
            rig.fill(9);
            rig.disk.overwrite(rig.segment(1), Arrays.copyOf(rig.disk.content(rig.segment(1)), 12 + 58));
            rig.reopen();

            assertThat(rig.entries()).extracting(JournalEntry::sequence).containsExactly(1L, 2L, 3L, 4L, 7L, 8L, 9L);
            assertThat(rig.reports).singleElement().asString().contains("ends early", "records 5 to 6 are lost");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aJournalThatEndsBelowAKnownSequenceJumpsPastIt(int restoredRecords) throws IOException {
        try (JournalRig rig = JournalRig.withSegments(1000)) {
            List<Note> notes = rig.fill(restoredRecords);
            long epoch = rig.journal.epoch();
            if (restoredRecords == 0) {
                rig.cutPower();
                rig.disk = new SimulatedDisk(2);
            }
            rig.options = rig.options.withKnownSequence(500);
            rig.reopen();
            rig.reopen();

            assertThat(rig.reports).singleElement().asString().contains("ends at record " + restoredRecords, "500");
            assertThat(rig.notes()).isEqualTo(notes);
            assertThat(rig.journal.epochOf(500)).hasValue(rig.journal.epoch());
            assertThat(rig.journal.epoch()).isNotEqualTo(epoch);
            assertThat(rig.store(Note.numbered(1))).isEqualTo(500 + FAR_AHEAD + 1);
            assertThat(rig.journal.reader(500, key -> true).read(Long.MAX_VALUE, 9, 99))
                    .hasSize(1);
        }
    }

    @Test
    void damageIsReportedAndKeptApartWhateverFaultStrikesItsRecovery() throws IOException {
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed * 7919L);
            try (JournalRig rig = new JournalRig(seed, JournalOptions.DEFAULT).open()) {
                rig.fill(3);
                long epoch = rig.journal.epoch();
                rig.close();
                rig.disk.flipByte(rig.segment(0), rig.offsetOf(rig.segment(0), "note 3"));
                Faults.arm(rig.disk, random, 22);
                try {
                    rig.open().close();
                } catch (IOException e) {
                    assertThat(e).hasMessageMatching(".*(down|Input/output error)");
                }
                rig.disk = rig.disk.restart();
                Faults.mend(rig.disk);

                assertThat(rig.open().notes()).containsExactly(Note.numbered(1), Note.numbered(2));
                assertThat(rig.reports).hasSizeBetween(1, 2);
                assertThat(rig.journal.epoch()).isNotEqualTo(epoch);
                assertThat(rig.store(Note.numbered(4))).isGreaterThan(FAR_AHEAD);
            }
        }
    }

    @Test
    void aGroupThatAFailedSyncLeftOnlyInTheCacheIsMadeDurableBeforeItIsShown() throws IOException {
        for (int seed = 0; seed < 20; seed++) {
            try (JournalRig rig = new JournalRig(seed, JournalOptions.DEFAULT).open()) {
                rig.fill(1);
                rig.disk.failNextSyncs(1);
                rig.disk.atOperation(3, rig.disk::kill); // write, failed sync, then death before the truncation
                assertThatThrownBy(() -> rig.store(new Note(0, "x".repeat(3000))))
                        .hasCauseInstanceOf(IOException.class);
                rig.cutPower();
                List<Note> shown = rig.open().notes();
                rig.cutPower();

                assertThat(rig.open().notes()).hasSize(2).isEqualTo(shown);
                assertThat(rig.reports).isEmpty();
            }
        }
    }
}
