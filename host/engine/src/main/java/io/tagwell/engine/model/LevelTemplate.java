package io.tagwell.engine.model;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import java.util.ArrayList;
import java.util.List;

/**
 * Text with levels of a topic put in: {@code literals[0]}, then the level {@code levels[0]}, and so on.
 *
 * @param literals one more than there are levels
 */
public record LevelTemplate(List<String> literals, List<Integer> levels) {
    /** Bounds the search where placeholders stand close together, and so the number of its results too. */
    private static final int MAX_STEPS = 20_000;

    public String fill(String[] topicLevels) {
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < levels.size(); i++) {
            text.append(topicLevels[levels.get(i)]).append(literals.get(i + 1));
        }
        return text.toString();
    }

    /** Every topic under the filter that {@link #fill} makes this text of. */
    List<String> topicsThatGive(String text, TopicFilter filter) {
        if (!text.startsWith(literals.get(0)) || !text.endsWith(literals.get(levels.size()))) {
            return List.of();
        }
        Search search = new Search(this, text, filter);
        search.from(0, literals.get(0).length());
        return search.topics;
    }

    private static final class Search {
        private final LevelTemplate template;
        private final String text;
        private final TopicFilter filter;
        private final String[] topic;
        private final List<String> topics = new ArrayList<>();
        private int steps;

        Search(LevelTemplate template, String text, TopicFilter filter) {
            this.template = template;
            this.text = text;
            this.filter = filter;
            topic = filter.levels().toArray(String[]::new);
        }

        void from(int placeholder, int start) {
            if (placeholder == template.levels.size()) {
                if (start == text.length() && template.fill(topic).equals(text)) {
                    keep(String.join("/", topic));
                }
                return;
            }
            String next = template.literals.get(placeholder + 1);
            boolean last = placeholder == template.levels.size() - 1;
            int end = last ? text.length() - next.length() : text.indexOf(next, start + 1);
            while (end > start && steps++ < MAX_STEPS) {
                topic[template.levels.get(placeholder)] = text.substring(start, end);
                from(placeholder + 1, end + next.length());
                end = last || end == text.length() ? -1 : text.indexOf(next, end + 1);
            }
        }

        private void keep(String found) {
            if (filter.matches(found) && Topics.fault(found).isEmpty()) {
                topics.add(found);
            }
        }
    }
}
