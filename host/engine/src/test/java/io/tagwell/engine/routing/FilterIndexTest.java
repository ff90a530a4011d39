package io.tagwell.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilterIndexTest {
    private static String path(Random random, String... levels) {
        return IntStream.rangeClosed(0, random.nextInt(4))
                .mapToObj(unused -> levels[random.nextInt(levels.length)])
                .collect(Collectors.joining("/"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void findsWhatTheFiltersThemselvesMatch(long seed) {
        Random random = new Random(seed);
        FilterIndex<TopicFilter> index = new FilterIndex<>();
        Set<TopicFilter> present = new HashSet<>();
        for (int step = 0; step < 3000; step++) {
            String text = random.nextInt(30) == 0
                    ? "#"
                    : path(random, "a", "b", "", "+", "$s") + (random.nextBoolean() ? "/#" : "");
            TopicFilter filter = TopicFilter.parse(text.isEmpty() ? "+" : text);
            if (present.add(filter)) {
                index.add(filter, filter);
            } else {
                present.remove(filter);
                index.remove(filter, filter);
            }
            String topic = path(random, "a", "b", "", "$s");
            assertThat(index.match(topic))
                    .containsExactlyInAnyOrderElementsOf(
                            present.stream().filter(each -> each.matches(topic)).toList());
        }
    }
}
