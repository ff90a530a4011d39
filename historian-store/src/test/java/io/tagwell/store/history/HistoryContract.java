package io.tagwell.store.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every kind of history does. A subclass supplies the store. */
public abstract class HistoryContract {
    protected static final long SECOND = 1_000_000;
    protected static final long MINUTE = 60 * SECOND;
    protected static final long HOUR = 60 * MINUTE;
    protected static final long DAY = 24 * HOUR;
    protected static final long T0 = Micros.of(Instant.parse("2026-03-01T00:00:00Z"));

    private History history;
    private long sequence;

    /** Opens this test's store, which is empty the first time. Series have the names in {@link Sample#NAMES}. */
    protected abstract History open() throws IOException;

    /** Opens another store that holds what the backup holds. */
    protected abstract History restore(HistoryBackup backup) throws IOException;

    @BeforeEach
    void openHistory() throws IOException {
        history = open();
    }

    @AfterEach
    void closeHistory() throws IOException {
        history.close();
    }

    private void reopen() throws IOException {
        history.close();
        history = open();
    }

    private void feed(List<Sample> samples) throws IOException {
        samples.forEach(sample -> sample.addTo(history));
        history.advance(++sequence);
    }

    private void seal(List<Sample> samples) throws IOException {
        feed(samples);
        history.seal();
    }

    private long importAll(List<Sample> samples) throws IOException {
        try (HistoryImport running = history.beginImport()) {
            for (Sample sample : samples) {
                running.add(sample.series(), sample.time(), sample.value(), sample.quality());
            }
            return running.commit();
        }
    }

    private static Sample at(long offset, double value) {
        return Sample.good(1, T0 + offset, Value.of(value));
    }

    /** The values count up from 0. */
    private static List<Sample> every(int series, long step, int count) {
        return LongStream.range(0, count)
                .mapToObj(i -> Sample.good(series, T0 + i * step, Value.of((double) i)))
                .toList();
    }

    private static long[] boundaries(long step, int buckets) {
        return LongStream.rangeClosed(0, buckets).map(i -> T0 + i * step).toArray();
    }

    private List<Bucket> buckets(long[] boundaries) throws IOException {
        return Trend.buckets(history, 1, boundaries, false, Long.MAX_VALUE);
    }

    private static Retention keepingSeriesOne(long keep, long now) {
        return new Retention(T0 + now, new KeepRules(Map.of(1, keep)));
    }

    @Test
    void keepsEveryKindOfValueAndQualityExactly() throws IOException {
        List<Sample> samples = new ArrayList<>();
        Sample.EVERY_KIND.forEach(
                value -> samples.add(new Sample(1, T0 + samples.size(), value, samples.size() * 2000)));
        seal(samples);
        reopen();
        assertThat(history.sealedThrough()).isEqualTo(sequence);
        assertThat(Sample.allVersions(history, 1)).isEqualTo(samples);
    }

    @Test
    void readsARangeByTimeAndThenByTheCallersOrder() throws IOException {
        seal(every(1, SECOND, 4));
        feed(every(2, SECOND, 4));
        assertThat(Sample.drain(history.read(new int[] {2, 1}, T0 + SECOND, T0 + 3 * SECOND, false)))
                .extracting(Sample::series, Sample::time)
                .containsExactly(
                        tuple(2, T0 + SECOND),
                        tuple(1, T0 + SECOND),
                        tuple(2, T0 + 2 * SECOND),
                        tuple(1, T0 + 2 * SECOND));
        assertThat(history.warnings(new int[] {1, 2}, Long.MIN_VALUE, Long.MAX_VALUE))
                .isEmpty();
    }

    @Test
    void aReadThatIsRewoundGivesTheSameSamplesWhateverCameSince() throws IOException {
        seal(List.of(at(0, 1), at(40 * DAY, 2)));
        feed(List.of(at(80 * DAY, 3)));
        SampleCursor cursor = history.read(new int[] {1}, Long.MIN_VALUE, Long.MAX_VALUE, false);
        for (int count : new int[] {0, 2, 4}) {
            for (int i = 0; i < count; i++) {
                assertThat(cursor.next()).isEqualTo(i < 3);
            }
            seal(List.of(at(0, 10 + count), at(90 * DAY + count, 4)));
            cursor.rewind();
        }
        assertThat(Sample.drain(cursor)).containsExactly(at(0, 1), at(40 * DAY, 2), at(80 * DAY, 3));
    }

