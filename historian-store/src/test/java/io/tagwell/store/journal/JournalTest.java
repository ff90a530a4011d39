package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
    private JournalRig rig;

    @BeforeEach
    void open() throws IOException {
        rig = new JournalRig(1, JournalOptions.DEFAULT).open();
    }

    @AfterEach
    void close() throws IOException {
        rig.disk.releaseSyncs();
        rig.close();
        assertThat(rig.reports).isEmpty();
        assertThat(rig.disk.openFiles()).isZero();
    }

    private void useSegmentsOf(long bytes) throws IOException {
        rig.close();
        rig = JournalRig.withSegments(bytes);
    }

    /** Returns while the writer waits in the sync of this note. */
    private CompletableFuture<Long> holdCommitOf(Note note) {
        rig.disk.holdSyncs();
        CompletableFuture<Long> result = rig.append(note);
        await().pollInterval(Duration.ofMillis(1)).until(() -> rig.disk.heldSyncs() == 1);
        return result;
    }

    @Test
    void nothingIsAcknowledgedOrReadBeforeItsSyncAndWhatWaitsSharesTheNext() throws Exception {
        long syncs = rig.disk.syncs();
        CompletableFuture<Long> first = holdCommitOf(Note.numbered(0));
        List<CompletableFuture<Long>> rest = IntStream.range(1, 1000)
                .mapToObj(Note::numbered)
                .map(rig::append)
                .toList();

        assertThat(first).isNotDone();
        assertThat(rig.notes()).isEmpty();
        assertThat(rig.journal.awaitPast(0, Duration.ZERO)).isFalse();
        rig.disk.releaseSyncs();

        assertThat(rig.journal.awaitPast(999, Duration.ofDays(1))).isTrue();
        assertThat(rest.stream().map(CompletableFuture::join))
                .isEqualTo(LongStream.rangeClosed(2, 1000).boxed().toList());
        assertThat(rig.disk.syncs() - syncs).isEqualTo(2);
    }

    @Test
    void theTailIsReadFromMemoryAndOlderRecordsFromDisk() throws IOException {
        rig.options = rig.options.withRecentBytes(2000);
        rig.reopen();
        List<Note> notes = rig.fill(100);

        assertThat(rig.journal.reader(99, key -> true).read(100, 1, 1).get(0).record())
                .isSameAs(notes.get(99));
        assertThat(rig.journal.count(97, 100, key -> key == 1)).isEqualTo(1);
        assertThat(rig.disk.bytesRead()).isZero();
        assertThat(rig.notes()).isEqualTo(notes).first().isNotSameAs(notes.get(0));
    }

    @Test
    void recordsLeaveMemoryOnceEveryOpenFollowerHasPassedThem() throws IOException {
        rig.options = rig.options.withRecentBytes(320_000);
        rig.reopen();
        JournalReader<Note> quick = rig.journal.follower(0, key -> true);
        JournalReader<Note> slow = rig.journal.follower(0, key -> true);
        List<Note> notes = rig.fill(100);
        assertThat(quick.read(100, 100, 1 << 20)).hasSize(100);
        assertThat(slow.read(20, 100, 1 << 20)).hasSize(20);

        rig.store(Note.numbered(101));
        assertThat(noteAfter(19)).isEqualTo(notes.get(19)).isNotSameAs(notes.get(19));
        assertThat(noteAfter(20)).isSameAs(notes.get(20));

        slow.close();
        rig.store(Note.numbered(102));
        assertThat(noteAfter(20)).isEqualTo(notes.get(20)).isNotSameAs(notes.get(20));
        assertThat(noteAfter(99)).isSameAs(notes.get(99));
    }

    private Note noteAfter(long sequence) throws IOException {
        return rig.journal
                .reader(sequence, key -> true)
                .read(sequence + 1, 1, 1)
                .get(0)
                .record();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1 << 20})
    void aReadKeepsToItsLimitsButAlwaysReturnsOneRecord(int recentBytes) throws IOException {
        rig.options = rig.options.withRecentBytes(recentBytes);
        rig.reopen();
        rig.fill(9);
        JournalReader<Note> reader = rig.journal.reader(0, key -> key != 0);

        assertThat(reader.read(9, 10, 1)).extracting(JournalEntry::sequence).containsExactly(1L);
        assertThat(reader.read(9, 10, 16)).extracting(JournalEntry::sequence).containsExactly(2L, 4L);
        assertThat(reader.read(9, 1, 100)).extracting(JournalEntry::sequence).containsExactly(5L);
        assertThat(reader.read(7, 10, 100)).extracting(JournalEntry::sequence).containsExactly(7L);
        assertThat(reader.position()).isEqualTo(7);
        assertThat(reader.read(99, 10, 100)).extracting(JournalEntry::sequence).containsExactly(8L);
        assertThat(reader.position()).isEqualTo(9);
    }

    @Test
    void aRecordThatCannotBeEncodedOrAListenerThatThrowsHarmsNoOther() throws IOException {
        holdCommitOf(Note.numbered(1));
        CompletableFuture<Long> poison = rig.append(new Note(1, Note.POISON));
        CompletableFuture<Long> negative = rig.append(new Note(-1, "no such key"));
        rig.journal.append(Note.numbered(2), null);
        CompletableFuture<Long> last = rig.append(Note.numbered(3));
        rig.disk.releaseSyncs();

        assertThat(last.join()).isEqualTo(3);
        assertThatThrownBy(poison::join).hasMessageContaining(Note.POISON);
        assertThatThrownBy(negative::join).hasMessageContaining("negative");
        rig.reopen();
        assertThat(rig.notes()).containsExactly(Note.numbered(1), Note.numbered(2), Note.numbered(3));
    }

    @Test
    void aHookThatThrowsFailsItsGroupBeforeAnythingIsWritten() throws IOException {
        rig.hook = () -> {
            throw new IOException("no dictionary");
        };
        assertThatThrownBy(() -> rig.store(Note.numbered(1))).hasMessageContaining("no dictionary");
        assertThat(rig.disk.usedBytes()).isZero();

        rig.hook = () -> {};
        assertThat(rig.store(Note.numbered(2))).isEqualTo(1);
    }

    @Test
    void aFailedSyncFailsAllThatIsQueuedAndItsBytesNeverReturn() throws IOException {
        rig.fill(1);
        CompletableFuture<Long> failing = holdCommitOf(new Note(0, "abandoned"));
        CompletableFuture<Long> queued = rig.append(new Note(0, "queued"));
        Path first = rig.segment(0);
        byte[] withAbandoned = rig.disk.content(first);
        rig.disk.failNextSyncs(1);
        rig.disk.releaseSyncs();

        assertThatThrownBy(failing::join).hasMessageContaining("Input/output error");
        assertThatThrownBy(queued::join).hasMessageContaining("Input/output error");
        assertThat(rig.store(Note.numbered(2))).isEqualTo(2);
        rig.cutPower();
        rig.disk.overwrite(first, withAbandoned);
        assertThat(rig.open().notes()).containsExactly(Note.numbered(1), Note.numbered(2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullOrFailingDiskGathersNoFilesAndAppendsResumeByThemselves(boolean full) throws IOException {
        rig.fill(1);
        rig.disk.setCapacity(full ? rig.disk.usedBytes() + 20 : Long.MAX_VALUE);
        rig.disk.failSyncs(!full);
        for (int i = 0; i < 50; i++) {
            assertThatThrownBy(() -> rig.store(Note.numbered(9))).hasCauseInstanceOf(IOException.class);
        }
        rig.disk.setCapacity(Long.MAX_VALUE);
        rig.disk.failSyncs(false);

        assertThat(rig.store(Note.numbered(2))).isEqualTo(2);
        assertThat(rig.files(".log")).hasSize(2);
    }

    @Test
    void aDiskWithNoFreeByteIsOpenedAndFreedByTrimmingAndTheSequenceGoesOn() throws IOException {
        rig.store(new Note(0, "x".repeat(200_000)));
        long epoch = rig.journal.epoch();
        rig.disk.setCapacity(rig.disk.usedBytes());
        rig.cutPower();
        rig.open();
        assertThat(rig.journal.bytesAfter(0)).isEqualTo(rig.disk.usedBytes());

        rig.journal.trim(1);

        assertThat(rig.disk.usedBytes()).isZero();
        assertThat(rig.journal.epochOf(1)).isEmpty();
        rig.cutPower();
        assertThat(rig.open().store(Note.numbered(2))).isEqualTo(2);
        assertThat(rig.journal.epochOf(2)).hasValue(epoch);
        assertThat(rig.journal.epochOf(3)).isEmpty();
    }

    @Test
    void aReaderInTrimmedRecordsSkipsAheadAndPinsNoSpace() throws IOException {
        useSegmentsOf(200);
        rig.fill(40);
        JournalReader<Note> reader = rig.journal.reader(0, key -> true);
        reader.read(40, 1, 1);
        long before = rig.disk.usedBytes();

        rig.journal.trim(21);

        assertThat(rig.disk.usedBytes()).isLessThan(before * 6 / 10);
        assertThat(reader.read(40, 1, 1).get(0).sequence()).isEqualTo(21);
    }

    @Test
    void startingCountingAndFilteringDoNotReadTheSegmentsInBetween() throws IOException {
        useSegmentsOf(100_000);
        for (int i = 1; i <= 1000; i++) {
            rig.store(new Note(i == 500 ? 7 : i % 2, "x".repeat(5000)));
        }
        rig.cutPower();
        rig.open().journal.count(0, 1000, key -> true); // rebuilds the indexes that the cut took
        rig.cutPower();
        rig.open().journal.count(0, 1000, key -> true);
        long before = rig.disk.bytesRead();

        rig.reopen();
        assertThat(rig.journal.count(10, 990, key -> key == 1)).isEqualTo(490);
        assertThat(rig.journal.reader(0, key -> key == 7).read(1000, 9, 1 << 20))
                .extracting(JournalEntry::sequence)
                .containsExactly(500L);

        assertThat(rig.disk.bytesRead() - before).isLessThan(rig.disk.usedBytes() / 5);
        assertThat(rig.disk.openFiles()).isOne();
    }

    @Test
    void anIndexThatIsMissingOrDamagedIsRebuilt() throws IOException {
        useSegmentsOf(300);
        rig.fill(30);
        List<Path> indexes = rig.files(".idx");
        byte[] first = rig.disk.content(indexes.get(0));
        rig.disk.flipByte(indexes.get(0), 16);
        rig.disk.delete(indexes.get(1));
        rig.disk.overwrite(indexes.get(2), first);
        rig.reopen();

        assertThat(rig.journal.count(0, 30, key -> key == 2)).isEqualTo(10);
        assertThat(rig.files(".idx")).isEqualTo(indexes);
        assertThat(rig.disk.content(indexes.get(0))).isEqualTo(first);
    }

    @Test
    void closingCommitsWhatIsQueuedAndFailsLaterAppends() throws Exception {
        List<CompletableFuture<Long>> queued = IntStream.range(0, 500)
                .mapToObj(Note::numbered)
                .map(rig::append)
                .toList();
        rig.close();

        assertThat(queued).allMatch(result -> result.getNow(0L) > 0);
        assertThatThrownBy(() -> rig.store(Note.numbered(1))).hasMessageContaining("closed");
        assertThat(rig.journal.awaitPast(500, Duration.ofDays(1))).isFalse();
    }

    @Test
    void aRecordOfSixtyFourMebibytesIsStoredOnARealDisk(@TempDir Path folder) throws IOException {
        List<Note> notes = List.of(Note.numbered(1), new Note(5, "x".repeat(64 << 20)), Note.numbered(2));
        try (var journal =
                SegmentedJournal.open(new LocalDisk(), folder, Note.CODEC, rig.options, rig.hook, rig.reports::add)) {
            notes.forEach(note -> JournalRig.append(journal, note));
        }
        try (var journal =
                SegmentedJournal.open(new LocalDisk(), folder, Note.CODEC, rig.options, rig.hook, rig.reports::add)) {
            List<JournalEntry<Note>> read = journal.reader(0, key -> true).read(3, 3, Integer.MAX_VALUE);
            assertThat(read.stream().map(JournalEntry::record).toList().equals(notes))
                    .isTrue();
        }
    }

    @Test
    void aReaderRacingWritersRollsAndTrimsMissesNothing() throws Exception {
        rig.options = rig.options.withSegmentBytes(4000).withRecentBytes(3000);
        rig.reopen();
        int each = 5000;
        for (int key = 0; key < 3; key++) {
            int writer = key;
            new Thread(() -> IntStream.range(0, each).forEach(i -> {
                        CompletableFuture<Long> result = rig.append(new Note(writer, "" + i));
                        if (i % 20 == 0) {
                            result.join();
                        }
                    }))
                    .start();
        }
        int[] next = new int[3];
        JournalReader<Note> reader = rig.journal.reader(0, key -> true);
        while (reader.position() < 3L * each && rig.journal.awaitPast(reader.position(), Duration.ofMinutes(1))) {
            long tail = rig.journal.tail();
            assertThat(rig.journal.count(reader.position(), tail, key -> true)).isEqualTo(tail - reader.position());
            for (JournalEntry<Note> entry : reader.read(tail, 70, 1000)) {
                assertThat(entry.record().text())
                        .isEqualTo("" + next[entry.record().key()]++);
            }
            rig.journal.trim(reader.position());
        }
        assertThat(next).containsOnly(each);
    }
}
