package io.tagwell.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.value.Micros;
import io.tagwell.fuzz.Inputs;
import io.tagwell.runtime.settings.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A duration reads the same once it is printed, and a trend's bucket holds the time that it was asked for. */
class DurationFuzzTest {
    private static final long CLOCKS_GO_BACK = Micros.of(Instant.parse("2024-10-27T01:00:01Z"));

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "7.00:00:15.5", "1h 30.5min", "PT0.000001S", "p2w", "P1Y6M", "25:00", "PT-5S", "999999999999999.001h");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        String text = Inputs.text(input);
        Duration duration = null;
        Intervals intervals = null;
        try {
            duration = Durations.parse(text);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
        }
        if (duration != null && !duration.isNegative() && duration.toDays() < 366_000) {
            assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
        }
        try {
            intervals = Intervals.parse(text, ZoneId.of("Europe/Berlin"));
        } catch (IllegalArgumentException refused) {
            assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
        }
        if (intervals != null) {
            long start = intervals.floor(CLOCKS_GO_BACK);
            assertThat(CLOCKS_GO_BACK).isBetween(start, intervals.next(CLOCKS_GO_BACK) - 1);
            assertThat(intervals.floor(start)).isEqualTo(start);
        }
    }
}
