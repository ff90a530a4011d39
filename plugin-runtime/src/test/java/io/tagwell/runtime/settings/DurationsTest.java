package io.tagwell.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "00:00:15,PT15S", "7.00:00:00,P7D", "00:05,PT5M", "1:2:3.5,PT1H2M3.5S", "15s,PT15S", "7d,P7D", "250ms,PT0.25S",
        "1h30m,PT90M", "1.5H,PT90M", "' 30 seconds ',PT30S", "PT1M,PT1M", "p1dt1h,PT25H", "P2W,P14D", "0s,PT0S"
    })
    void readsEachSpellingAndWritesOneItCanRead(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
        assertThat(Durations.parse(Durations.format(expected))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "30,15s",
        "0,00:00:15",
        "24:00:00,24h or 1.00:00:00",
        "36:00,36h or 1.12:00:00",
        "00:60:00,59",
        "1.24:00:00,23",
        "P1M,Not a duration",
        "5 parsecs,Not a duration",
        "-5s,Not a duration",
        "999999999999999w,Not a duration"
    })
    void refusesWhatIsAmbiguousWithSpellingsThatWork(String text, String advice) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(advice);
    }
}
