package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.History;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random feeding, sealing, reading and crashing, against a plain map. */
class HistoryModelTest {
    private static final Path FOLDER = Path.of("/history");
    private static final int[] SERIES = {1, 2, 3, 4, 4095, 4096, 7_000_001};
    private static final int[] HEAD_BYTES = {1, 600, 4000, 40_000};

    /** Record n has the sequence 2n + 2: sequences may have gaps. */
    private final List<List<Sample>> journal = new ArrayList<>();

    private final List<String> damage = new ArrayList<>();
    private Random random;
    private SimulatedDisk disk;
    private History history;
    private long durable;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAMapThroughSealsAndPowerCuts(int seed) throws IOException {
        random = new Random(new SplittableRandom(seed).nextLong());
        disk = new SimulatedDisk(seed);
        history = open();
        for (int step = 0; step < 120; step++) {
            try {
                step();
            } catch (IOException e) {
                assertThat(disk.isDown())
                        .as("only a crash may fail a step: %s", e)
                        .isTrue();
                recover();
            }
        }
        recover();
        assertThat(Sample.allVersions(history, SERIES))
                .isEqualTo(expected(SERIES, Long.MIN_VALUE, Long.MAX_VALUE, true));
        history.close();
        assertThat(damage).isEmpty();
    }

    private void step() throws IOException {
        switch (random.nextInt(20)) {
            case 0, 1 -> {
                history.seal();
                assertThat(history.sealedThrough()).isEqualTo(2L * journal.size());
            }
            case 2 -> disk.cutPowerAt(1 + random.nextInt(12));
            case 3 -> disk.atOperation(1 + random.nextInt(12), disk::kill);
            case 4 -> recover();
            case 5, 6, 7 -> checkRead();
            default -> {
                journal.add(Stream.generate(this::randomSample)
                        .limit(random.nextInt(4) * (long) random.nextInt(30))
                        .toList());
                feed(journal.size() - 1, random.nextInt(10) == 0);
            }
        }
    }

    private Sample randomSample() {
        long time = random.nextInt(5) == 0 ? random.nextInt(20) - 10 : journal.size() * 3L + random.nextInt(6);
        Value value = Sample.EVERY_KIND.get(random.nextInt(random.nextBoolean() ? 3 : Sample.EVERY_KIND.size()));
        return new Sample(
                SERIES[random.nextInt(SERIES.length)], time, value, random.nextInt(8) == 0 ? Quality.MAX : 192);
    }

    private void feed(int record, boolean sealBeforeAdvancing) throws IOException {
        journal.get(record).forEach(sample -> sample.addTo(history));
        if (sealBeforeAdvancing) {
            history.seal();
        }
        history.advance(2L * record + 2);
    }

    private History open() throws IOException {
        HistoryOptions options = new HistoryOptions(HEAD_BYTES[random.nextInt(HEAD_BYTES.length)]);
        return EmbeddedHistory.open(disk, FOLDER, Sample.NAMES, options, damage::add);
    }

    private void recover() throws IOException {
        history.close();
        durable = Math.max(durable, history.sealedThrough());
        disk = disk.restart();
        history = open();
        assertThat(history.sealedThrough()).isBetween(durable, 2L * journal.size());
        durable = history.sealedThrough();
        for (int record = (int) durable / 2; record < journal.size(); record++) {
            feed(record, false);
        }
    }

    private void checkRead() throws IOException {
        int[] series = random.ints(random.nextInt(10), 0, SERIES.length)
                .map(i -> SERIES[i])
                .toArray();
        long from = random.nextBoolean() ? Long.MIN_VALUE : random.nextInt(journal.size() * 3 + 1);
        long to = random.nextBoolean() ? Long.MAX_VALUE : random.nextInt(journal.size() * 3 + 10);
        boolean all = random.nextBoolean();
        SampleCursor cursor = history.read(series, from, to, all);
        if (random.nextInt(4) == 0) {
            history.seal();
        }
        assertThat(Sample.drain(cursor)).isEqualTo(expected(series, from, to, all));
    }

    private List<Sample> expected(int[] series, long from, long to, boolean all) {
        List<Integer> order = Arrays.stream(series).boxed().toList();
        Map<Sample, List<Sample>> versions = new TreeMap<>(
                Comparator.comparingLong(Sample::time).thenComparingInt(sample -> order.indexOf(sample.series())));
        for (List<Sample> record : journal) {
            for (Sample sample : record) {
                if (order.contains(sample.series()) && sample.time() >= from && sample.time() < to) {
                    List<Sample> known = versions.computeIfAbsent(sample, unused -> new ArrayList<>());
                    if (!all) {
                        known.clear();
                    }
                    if (known.isEmpty() || !known.get(known.size() - 1).equals(sample)) {
                        known.add(sample);
                    }
                }
            }
        }
        return versions.values().stream().flatMap(List::stream).toList();
    }
}
