package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.KeepRules;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.file.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random feeding, sealing, compacting, importing, expiring and reading, with crashes at any step, against a plain map. */
class HistoryModelTest {
    private static final Path FOLDER = Path.of("/history");
    private static final int[] SERIES = {1, 2, 3, 4096, 70_001};
    private static final int[] HEAD_BYTES = {1, 4000, 40_000};
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final long[] STEPS = {0, SECOND / 10, 3 * SECOND, 20 * SECOND, 600 * SECOND, 7200 * SECOND};
    private static final long[] AGES_IN_DAYS = {0, 0, 0, 0, 0, 0, 31, 364, 1825};

    /** None is negative, so that a mean can be compared in proportion. */
    private static final List<Value> ODD_VALUES = Sample.EVERY_KIND.stream()
            .filter(value -> !value.equals(Value.of(Long.MIN_VALUE)) && !value.equals(Value.of(Double.MIN_VALUE)))
            .toList();

    private interface Step {
        void run() throws IOException;
    }

    /** Record n has the sequence 2n + 2: sequences may have gaps. */
    private final List<List<Sample>> journal = new ArrayList<>();

    private final PlainHistory model = new PlainHistory();
    private final List<String> damage = new ArrayList<>();
    private Random random;
    private SimulatedDisk disk;
    private EmbeddedHistory history;
    private long durable;
    private boolean scripted;

    /** Before this time, buckets can only be as fine as the summaries that are left. */
    private long summarizedBefore = Long.MIN_VALUE;

    private Resolution finest = Resolution.MINUTE;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAMapThroughUpkeepAndPowerCuts(int seed) throws IOException {
        random = new Random(new SplittableRandom(seed).nextLong());
        disk = new SimulatedDisk(seed);
        history = open();
        for (int step = 0; step < 120; step++) {
            survives(this::step);
        }
        checkEverything();
    }

    /** Chance reaches some steps rarely, so one short life is cut at each of its disk operations in turn. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void agreesWithAMapWhereverOneLifeIsCut(boolean powerCut) throws IOException {
        int operation = 1;
        while (new HistoryModelTest().isCutAt(operation, powerCut)) {
            operation++;
        }
        assertThat(operation).isGreaterThan(100);
    }

    /** False if the life has fewer operations. */
    private boolean isCutAt(int operation, boolean powerCut) throws IOException {
        scripted = true;
        random = new Random(1);
        SimulatedDisk first = new SimulatedDisk(operation);
        disk = first;
        history = open();
        first.atOperation(operation, powerCut ? first::cutPower : first::kill);
        for (int seal = 0; seal < CompactionPlan.FAN_IN; seal++) {
            List<Sample> samples =
                    List.of(Sample.good(1, seal * DAY / 2, Value.of(seal)), Sample.good(2, seal % 2, Value.of(seal)));
            survives(() -> append(samples));
            survives(() -> history.seal());
        }
        survives(() -> history.compact());
        survives(() -> importAll(List.of(Sample.good(1, 7, Value.of(7)), Sample.good(3, 7, Value.of(7)))));
        survives(() -> expire(new Retention(3 * DAY, new KeepRules(Map.of(1, DAY)))));
        survives(() -> purge(2, DAY));
        boolean cut = first.isDown();
        checkEverything();
        return cut;
    }

    private void checkEverything() throws IOException {
        recover();
        assertThat(Sample.allVersions(history, SERIES))
                .isEqualTo(model.read(SERIES, Long.MIN_VALUE, Long.MAX_VALUE, true));
        for (int series : SERIES) {
            checkSummaries(series, new long[] {Long.MIN_VALUE, 0, DAY, Long.MAX_VALUE});
        }
        history.close();
        assertThat(damage).isEmpty();
        assertThat(disk.list(FOLDER)).noneMatch(path -> path.toString().endsWith(".tmp"));
    }

    /** False if it crashed, and history has been recovered. */
    private boolean survives(Step step) throws IOException {
        try {
            step.run();
            return true;
        } catch (IOException e) {
            assertThat(disk.isDown()).as("only a crash may fail a step: %s", e).isTrue();
            recover();
            return false;
        }
    }

