package io.tagwell.api.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicFilterTest {
    @Provide
    Arbitrary<String> topics() {
        return joined("a", "ab", "", "$a");
    }

    @Provide
    Arbitrary<String> filters() {
        return joined("a", "ab", "", "$a", "+", "#").filter(filter -> !filter.contains("#/"));
    }

    private static Arbitrary<String> joined(String... levels) {
        return Arbitraries.of(levels)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(list -> String.join("/", list))
                .filter(text -> !text.isEmpty());
    }

    @Property(seed = "1", tries = 30_000)
    void matchesAsAPlainMatcherDoes(@ForAll("filters") String filter, @ForAll("topics") String topic) {
        boolean hidden = topic.startsWith("$") && (filter.startsWith("+") || filter.startsWith("#"));
        assertThat(TopicFilter.parse(filter).matches(topic))
                .isEqualTo(!hidden && matches(List.of(filter.split("/", -1)), List.of(topic.split("/", -1))));
    }

    private static boolean matches(List<String> filter, List<String> topic) {
        if (filter.equals(List.of("#"))) {
            return true;
        }
        if (filter.isEmpty() || topic.isEmpty()) {
            return filter.isEmpty() && topic.isEmpty();
        }
        return (filter.get(0).equals("+") || filter.get(0).equals(topic.get(0)))
                && matches(filter.subList(1, filter.size()), topic.subList(1, topic.size()));
    }

    @ParameterizedTest
    @CsvSource({
        "a/#,a,true",
        "a/+,a,false",
        "a/+,a/,true",
        "+/+,/a,true",
        "+,/a,false",
        "#,$SYS/a,false",
        "$SYS/#,$SYS/a,true",
        "A,a,false"
    })
    void theCornersAreAsMqttHasThem(String filter, String topic, boolean matches) {
        assertThat(TopicFilter.parse(filter).matches(topic)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a#", "#/a", "a/#/", "a+", "+a/b", "a\0"})
    void anIllegalFilterIsRefused(String filter) {
        assertThatThrownBy(() -> TopicFilter.parse(filter)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aTopicIsUtf8OfAtMost65535BytesWithNoWildcard() {
        assertThat(List.of("€".repeat(21_845), "a/😀", "/"))
                .allMatch(topic -> Topics.fault(topic).isEmpty());
        assertThat(List.of("€".repeat(21_846), "a/+", "#", "", "😀".substring(1)))
                .allMatch(topic -> Topics.fault(topic).isPresent());
    }
}
