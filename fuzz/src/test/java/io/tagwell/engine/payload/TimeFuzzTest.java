package io.tagwell.engine.payload;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.fuzz.Inputs;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A time is read as java.time reads it, and reads the same once it is printed. */
class TimeFuzzTest {
    private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "2024-02-29T23:59:59.123456789+05:30",
                "20240101t0000z",
                "2024-10-27 02:30:60,5",
                "2024-01-01T10:00 GMT+01[Europe/Paris]",
                "1700000000.25",
                "9999999999999999999");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        String text = Inputs.text(input);
        long time = read(text);
        if (time >= 0 && Micros.toInstant(time).isBefore(YEAR_10000)) {
            assertThat(read(Micros.toInstant(time).toString())).isEqualTo(time);
        }
        OffsetDateTime standard;
        try {
            standard = OffsetDateTime.parse(text);
        } catch (DateTimeException notStandard) {
            return;
        }
        // java.time also takes a point with no digits after it, and seconds in an offset.
        if (standard.getYear() > 2000 && standard.getYear() < 9999 && !text.matches(".*(\\.\\D.*|[+-]..:..:..)")) {
            assertThat(time).isEqualTo(Micros.of(standard.toInstant()));
        }
    }

    private static long read(String text) {
        return Times.of(Value.of(text), ZoneId.of("Europe/Berlin"), 1_800_000_000_000_000L);
    }
}