    private void step() throws IOException {
        switch (random.nextInt(30)) {
            case 0, 1, 2 -> {
                history.seal();
                assertThat(history.sealedThrough()).isEqualTo(2L * journal.size());
            }
            case 3 -> crashSoon();
            case 4 -> recover();
            case 5, 6 -> {
                maybeCrashSoon();
                history.compact();
            }
            case 7 -> expire();
            case 8 -> importSome();
            case 9 -> {
                if (random.nextInt(3) == 0) {
                    purge();
                }
            }
            case 10, 11 -> checkRead();
            case 12, 13, 14, 15, 16, 17 -> checkSummaries(randomSeries(), randomBoundaries());
            default -> append(randomSamples());
        }
    }

    private void append(List<Sample> samples) throws IOException {
        journal.add(samples);
        samples.forEach(model::add);
        feed(journal.size() - 1, random.nextInt(10) == 0);
    }

    private void crashSoon() {
        int operation = 1 + random.nextInt(random.nextBoolean() ? 15 : 150);
        if (random.nextBoolean()) {
            disk.cutPowerAt(operation);
        } else {
            disk.atOperation(operation, disk::kill);
        }
    }

    private void maybeCrashSoon() {
        if (!scripted && random.nextBoolean()) {
            crashSoon();
        }
    }

    private int randomSeries() {
        return SERIES[random.nextInt(random.nextBoolean() ? 2 : SERIES.length)];
    }

    /** Close to one of a few midnights, so that runs often meet, repeat and correct each other. */
    private long randomTime() {
        return (random.nextInt(4) - 1) * DAY + STEPS[random.nextInt(STEPS.length)] * (random.nextInt(60) - 30);
    }

    private List<Sample> randomSamples() {
        List<Sample> samples = new ArrayList<>();
        for (int runs = random.nextInt(4); runs > 0; runs--) {
            int series = randomSeries();
            long step = STEPS[random.nextInt(STEPS.length)];
            long time = randomTime();
            for (int left = random.nextInt(random.nextBoolean() ? 4 : 120); left >= 0; left--, time += step) {
                Value value = random.nextInt(20) == 0
                        ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
                        : Value.of(random.nextInt(4) / 3.0);
                int quality = random.nextInt(15) > 0
                        ? Quality.GOOD
                        : List.of(Quality.BAD, Quality.STALE, Quality.MAX).get(random.nextInt(3));
                samples.add(new Sample(series, time, value, quality));
            }
        }
        return samples;
    }

    private long[] randomBoundaries() {
        long step = Math.max(1, STEPS[random.nextInt(STEPS.length)]) * (1 + random.nextInt(40));
        long start = randomTime() - step * random.nextInt(20);
        return LongStream.concat(
                        LongStream.range(0, 1 + random.nextInt(40)).map(i -> start + i * step),
                        LongStream.of(random.nextInt(9) * DAY, -DAY))
                .map(time -> time < summarizedBefore ? finest.floor(time) : time)
                .sorted()
                .distinct()
                .toArray();
    }

    private void expire() throws IOException {
        long age = AGES_IN_DAYS[random.nextInt(AGES_IN_DAYS.length)] * DAY;
        expire(new Retention(
                3 * DAY + age, new KeepRules(Map.of(randomSeries(), age + DAY * (1 + random.nextInt(4))))));
    }

    private void expire(Retention retention) throws IOException {
        history.seal();
        summarizedBefore = Math.max(summarizedBefore, retention.latestHorizon());
        while (retention.horizon(finest) > -5 * DAY) {
            finest = Resolution.ALL.get(Resolution.ALL.indexOf(finest) + 1);
        }
        maybeCrashSoon();
        while (!survives(() -> history.expire(retention))) {
            checkDaysOfEverySeries();
        }
        model.expire(retention);
    }

    private void checkDaysOfEverySeries() throws IOException {
        for (int series : SERIES) {
            checkSummaries(
                    series, LongStream.range(-6, 20).map(day -> day * DAY).toArray());
        }
    }

    private void purge() throws IOException {
        purge(randomSeries(), randomTime());
    }

    private void purge(int series, long before) throws IOException {
        history.seal();
        maybeCrashSoon();
        Step purge = () -> history.purge(new int[] {series}, before);
        if (!survives(purge)) {
            purge.run();
        }
        model.purge(series, before);
    }

