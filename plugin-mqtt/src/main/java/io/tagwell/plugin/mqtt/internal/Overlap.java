package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Topics that two filters have in common. */
final class Overlap {
    /** Stands for a level that no filter names. */
    static final String ANY_LEVEL = "…";

    private Overlap() {}

    /**
     * Topics that both filters match, or none if there is none. Where both end in {@code #} there is one for each
     * number of further levels up to {@code extraLevels}.
     */
    static List<String> examples(TopicFilter first, TopicFilter second, int extraLevels) {
        List<String> levels = new ArrayList<>();
        int longest = Math.max(first.levels().size(), second.levels().size());
        List<String> topics = new ArrayList<>();
        for (int i = 0; i < longest + extraLevels; i++) {
            levels.add(literal(first, i).orElse(literal(second, i).orElse(ANY_LEVEL)));
            String topic = String.join("/", levels);
            if (first.matches(topic) && second.matches(topic)) {
                topics.add(topic);
            }
        }
        return topics;
    }

    /**
     * The filters that a session keeps across an update. An old one that overlaps a new one stays until the successor
     * has subscribed, or what is published in between would be lost.
     */
    static List<SourceFilter> stillNeeded(List<SourceFilter> before, List<SourceFilter> after) {
        return before.stream()
                .filter(old -> after.stream()
                        .filter(next -> next.text().equals(old.text()) || !before.contains(next))
                        .anyMatch(next ->
                                !examples(old.topics(), next.topics(), 0).isEmpty()))
                .toList();
    }

    private static Optional<String> literal(TopicFilter filter, int level) {
        return filter.levels().stream().skip(level).findFirst().filter(text -> !text.equals("+") && !text.equals("#"));
    }
}