    @Test
    void keepsSupersededVersionsAndDropsRepeats() throws IOException {
        seal(List.of(at(0, 1), at(0, 1)));
        feed(List.of(at(0, 1), at(0, 2), at(0, 1), at(0, 3)));
        assertThat(Sample.allVersions(history, 1)).containsExactly(at(0, 1), at(0, 2), at(0, 1), at(0, 3));
        assertThat(Sample.drain(history.read(new int[] {1}, T0, T0 + 1, false))).containsExactly(at(0, 3));
    }

    @Test
    void bucketsCountOnlyNumbersThatAreNeitherBadNorStale() throws IOException {
        feed(List.of(
                at(0, 4),
                new Sample(1, T0 + 1, Value.of(2L), Quality.UNCERTAIN),
                new Sample(1, T0 + 2, Value.of(99.0), Quality.BAD),
                new Sample(1, T0 + 3, Value.of(99.0), Quality.STALE),
                Sample.good(1, T0 + 4, Value.of("99")),
                Sample.good(1, T0 + 5, Value.TRUE),
                at(6, Double.NaN),
                at(7, 9),
                at(8, 5),
                Sample.good(1, T0 + MINUTE, Value.NULL),
                at(3 * MINUTE, 99)));
        assertThat(buckets(boundaries(MINUTE, 3)))
                .extracting(
                        Bucket::timeMicros,
                        Bucket::count,
                        Bucket::min,
                        Bucket::max,
                        Bucket::mean,
                        Bucket::first,
                        Bucket::last)
                .containsExactly(tuple(T0, 4L, Value.of(2L), Value.of(9.0), 5.0, Value.of(4.0), Value.of(5.0)));
    }

    @Test
    void bucketsRoundNoIntegerAndOverflowOnNoDouble() throws IOException {
        long big = 1L << 60;
        seal(List.of(
                Sample.good(1, T0, Value.of(big + 1)),
                Sample.good(1, T0 + 1, Value.of(big)),
                Sample.good(1, T0 + 2, Value.ofUnsigned(-2)),
                Sample.good(1, T0 + 3, Value.ofUnsigned(-1)),
                at(MINUTE, Double.MAX_VALUE),
                at(MINUTE + 30 * SECOND, Double.MAX_VALUE / 2)));
        List<Bucket> buckets = buckets(boundaries(MINUTE, 2));
        assertThat(buckets.get(0))
                .extracting(Bucket::min, Bucket::max)
                .containsExactly(Value.of(big), Value.ofUnsigned(-1));
        assertThat(buckets.get(1).mean()).isCloseTo(Double.MAX_VALUE * 0.75, within(1e295));
        assertThat(buckets.get(1).timeWeightedMean()).isCloseTo(Double.MAX_VALUE * 0.75, within(1e295));
    }

    @Test
    void theTimeWeightedMeanHoldsEachValueUntilTheNextSample() throws IOException {
        seal(List.of(at(-90 * DAY, 10), at(45 * SECOND, 50)));
        feed(List.of(
                new Sample(1, T0 + 70 * SECOND, Value.NULL, Quality.STALE),
                at(110 * SECOND, 20),
                at(130 * SECOND, 80)));
        assertThat(Trend.buckets(history, 1, boundaries(MINUTE, 3), false, T0 + 140 * SECOND))
                .extracting(Bucket::timeWeightedMean)
                .containsExactly(20.0, 35.0, 50.0);
    }

    @Test
    void fillingCarriesTheLastValueUpToThePresent() throws IOException {
        seal(List.of(at(-DAY, 7), at(MINUTE, 1), at(MINUTE + 1, 2)));
        assertThat(Trend.buckets(history, 1, boundaries(MINUTE, 9), true, T0 + 2 * MINUTE + 1))
                .extracting(Bucket::count, Bucket::mean, Bucket::last)
                .containsExactly(
                        tuple(0L, 7.0, Value.of(7.0)), tuple(2L, 1.5, Value.of(2.0)), tuple(0L, 2.0, Value.of(2.0)));
    }

    @Test
    void lateAndCorrectedSamplesChangeLongTrends() throws IOException {
        seal(every(1, SECOND, 20_000));
        seal(List.of(at(3599 * SECOND, 0), at(HOUR + 1, -5)));
        feed(List.of(new Sample(1, T0 + 2 * HOUR, Value.NULL, Quality.BAD)));
        assertThat(buckets(boundaries(HOUR, 3)))
                .extracting(Bucket::count, Bucket::min, Bucket::max)
                .containsExactly(
                        tuple(3600L, Value.of(0.0), Value.of(3598.0)),
                        tuple(3601L, Value.of(-5.0), Value.of(7199.0)),
                        tuple(3599L, Value.of(7201.0), Value.of(10_799.0)));
    }