    private void importSome() throws IOException {
        importAll(randomSamples());
    }

    private void importAll(List<Sample> samples) throws IOException {
        history.seal();
        List<Sample> before = model.read(SERIES, Long.MIN_VALUE, Long.MAX_VALUE, true);
        maybeCrashSoon();
        boolean committed = survives(() -> {
            try (HistoryImport running = history.beginImport()) {
                for (Sample sample : samples.subList(0, Math.min(samples.size(), 150))) {
                    running.add(sample.series(), sample.time(), sample.value(), sample.quality());
                }
                running.commit();
            }
        });
        if (committed || !Sample.allVersions(history, SERIES).equals(before)) {
            model.importAll(samples.subList(0, Math.min(samples.size(), 150)));
        }
    }

    private void feed(int record, boolean sealBeforeAdvancing) throws IOException {
        journal.get(record).forEach(sample -> sample.addTo(history));
        if (sealBeforeAdvancing) {
            history.seal();
        }
        history.advance(2L * record + 2);
    }

    private EmbeddedHistory open() throws IOException {
        HistoryOptions options = new HistoryOptions(HEAD_BYTES[random.nextInt(HEAD_BYTES.length)]);
        Tuning tuning =
                new Tuning(new Layout(random.nextBoolean() ? 24 : 64), random.nextBoolean() ? 40_000 : 1 << 30, false);
        return EmbeddedHistory.open(disk, FOLDER, Sample.NAMES, options, damage::add, tuning);
    }

    private void recover() throws IOException {
        history.close();
        durable = Math.max(durable, history.sealedThrough());
        disk = disk.restart();
        if (!scripted && random.nextInt(4) == 0) {
            cutPowerWhileStarting();
        }
        history = open();
        assertThat(history.sealedThrough()).isBetween(durable, 2L * journal.size());
        durable = history.sealedThrough();
        for (int record = (int) durable / 2; record < journal.size(); record++) {
            feed(record, false);
        }
    }

    /** A start clears away what the last crash left, and may itself be cut. */
    private void cutPowerWhileStarting() {
        disk.cutPowerAt(1 + random.nextInt(8));
        try {
            open().close();
        } catch (IOException e) {
            assertThat(disk.isDown()).as("only a crash may fail a start: %s", e).isTrue();
        }
        disk = disk.restart();
    }

    private void checkRead() throws IOException {
        int[] series =
                IntStream.generate(this::randomSeries).limit(random.nextInt(8)).toArray();
        long from = random.nextBoolean() ? Long.MIN_VALUE : randomTime();
        long to = random.nextBoolean() ? Long.MAX_VALUE : randomTime();
        boolean all = random.nextBoolean();
        try (SampleCursor cursor = history.read(series, from, to, all)) {
            if (random.nextInt(3) == 0) {
                history.seal();
                history.compact();
            }
            assertThat(Sample.drain(cursor)).isEqualTo(model.read(series, from, to, all));
        }
    }

    private void checkSummaries(int series, long[] boundaries) throws IOException {
        List<Summary> actual = history.summarize(series, boundaries);
        List<Summary> expected = model.summarize(series, boundaries);
        assertThat(actual.stream().map(HistoryModelTest::withoutMeans).toList())
                .isEqualTo(expected.stream().map(HistoryModelTest::withoutMeans).toList());
        for (int i = 0; i < expected.size(); i++) {
            Summary.Numbers numbers = expected.get(i).numbers();
            if (numbers != null) {
                assertThat(actual.get(i).numbers().mean() + 0.0)
                        .isCloseTo(numbers.mean() + 0.0, withinPercentage(1e-12));
                assertThat(actual.get(i).numbers().heldMean() + 0.0)
                        .isCloseTo(numbers.heldMean() + 0.0, withinPercentage(1e-10));
            }
        }
    }

    private static Summary withoutMeans(Summary summary) {
        Summary.Numbers n = summary.numbers();
        return new Summary(
                summary.startMicros(),
                summary.endMicros(),
                summary.gapMicros(),
                n == null
                        ? null
                        : new Summary.Numbers(n.count(), n.first(), n.min(), n.max(), n.last(), 0, n.heldMicros(), 0));
    }
}
