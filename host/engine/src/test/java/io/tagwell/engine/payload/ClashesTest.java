package io.tagwell.engine.payload;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClashesTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void findsTheFirstReadingThatContradictsAnEarlierOne(boolean inOrderOfTime) {
        Random random = new Random(1);
        for (int size = 0; size < 200; size++) {
            List<Reading> readings = new ArrayList<>();
            for (int i = 0; i < size; i++) {
                String field = "f" + random.nextInt(2000);
                readings.add(new Reading("t", field, random.nextInt(4), Value.of(random.nextInt(2)), Quality.GOOD));
            }
            if (inOrderOfTime) {
                readings.sort(Comparator.comparingLong(Reading::timeMicros));
            }

            Reading expected = IntStream.range(0, size)
                    .filter(i -> readings.subList(0, i).stream().anyMatch(earlier -> clash(earlier, readings.get(i))))
                    .mapToObj(readings::get)
                    .findFirst()
                    .orElse(null);
            assertThat(Clashes.first(readings)).isSameAs(expected);
        }
    }

    private static boolean clash(Reading one, Reading other) {
        return one.field().equals(other.field())
                && one.timeMicros() == other.timeMicros()
                && !one.value().equals(other.value());
    }
}
