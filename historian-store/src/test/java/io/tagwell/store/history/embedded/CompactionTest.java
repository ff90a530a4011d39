package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.file.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final Path FOLDER = Path.of("/history");
    private static final long SECOND = 1_000_000;
    private static final long FULL = 32 << 20;

    private final List<String> damage = new CopyOnWriteArrayList<>();
    private SimulatedDisk disk = new SimulatedDisk(1);
    private EmbeddedHistory history;

    private void open(boolean compactsByItself) throws IOException {
        history = EmbeddedHistory.open(
                disk,
                FOLDER,
                Sample.NAMES,
                HistoryOptions.DEFAULT,
                damage::add,
                new Tuning(Layout.DEFAULT, FULL, compactsByItself));
    }

    @AfterEach
    void close() throws IOException {
        disk.releaseSyncs();
        if (history != null) {
            history.close();
        }
    }

    private void seal(long from, long to) throws IOException {
        for (long second = from; second < to; second++) {
            history.add(1, second * SECOND, Value.of(Math.sin((double) second)), Quality.GOOD);
        }
        history.advance(history.sealedThrough() + 1);
        history.seal();
    }

    private void sealEnoughToJoin() throws IOException {
        for (int i = 0; i < CompactionPlan.FAN_IN; i++) {
            seal(i, i + 1);
        }
    }

    private static Optional<CompactionPlan.Join> plan(List<Long> sizes) {
        return CompactionPlan.next(sizes.stream().mapToLong(each -> each).toArray(), FULL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"small", "large", "random", "alternating", "ruler", "growing"})
    void anyPatternOfSizesLeavesFewFilesAndIsRewrittenAFewTimes(String pattern) {
        Random random = new Random(1);
        List<Long> sizes = new ArrayList<>();
        long sealed = 0;
        long rewritten = 0;
        for (int i = 1; i <= 5000; i++) {
            long size = switch (pattern) {
                case "small" -> 5000;
                case "large" -> 2_000_000;
                case "random" -> 1000L << random.nextInt(13);
                case "alternating" -> i % 2 == 0 ? 1000 : 3_000_000;
                case "ruler" -> 1000 * (long) Math.pow(6.5, Math.min(5, Integer.numberOfTrailingZeros(i)));
                default -> 1000L << (i % 15);
            };
            sizes.add(size);
            sealed += size;
            for (var join = plan(sizes); join.isPresent(); join = plan(sizes)) {
                List<Long> joined = sizes.subList(join.get().from(), join.get().to());
                long total = joined.stream().mapToLong(each -> each).sum();
                assertThat(joined).hasSizeGreaterThan(1);
                joined.clear();
                joined.add(total);
                rewritten += total;
            }
            assertThat((long) sizes.size()).isLessThanOrEqualTo(25 + 2 * (sealed / FULL));
        }
        assertThat(rewritten).isLessThan(6 * sealed);
    }

    @ParameterizedTest
    @CsvSource({"1000, 6, false", "1000, 31, false", "1000, 32, true", "3000000, 11, false", "3000000, 12, true"})
    void aJoinIsCompleteWithAFullFileOrTheMostFiles(long size, int files, boolean complete) {
        long[] sizes = LongStream.generate(() -> size).limit(files).toArray();

        assertThat(CompactionPlan.next(sizes, FULL).orElseThrow().isComplete(sizes, FULL))
                .isEqualTo(complete);
    }

    @Test
    void filesStayFewThroughCorrectionsAndRestarts() throws IOException {
        open(true);
        for (int i = 0; i < 100; i++) {
            seal(i % 7, i % 7 + 3);
            if (i % 9 == 0) {
                history.close();
                disk = disk.restart();
                open(true);
            }
        }
        await().until(() -> disk.list(FOLDER).size() < CompactionPlan.FAN_IN);
        assertThat(Sample.allVersions(history, 1)).hasSize(9);
    }

    @Test
    void aJoinThatWaitsForTheDiskHoldsUpNeitherFeedNorRead() throws IOException {
        open(false);
        sealEnoughToJoin();
        disk.holdSyncs();
        var join = CompletableFuture.runAsync(
                () -> assertThat(catchThrowable(history::compact)).isNull());
        await().until(() -> disk.heldSyncs() == 1);
        history.add(1, -1, Value.TRUE, Quality.GOOD);
        history.advance(100);
        assertThat(Sample.allVersions(history, 1)).hasSize(CompactionPlan.FAN_IN + 1);
        disk.releaseSyncs();
        join.join();
        assertThat(history.stats().files()).isEqualTo(1);
    }

    @Test
    void aReplacedFileLeavesTheFolderAtOnceAndTheDiskAfterItsLastReader() throws IOException {
        open(false);
        sealEnoughToJoin();
        SampleCursor running = history.read(new int[] {1}, 0, Long.MAX_VALUE, true);
        history.compact();
        assertThat(disk.list(FOLDER))
                .filteredOn(path -> path.toString().endsWith(".parquet"))
                .hasSize(1);
        assertThat(Sample.drain(running)).hasSize(CompactionPlan.FAN_IN);
        assertThat(disk.list(FOLDER)).hasSize(1);
    }

    @Test
    void aDamagedFileIsSetAsideAndTheRestAreJoined() throws IOException {
        open(false);
        sealEnoughToJoin();
        seal(10, 11);
        disk.overwrite(disk.list(FOLDER).get(2), new byte[9]);
        assertThatThrownBy(history::compact).hasMessageContaining("damaged");
        history.compact();
        assertThat(damage).hasSize(1);
        assertThat(history.stats().files()).isEqualTo(1);
        assertThat(Sample.allVersions(history, 1)).hasSize(CompactionPlan.FAN_IN);
    }

    @Test
    void aLongTrendReadsSummariesAndOnlyTheSamplesThatALateOneFallsAmong() throws IOException {
        open(false);
        seal(0, 400_000);
        history.add(1, 200_000 * SECOND + 1, Value.of(7.0), Quality.GOOD);
        seal(0, 0);
        long before = disk.bytesRead();
        List<Summary> hours = history.summarize(
                1,
                LongStream.rangeClosed(0, 112).map(hour -> hour * 3600 * SECOND).toArray());
        assertThat(hours.stream().mapToLong(hour -> hour.numbers().count()).sum())
                .isEqualTo(400_001);
        assertThat(hours.get(55).numbers().max().value()).isEqualTo(Value.of(7.0));
        assertThat(disk.bytesRead() - before).isLessThan(disk.usedBytes() / 10);
    }
}
