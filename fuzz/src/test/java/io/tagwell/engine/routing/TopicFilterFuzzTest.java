package io.tagwell.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.fuzz.Inputs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A filter and a topic: the filter and the router's index agree on whether they match. */
class TopicFilterFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts("a/+/c/#\na/b/c", "#\n$SYS/x", "+/+\n/", "a/#\na", "a+\nb");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        List<String> texts = Inputs.twoTexts(input);
        TopicFilter filter;
        try {
            filter = TopicFilter.parse(texts.get(0));
        } catch (IllegalArgumentException refused) {
            return;
        }
        String topic = texts.get(1);
        if (Topics.fault(topic).isEmpty()) {
            FilterIndex<String> index = new FilterIndex<>();
            index.add(filter, "found");
            assertThat(index.match(topic)).hasSize(filter.matches(topic) ? 1 : 0);
            index.remove(filter, "found");
            assertThat(index.match(topic)).isEmpty();
        }
    }
}
