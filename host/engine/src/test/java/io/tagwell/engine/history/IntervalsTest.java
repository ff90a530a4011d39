package io.tagwell.engine.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Micros;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalsTest {
    @ParameterizedTest
    @CsvSource({
        "PT1M, UTC,              2026-03-01T12:00:59Z, 2026-03-01T12:00:00Z, 2026-03-01T12:01:00Z",
        "15m,  UTC,              1969-12-31T23:59:59Z, 1969-12-31T23:45:00Z, 1970-01-01T00:00:00Z",
        "PT1H, Asia/Kolkata,     2026-03-01T12:00:00Z, 2026-03-01T11:30:00Z, 2026-03-01T12:30:00Z",
        "PT1H, Europe/Berlin,    2026-10-25T00:30:00Z, 2026-10-25T00:00:00Z, 2026-10-25T01:00:00Z",
        "PT8H, Europe/Berlin,    2026-10-25T01:30:00Z, 2026-10-24T22:00:00Z, 2026-10-25T07:00:00Z",
        "P1D,  Europe/Berlin,    2026-10-25T12:00:00Z, 2026-10-24T22:00:00Z, 2026-10-25T23:00:00Z",
        "1d,   Europe/Berlin,    2026-03-29T12:00:00Z, 2026-03-28T23:00:00Z, 2026-03-29T22:00:00Z",
        "P1D,  America/Sao_Paulo, 2018-11-04T12:00:00Z, 2018-11-04T03:00:00Z, 2018-11-05T02:00:00Z",
        "P1W,  UTC,              2026-03-01T12:00:00Z, 2026-02-23T00:00:00Z, 2026-03-02T00:00:00Z",
        "P1M,  Europe/Berlin,    2026-03-01T12:00:00Z, 2026-02-28T23:00:00Z, 2026-03-31T22:00:00Z",
        "P3M,  UTC,              2026-05-01T12:00:00Z, 2026-04-01T00:00:00Z, 2026-07-01T00:00:00Z",
        "p1y,  UTC,              2026-05-01T12:00:00Z, 2026-01-01T00:00:00Z, 2027-01-01T00:00:00Z"
    })
    void followsTheZonesClockAndCalendar(String interval, ZoneId zone, Instant time, Instant start, Instant end) {
        Intervals intervals = Intervals.parse(interval, zone);
        assertThat(Micros.toInstant(intervals.floor(Micros.of(time)))).isEqualTo(start);
        assertThat(Micros.toInstant(intervals.next(Micros.of(time)))).isEqualTo(end);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7m", "45m", "1h", "90m", "2h", "150m", "1d"})
    void bucketsMeetAcrossEveryChangeOfTheClock(String interval) {
        for (String zone : List.of("Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia")) {
            Intervals intervals = Intervals.parse(interval, ZoneId.of(zone));
            long end = Micros.of(Instant.parse("2012-05-01T00:00:00Z"));
            long start = intervals.floor(Micros.of(Instant.parse("2011-09-01T00:00:00Z")));
            while (start < end) {
                long next = intervals.next(start);
                if (next <= start || intervals.floor(next - 1) != start || intervals.floor(next) != next) {
                    throw new AssertionError("The bucket from " + Micros.toInstant(start) + " in " + zone);
                }
                start = next;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "60", "PT0S", "P0M", "-PT1M", "P101Y", "P1M1D", "PT0.0010001S"})
    void refusesWhatIsNoInterval(String interval) {
        assertThatThrownBy(() -> Intervals.parse(interval, ZoneOffset.UTC))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