    @Test
    void aChartKeepsEverySpikeAndBreaksAtBadSamples() throws IOException {
        seal(every(1, SECOND, 7200));
        feed(List.of(
                at(100 * SECOND, 1e6),
                at(200 * SECOND, -1e6),
                new Sample(1, T0 + 5000 * SECOND, Value.of(1.0), Quality.BAD)));
        assertThat(Trend.chart(history, 1, boundaries(HOUR, 2)))
                .extracting(point -> (point.timeMicros() - T0) / SECOND + "="
                        + (point.value().isNull() ? "gap" : point.value().asDouble()))
                .containsExactly(
                        "0=0.0",
                        "100=1000000.0",
                        "200=-1000000.0",
                        "3599=3599.0",
                        "3600=3600.0",
                        "5000=gap",
                        "7199=7199.0");
    }

    @Test
    void berlinsDayOfTwentyFiveHoursHasThemAllEvenOnceExpired() throws IOException {
        long[] days = IntStream.rangeClosed(24, 27)
                .mapToLong(day -> Micros.of(LocalDate.of(2026, 10, day)
                        .atStartOfDay(ZoneId.of("Europe/Berlin"))
                        .toInstant()))
                .toArray();
        seal(LongStream.range(0, 73)
                .mapToObj(i -> Sample.good(1, days[0] + i * HOUR, Value.of(i)))
                .toList());
        assertThat(buckets(days)).extracting(Bucket::count).containsExactly(24L, 25L, 24L);
        history.expire(keepingSeriesOne(DAY, 900 * DAY));
        assertThat(Sample.allVersions(history, 1)).isEmpty();
        assertThat(buckets(days)).extracting(Bucket::count).containsExactly(24L, 25L, 24L);
    }

    @Test
    void anImportIsAllOrNothing() throws IOException {
        try (HistoryImport abandoned = history.beginImport()) {
            for (Sample sample : every(1, SECOND, 5000)) {
                abandoned.add(1, sample.time(), sample.value(), sample.quality());
            }
            assertThat(Sample.allVersions(history, 1)).isEmpty();
        }
        assertThat(Sample.allVersions(history, 1)).isEmpty();
        List<Sample> shuffled = new ArrayList<>(every(1, SECOND, 5000));
        Collections.shuffle(shuffled, new Random(1));
        assertThat(importAll(shuffled)).isEqualTo(5000);
        reopen();
        assertThat(history.sealedThrough()).isZero();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(every(1, SECOND, 5000));
    }

    @Test
    void importingTwiceChangesNothingEvenWithRepeatedTimes() throws IOException {
        seal(List.of(at(0, 9), at(1, 5)));
        List<Sample> file = List.of(at(0, 1), at(0, 2), at(1, 5), at(2, 6));
        assertThat(importAll(file)).isEqualTo(3);
        assertThat(importAll(file)).isZero();
        assertThat(Sample.allVersions(history, 1)).containsExactly(at(0, 9), at(0, 1), at(0, 2), at(1, 5), at(2, 6));
    }

    @Test
    void retentionTakesWholeDaysOfItsSeriesAndSaysSoFirst() throws IOException {
        seal(every(1, HOUR, 120));
        seal(every(2, HOUR, 120));
        Retention retention = keepingSeriesOne(2 * DAY, 4 * DAY + 23 * HOUR);
        assertThat(history.expiring(retention)).containsExactly(new Expiring(1, 48, T0, T0 + 47 * HOUR));
        assertThat(Sample.allVersions(history, 1)).hasSize(120);
        history.expire(retention);
        reopen();
        assertThat(history.expiring(retention)).isEmpty();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(every(1, HOUR, 120).subList(48, 120));
        assertThat(Sample.allVersions(history, 2)).hasSize(120);
    }

    @ParameterizedTest
    @CsvSource({"32, 60", "34, 300", "365, 300", "368, 3600", "1826, 3600", "1829, 86400", "36500, 86400"})
    void summariesOutliveSamples(long ageDays, long finestSeconds) throws IOException {
        seal(every(1, 20 * SECOND, 4320));
        long[] finest = boundaries(finestSeconds * SECOND, (int) (86_400 / finestSeconds));
        List<Bucket> before = buckets(finest);
        history.expire(keepingSeriesOne(DAY, 2 * DAY));
        history.expire(keepingSeriesOne(DAY, ageDays * DAY));
        reopen();
        assertThat(history.sealedThrough()).isEqualTo(sequence);
        assertThat(Sample.allVersions(history, 1)).isEmpty();
        assertThat(buckets(finest)).isEqualTo(before);
        assertThat(buckets(boundaries(30 * SECOND, 2880))).hasSameSizeAs(before).allMatch(Bucket::approximate);
    }

