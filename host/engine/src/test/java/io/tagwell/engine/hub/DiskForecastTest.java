package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Instant;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class DiskForecastTest {
    private static final long GIB = 1L << 30;

    /** Days until 12 GiB are gone, after so many minutes in which the room taken was as given. */
    private static Optional<Double> days(int minutes, LongUnaryOperator takenAtMinute) {
        DiskForecast forecast = new DiskForecast();
        for (long minute = 0; minute <= minutes; minute++) {
            forecast.note(Instant.EPOCH.plusSeconds(60 * minute), 100 * GIB - takenAtMinute.applyAsLong(minute));
        }
        return forecast.timeToFill(12 * GIB).map(time -> time.toSeconds() / 86_400.0);
    }

    private static long gibADay(long minute) {
        return minute * GIB / 1440;
    }

    @Test
    void steadyGrowthIsKnownAfterHalfAnHour() {
        assertThat(days(29, DiskForecastTest::gibADay)).isEmpty();
        assertThat(days(30, DiskForecastTest::gibADay).orElseThrow()).isCloseTo(12, within(0.1));
    }

    @Test
    void growthThatComesWithEachSealIsSpreadOverTheHour() {
        assertThat(days(600, minute -> gibADay(minute / 61 * 61)).orElseThrow()).isCloseTo(12, within(0.5));
    }

    @Test
    void aBurstAloneIsNoGrowth() {
        for (int minutes = 0; minutes < 500; minutes += 5) {
            assertThat(days(minutes, minute -> GIB * Math.max(0, Math.min(15, minute - 10))))
                    .isEmpty();
        }
    }

    @Test
    void neitherABurstAcrossTwoHoursNorAClearOutHidesTheRealGrowth() {
        LongUnaryOperator taken = minute ->
                gibADay(minute) + GIB * Math.max(0, Math.min(10, minute - 115)) - (minute > 590 ? 50 * GIB : 0);
        assertThat(days(600, taken).orElseThrow()).isCloseTo(12, within(0.1));
    }

    @Test
    void theWarningComesUnderAWeekAndNamesWhatHoldsTheSpace() {
        assertThat(status(null).warning()).isEmpty();
        assertThat(status(7 * 86_400L).warning()).isEmpty();
        assertThat(status(3 * 86_400L).warning().orElseThrow())
                .contains("about 3 days", "History takes 2048 MiB", "3072 MiB for the decoder x");
    }

    private static DiskStatus status(Long seconds) {
        return new DiskStatus(GIB, 0, 2 * GIB, 3 * GIB, "the decoder x", seconds);
    }
}
