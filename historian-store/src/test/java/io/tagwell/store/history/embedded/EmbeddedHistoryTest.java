package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.file.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedHistoryTest {
    private static final Path FOLDER = Path.of("/history");

    private final List<String> damage = new CopyOnWriteArrayList<>();
    private SimulatedDisk disk = new SimulatedDisk(1);
    private History history;
    private long sequence;

    @BeforeEach
    void open() throws IOException {
        open(HistoryOptions.DEFAULT.headBytes());
    }

    private void open(long headBytes) throws IOException {
        history = EmbeddedHistory.open(
                disk,
                FOLDER,
                Sample.NAMES,
                new HistoryOptions(headBytes),
                damage::add,
                new Tuning(Layout.DEFAULT, Tuning.DEFAULT.fullSize(), false));
    }

    @AfterEach
    void close() throws IOException {
        disk.releaseSyncs();
        history.close();
    }

    private void restart() throws IOException {
        history.close();
        disk = disk.restart();
        open();
    }

    private void feed(List<Sample> samples) throws IOException {
        samples.forEach(sample -> sample.addTo(history));
        history.advance(++sequence);
    }

    private void seal(List<Sample> samples) throws IOException {
        feed(samples);
        history.seal();
    }

    private static List<Sample> ramp(int series, long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(time -> Sample.good(series, time, Value.of(Math.sin((double) time))))
                .toList();
    }

    @Test
    void keepsEveryValueExactly() throws IOException {
        List<Sample> samples = new ArrayList<>();
        samples.add(new Sample(Integer.MAX_VALUE, Long.MIN_VALUE, Value.TRUE, Quality.MAX));
        Sample.EVERY_KIND.forEach(value -> samples.add(new Sample(1, samples.size(), value, samples.size())));
        samples.add(new Sample(1, Long.MAX_VALUE - 1, Value.of("x".repeat(3 << 20)), Quality.BAD));
        feed(samples);
        assertThat(Sample.allVersions(history, 1, Integer.MAX_VALUE)).isEqualTo(samples);
        history.seal();
        restart();
        assertThat(Sample.allVersions(history, 1, Integer.MAX_VALUE)).isEqualTo(samples);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void anAlarmThatClearsWithinItsSecondIsKept(boolean sealBetween, boolean sealAfter) throws IOException {
        Sample raised = Sample.good(1, 1_700_000_000_000_000L, Value.TRUE);
        Sample cleared = Sample.good(1, raised.time(), Value.FALSE);
        feed(List.of(raised));
        if (sealBetween) {
            history.seal();
        }
        feed(List.of(raised, cleared, cleared));
        if (sealAfter) {
            history.seal();
        }
        assertThat(Sample.drain(history.read(new int[] {1}, 0, Long.MAX_VALUE, false)))
                .containsExactly(cleared);
        assertThat(Sample.allVersions(history, 1)).containsExactly(raised, cleared);
    }

    @Test
    void storesARepeatOnce() throws IOException {
        seal(Collections.nCopies(5, Sample.good(1, 7, Value.of("same"))));
        assertThat(history.stats()).isEqualTo(new HistoryStats(1, disk.usedBytes(), 1, 0));
    }

    @Test
    void keepsVersionsInOrderAcrossRowGroups() throws IOException {
        List<Sample> versions = LongStream.range(0, 40_000)
                .mapToObj(i -> Sample.good(1, 5, Value.of(i)))
                .toList();
        feed(versions);
        assertThat(Sample.allVersions(history, 1)).isEqualTo(versions);
        history.seal();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(versions);
    }

    @Test
    void emptySealsMoveForwardWithOneFile() throws IOException {
        for (int i = 0; i < 20; i++) {
            seal(List.of());
            if (i % 3 == 0) {
                restart();
            }
        }
        restart();
        assertThat(history.sealedThrough()).isEqualTo(20);
        assertThat(disk.list(FOLDER)).hasSize(1);
    }

    @Test
    void feedsAndReadsWhileAFullHeadIsBeingSealed() throws IOException {
        open(2000);
        disk.holdSyncs();
        feed(ramp(1, 0, 100));
        await().until(() -> disk.heldSyncs() == 1);
        feed(ramp(1, 100, 110));
        assertThat(history.sealedThrough()).isZero();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(ramp(1, 0, 110));
        SampleCursor begun = history.read(new int[] {1}, 0, 1000, true);
        disk.releaseSyncs();
        await().until(() -> history.sealedThrough() == 1);
        assertThat(Sample.drain(begun)).isEqualTo(ramp(1, 0, 110));
    }

    @Test
    void readersSeeEverythingAdvancedWhileSealsGoOn() throws Exception {
        open(20_000);
        AtomicLong advanced = new AtomicLong();
        CompletableFuture<Void> feeder = CompletableFuture.runAsync(() -> {
            try {
                for (long time = 0; time < 40_000; time += 10) {
                    feed(ramp(1, time, time + 10));
                    advanced.set(time + 10);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        do {
            long known = advanced.get();
            long from = Math.max(0, known - 2000);
            List<Sample> read = Sample.drain(history.read(new int[] {1}, from, Long.MAX_VALUE, true));
            assertThat(from + read.size()).isGreaterThanOrEqualTo(known);
            assertThat(read).isEqualTo(ramp(1, from, from + read.size()));
        } while (!feeder.isDone());
        feeder.get();
    }

    @Test
    void aFullDiskStopsTheFeedAtTwoHeadsAndLosesNothing() throws IOException {
        open(2000);
        disk.setCapacity(100);
        feed(ramp(1, 0, 100));
        assertThatThrownBy(() -> feed(ramp(1, 100, 200))).hasMessageContaining("No space left");
        assertThatThrownBy(() -> history.advance(sequence)).hasMessageContaining("No space left");
        assertThatThrownBy(history::seal).hasMessageContaining("No space left");
        assertThat(disk.usedBytes()).isZero();
        assertThat(history.sealedThrough()).isZero();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(ramp(1, 0, 200));

        disk.setCapacity(1 << 20);
        history.advance(sequence);
        history.seal();
        restart();
        assertThat(history.sealedThrough()).isEqualTo(2);
        assertThat(Sample.allVersions(history, 1)).isEqualTo(ramp(1, 0, 200));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void aSealWhoseSyncFailedIsWrittenAgain(int operation) throws IOException {
        disk.atOperation(operation, () -> disk.failNextSyncs(1));
        assertThatThrownBy(() -> seal(ramp(1, 0, 100))).hasMessageContaining("Input/output error");
        assertThat(history.sealedThrough()).isZero();
        history.seal();
        restart();
        assertThat(disk.list(FOLDER)).hasSize(1);
        assertThat(Sample.allVersions(history, 1)).isEqualTo(ramp(1, 0, 100));
    }

    @Test
    void startsWithoutReadingAndReadsOnlyWhatCanMatch() throws IOException {
        seal(ramp(1, 0, 60_000));
        seal(IntStream.range(1, 200)
                .boxed()
                .flatMap(series -> ramp(series, series * 1000L + 60_000, series * 1000L + 61_000).stream())
                .toList());
        restart();
        assertThat(Sample.allVersions(history, 200)).isEmpty();
        assertThat(Sample.drain(history.read(new int[] {1}, -10, 0, true))).isEmpty();
        assertThat(disk.bytesRead()).isZero();

        assertThat(Sample.allVersions(history, 40)).isEqualTo(ramp(40, 100_000, 101_000));
        assertThat(Sample.drain(history.read(new int[] {1}, 10, 20, true))).isEqualTo(ramp(1, 10, 20));
        assertThat(disk.bytesRead()).isLessThan(disk.usedBytes() / 6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aScanOfManySeriesDecodesEachFileOnce(boolean filesOverlap) throws IOException {
        int count = 100_000;
        open(28L * count + 1);
        for (int file = 0; file < 4; file++) {
            for (int series = 1; series <= count; series++) {
                history.add(series, filesOverlap ? series * 4L + file : file, Value.of((long) series + file), 192);
            }
            seal(List.of());
        }
        int[] descending = IntStream.range(0, count).map(i -> count - i).toArray();
        long operationsBefore = disk.operations();
        try (SampleCursor cursor = history.read(descending, 0, Long.MAX_VALUE, false)) {
            for (int i = 0; i < 4 * count; i++) {
                int series = filesOverlap ? i / 4 + 1 : count - i % count;
                int file = filesOverlap ? i % 4 : i / count;
                if (!cursor.next()
                        || cursor.series() != series
                        || cursor.value().asLong() != series + file) {
                    throw new AssertionError("Sample " + i + " is not that of series " + series + " in file " + file);
                }
            }
            assertThat(cursor.next()).isFalse();
        }
        assertThat(disk.bytesRead()).isLessThanOrEqualTo(disk.usedBytes());
        assertThat(disk.operations()).as("scratch writes").isEqualTo(operationsBefore);
    }

    @Test
    void overlapBeyondAReadsMemoryGoesThroughAScratchFile() throws IOException {
        List<Sample> expected = new ArrayList<>();
        for (int series = 1; series <= 10; series++) {
            seal(ramp(series, 0, 500));
            expected.addAll(ramp(series, 0, 500));
        }
        expected.sort(Comparator.comparingLong(Sample::time));
        open(15_000);
        SampleCursor cursor = history.read(IntStream.rangeClosed(1, 10).toArray(), 0, 500, true);
        assertThat(cursor.next()).isTrue();
        assertThat(disk.list(FOLDER)).hasSize(11);
        assertThat(Sample.drain(cursor)).isEqualTo(expected.subList(1, expected.size()));
        assertThat(disk.list(FOLDER)).hasSize(10);
        assertThat(disk.openFiles()).isZero();
    }

    @Test
    void aDamagedFileIsSetAsideAndEveryReadThatMeetsItFails() throws IOException {
        seal(ramp(1, 0, 100));
        seal(ramp(1, 100, 200));
        Path file = disk.list(FOLDER).get(1);
        disk.flipByte(file, 300);
        try (SampleCursor begun = history.read(new int[] {1}, 100, 200, true)) {
            assertThatThrownBy(() -> Sample.allVersions(history, 1))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(file.toString(), "is damaged", "100 samples", "set aside");
            assertThatThrownBy(begun::next).hasMessageContaining("damaged");
            assertThatThrownBy(begun::next).hasMessageContaining("damaged");
        }
        assertThat(damage).singleElement().asString().contains(file.getFileName() + ".damaged");
        assertThat(Sample.allVersions(history, 1)).isEqualTo(ramp(1, 0, 100));
        restart();
        assertThat(history.sealedThrough()).isEqualTo(2);
        assertThat(history.stats().files()).isEqualTo(1);
        assertThat(history.warnings(new int[] {1}, 0, 100)).isEmpty();
        assertThat(history.warnings(new int[] {1}, 0, 101))
                .singleElement()
                .asString()
                .contains("incomplete", "100 samples");
        disk.delete(Path.of(file + ".damaged"));
        assertThat(history.warnings(new int[] {1}, 0, 101)).isEmpty();
        restart();
        assertThat(history.sealedThrough()).isEqualTo(2);
    }

    @Test
    void noChangedByteGivesAWrongAnswer() throws IOException {
        List<Sample> samples = new ArrayList<>();
        Sample.EVERY_KIND.forEach(value -> samples.add(Sample.good(1, samples.size(), value)));
        seal(samples);
        Path file = disk.list(FOLDER).get(0);
        byte[] content = disk.content(file);
        for (int offset = 0; offset < content.length; offset++) {
            disk = new SimulatedDisk(offset);
            disk.createDirectories(FOLDER);
            disk.replace(file, content);
            disk.flipByte(file, offset);
            damage.clear();
            open();
            try {
                assertThat(Sample.allVersions(history, 1)).as("byte %d", offset).isEqualTo(samples);
            } catch (IOException e) {
                assertThat(damage).as("byte %d", offset).containsExactly(e.getMessage());
            }
        }
    }

    @Test
    void aTruncatedOrDeletedFileIsReported() throws IOException {
        seal(ramp(1, 0, 10));
        seal(ramp(2, 0, 10));
        List<Path> files = disk.list(FOLDER);
        disk.overwrite(files.get(0), new byte[3]);
        disk.delete(files.get(1));
        assertThatThrownBy(() -> Sample.allVersions(history, 1)).hasMessageContaining("it has 3 bytes");
        assertThatThrownBy(() -> Sample.allVersions(history, 2)).hasMessageContaining("missing");
        assertThat(damage).hasSize(2);
    }

    @Test
    void refusesANewerFormat() throws IOException {
        disk.replace(FOLDER.resolve("v2_anything.parquet"), new byte[0]);
        assertThatThrownBy(this::open).hasMessageContaining("has format 2, and this Tagwell reads format 1");
    }
}