    @Test
    void samplesForAnExpiredDayCountOnceAndOnlyOutsideWhatIsSummarized() throws IOException {
        Retention retention = keepingSeriesOne(DAY, 9 * DAY);
        List<Sample> noon = List.of(at(11 * HOUR, 1), at(13 * HOUR, 2));
        seal(noon);
        history.expire(retention);
        importAll(noon);
        seal(List.of(at(HOUR, 3), at(12 * HOUR, 99), at(20 * HOUR, 6)));
        for (int run = 0; run < 2; run++) {
            assertThat(buckets(boundaries(DAY, 1)))
                    .extracting(Bucket::count, Bucket::mean)
                    .containsExactly(tuple(4L, 3.0));
            history.expire(retention);
        }
    }

    @Test
    void aCopyAddsVersionsThatAnImportWouldTakeForKnown() throws IOException {
        seal(List.of(at(0, 1), at(0, 2)));
        try (HistoryImport copy = history.beginImport()) {
            copy.add(1, T0, Value.of(1.0), Quality.GOOD);
            copy.add(1, T0, Value.of(2.0), Quality.GOOD);
            copy.commitAll();
        }
        assertThat(Sample.allVersions(history, 1)).containsExactly(at(0, 1), at(0, 2), at(0, 1), at(0, 2));
    }

    @Test
    void summariesOfExpiredSamplesCanBeHandedOnOnce() throws IOException {
        seal(every(1, 50 * SECOND, 3000));
        seal(List.of(at(2 * DAY, 7)));
        List<Bucket> minutes = buckets(boundaries(MINUTE, 3 * 1440));
        history.expire(keepingSeriesOne(DAY, 9 * DAY));
        List<ExpiredDay> days = new ArrayList<>();
        history.readExpired(new int[] {1, 2}, days::add);
        assertThat(days).hasSize(3);
        history.purge(new int[] {1}, T0 + 9 * DAY);
        history.addExpired(days.subList(1, 2));
        history.addExpired(days);
        history.addExpired(days);
        reopen();
        assertThat(buckets(boundaries(MINUTE, 3 * 1440))).isEqualTo(minutes);
    }

    @Test
    void purgingTakesSamplesAndSummariesOfItsSeriesOnly() throws IOException {
        seal(every(1, HOUR, 120));
        seal(every(2, HOUR, 120));
        history.expire(keepingSeriesOne(DAY, 3 * DAY));
        history.purge(new int[] {1}, T0 + 4 * DAY + HOUR);
        reopen();
        assertThat(Sample.allVersions(history, 1)).hasSize(24);
        assertThat(buckets(boundaries(DAY, 5))).extracting(Bucket::timeMicros).containsExactly(T0 + 4 * DAY);
        assertThat(Sample.allVersions(history, 2)).hasSize(120);
    }

    @Test
    void aBackupAndARunningReadKeepWhatWasThereWhenTheyBegan() throws IOException {
        seal(every(1, HOUR, 72));
        history.expire(keepingSeriesOne(DAY, 2 * DAY));
        seal(List.of());
        List<Sample> samples = Sample.allVersions(history, 1);
        List<Bucket> days = buckets(boundaries(DAY, 3));
        long sealed = sequence;
        try (HistoryBackup backup = history.backup();
                SampleCursor running = history.read(new int[] {1}, T0, T0 + 9 * DAY, true)) {
            for (int i = 0; i < 20; i++) {
                seal(List.of(at(2 * DAY, i)));
            }
            history.purge(new int[] {1}, T0 + 9 * DAY);
            assertThat(Sample.drain(running)).isEqualTo(samples);
            assertThat(backup.sealedThrough()).isEqualTo(sealed);
            try (History restored = restore(backup)) {
                assertThat(restored.sealedThrough()).isEqualTo(sealed);
                assertThat(Sample.allVersions(restored, 1)).isEqualTo(samples);
                assertThat(Trend.buckets(restored, 1, boundaries(DAY, 3), false, Long.MAX_VALUE))
                        .isEqualTo(days);
            }
        }
    }
}
