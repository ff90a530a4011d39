package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopicTreeTest {
    private static String path(Random random, String... levels) {
        return IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(unused -> levels[random.nextInt(levels.length)])
                .collect(Collectors.joining("/"));
    }

    @Test
    void walkingInPagesFindsEachMatchOnce() {
        Random random = new Random(1);
        TopicTree<String> tree = new TopicTree<>();
        Set<String> topics = new HashSet<>();
        for (int round = 0; round < 3000; round++) {
            String topic = path(random, "a", "b", "ab", "", "a!");
            if (topics.remove(topic)) {
                tree.remove(topic);
            } else if (!topic.isEmpty()) {
                topics.add(topic);
                tree.put(topic, topic);
            }
            String start = path(random, "a", "b", "+", "+", "");
            TopicFilter filter = TopicFilter.parse(start.isEmpty() ? "#" : start + (random.nextBoolean() ? "/#" : ""));
            List<String> found = new ArrayList<>();
            for (List<String> page = tree.matches(filter, "", 3);
                    !page.isEmpty();
                    page = tree.matches(filter, page.get(page.size() - 1), 3)) {
                found.addAll(page);
            }
            assertThat(found.stream().sorted().toList())
                    .isEqualTo(topics.stream().filter(filter::matches).sorted().toList());
        }
    }
}
