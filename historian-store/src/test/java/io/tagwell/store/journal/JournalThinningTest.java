package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JournalThinningTest {
    private static Thinning<Note> keeping(IntPredicate keys) {
        return new Thinning<>() {
            @Override
            public boolean wants(int key, long after, long through) {
                return keys.test(key);
            }

            @Override
            public Note reduce(int key, long sequence, Note note) {
                return note;
            }
        };
    }

    private static List<Note> withKey(int key, List<Note> notes) {
        return notes.stream().filter(note -> note.key() == key).toList();
    }

    private static List<Note> read(JournalReader<Note> reader, int count) throws IOException {
        return reader.read(Long.MAX_VALUE, count, Integer.MAX_VALUE).stream()
                .map(JournalEntry::record)
                .toList();
    }

    @Test
    void whatIsWantedKeepsItsPlaceAndAReaderInTheMiddleGoesOn() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(4000)) {
            List<Note> wanted = withKey(1, rig.fill(600));
            List<JournalEntry<Note>> before = rig.entries().stream()
                    .filter(entry -> entry.record().key() == 1)
                    .toList();
            JournalReader<Note> reader = rig.journal.reader(0, key -> key == 1);
            List<Note> read = new ArrayList<>(read(reader, 7));
            long bytes = rig.journal.bytesAfter(0);

            rig.journal.roll();
            rig.thin(keeping(key -> key == 1));

            read.addAll(read(reader, 3));
            read.addAll(read(reader, 1000));
            assertThat(read).isEqualTo(wanted);
            assertThat(rig.journal.bytesAfter(0)).isLessThan(bytes / 10);
            rig.reopen();
            assertThat(rig.entries()).isEqualTo(before);
            assertThat(rig.journal.count(100, 400, key -> key == 1)).isEqualTo(100);
            assertThat(rig.store(Note.numbered(1))).isEqualTo(601);
            assertThat(rig.reports).isEmpty();
        }
    }

    @Test
    void aReaderFindsAnyPlaceAmongManyPacks() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(8 << 20)) {
            Random random = new Random(1);
            List<Note> notes = IntStream.range(0, 2000)
                    .mapToObj(n -> new Note(0, new BigInteger(2000, random).toString(16)))
                    .toList();
            notes.forEach(rig::store);
            rig.journal.roll();
            rig.thin(keeping(key -> true));

            for (int after = 0; after < 1700; after += 97) {
                try (JournalReader<Note> reader = rig.journal.reader(after, key -> true)) {
                    assertThat(read(reader, 1)).containsExactly(notes.get(after));
                    assertThat(read(reader, 299)).isEqualTo(notes.subList(after + 1, after + 300));
                }
                assertThat(rig.journal.count(after, after + 300, key -> true)).isEqualTo(300);
            }

            rig.disk.flipByte(rig.segment(0), 200_000);
            List<Note> left = rig.notes();
            assertThat(left).hasSizeBetween(1700, 1999).startsWith(notes.get(0)).endsWith(notes.get(1999));
            assertThat(notes).containsSubsequence(left);
            assertThat(rig.reports).singleElement().asString().contains("is damaged");
        }
    }

    @Test
    void smallThinnedSegmentsAreJoinedAndShrinkAgainWhenAReaderLeaves() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(64 << 10)) {
            for (int round = 0; round < 100; round++) {
                rig.fill(150);
                rig.journal.roll();
                rig.thin(keeping(key -> true));
                assertThat(rig.files(".log")).hasSizeLessThan(12);
            }
            assertThat(rig.notes()).hasSize(15_000);

            rig.thin(keeping(key -> key == 2));

            assertThat(rig.notes()).hasSize(5000);
            assertThat(rig.files(".idx").size())
                    .isLessThanOrEqualTo(rig.files(".log").size());
        }
    }

    @Test
    void aPowerCutOrAKillAtAnyStepLeavesWhatIsWantedAndNoStrayFile() throws IOException {
        boolean interrupted = true;
        for (int step = 2; interrupted; step++) {
            try (JournalRig rig = new JournalRig(step, JournalOptions.DEFAULT.withSegmentBytes(2000)).open()) {
                List<Note> wanted = withKey(1, rig.fill(130));
                rig.disk.atOperation(step / 2, step % 2 == 0 ? rig.disk::cutPower : rig.disk::kill);
                try {
                    rig.thin(keeping(key -> key == 1));
                } catch (IOException e) {
                    assertThat(rig.disk.isDown()).isTrue();
                }
                interrupted = rig.disk.isDown();
                rig.close();
                rig.disk = rig.disk.restart();
                rig.open();

                assertThat(withKey(1, rig.notes())).isEqualTo(wanted);
                assertThat(rig.files(".tmp")).isEmpty();
                assertThat(rig.reports).isEmpty();
            }
        }
    }

    @Test
    void aReadOrACountThatIsOvertakenJustBeforeItOpensTheFileIsNotDisturbed() throws IOException {
        AtomicBoolean armed = new AtomicBoolean();
        try (JournalRig rig = JournalRig.withSegments(2000)) {
            List<Note> wanted = withKey(1, rig.fill(130));
            AtomicReference<IntPredicate> keys = new AtomicReference<>(key -> true);
            reopenWith(rig, (method, file) -> {
                if (method.equals("read") && file.endsWith(".log") && armed.getAndSet(false)) {
                    rig.thin(keeping(keys.get()));
                }
            });

            armed.set(true);
            assertThat(rig.journal.count(3, 130, key -> key == 1)).isEqualTo(wanted.size() - 1);
            assertThat(armed.getAndSet(true)).isFalse();
            keys.set(key -> key == 1);
            assertThat(withKey(1, rig.notes())).isEqualTo(wanted);
            assertThat(armed).isFalse();
            assertThat(rig.reports).isEmpty();
        }
    }

    @Test
    void aTrimWhoseSyncFailedDoesNotTakeAJoinedSegmentWithIt() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(2000)) {
            List<Note> notes = rig.fill(130);
            rig.disk.failNextSyncs(1);
            assertThatThrownBy(() -> rig.journal.trim(50)).isInstanceOf(IOException.class);

            rig.thin(keeping(key -> true));
            rig.reopen();

            assertThat(rig.notes()).containsSequence(notes.subList(50, 130));
            assertThat(rig.reports).isEmpty();
        }
    }

    @Test
    void aDamagedSegmentIsLeftAsItIs() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(2000)) {
            rig.fill(130);
            Path damaged = rig.segment(0);
            rig.disk.flipByte(damaged, rig.offsetOf(damaged, "note 5"));

            rig.thin(keeping(key -> true));

            assertThat(rig.segment(0)).isEqualTo(damaged);
            assertThat(rig.notes()).hasSize(129);
            assertThat(rig.reports).hasSize(1);
        }
    }

    @Test
    void damageIsReportedEvenIfItsIndexCannotBeDeleted() throws IOException {
        try (JournalRig rig = JournalRig.withSegments(2000)) {
            rig.fill(130);
            reopenWith(rig, (method, file) -> {
                if (method.equals("delete") && file.endsWith(".idx")) {
                    throw new IOException("Input/output error");
                }
            });
            rig.disk.flipByte(rig.segment(0), rig.offsetOf(rig.segment(0), "note 5"));

            assertThat(rig.notes()).hasSize(129);
            assertThat(rig.reports).singleElement().asString().contains("records 5 to 5 are lost");
        }
    }

    @Test
    void theNextTrimDeletesWhatTheLastCouldNot() throws IOException {
        AtomicBoolean failing = new AtomicBoolean(true);
        try (JournalRig rig = JournalRig.withSegments(2000)) {
            rig.fill(130);
            Path oldest = rig.segment(0);
            reopenWith(rig, (method, file) -> {
                if (method.equals("delete") && file.endsWith(".log") && failing.getAndSet(false)) {
                    throw new IOException("Input/output error");
                }
            });
            assertThatThrownBy(() -> rig.journal.trim(50)).isInstanceOf(IOException.class);

            rig.journal.trim(50);

            assertThat(rig.files(".log")).doesNotContain(oldest);
        }
    }

    private interface Interception {
        void before(String method, String file) throws IOException;
    }

    private static void reopenWith(JournalRig rig, Interception interception) throws IOException {
        Disk disk = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (proxy, method, arguments) -> {
                    interception.before(method.getName(), arguments[0].toString());
                    try {
                        return method.invoke(rig.disk, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        rig.close();
        rig.journal =
                SegmentedJournal.open(disk, JournalRig.FOLDER, Note.CODEC, rig.options, () -> {}, rig.reports::add);
    }
}
