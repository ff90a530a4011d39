package io.tagwell.api.mqtt;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An MQTT topic filter: {@code +} is one level and {@code #} all that remain. Immutable. */
public final class TopicFilter {
    private final String text;
    private final List<String> levels;

    private TopicFilter(String text, List<String> levels) {
        this.text = text;
        this.levels = levels;
    }

    /** @throws IllegalArgumentException with a message for the operator, if the filter is not legal */
    public static TopicFilter parse(String text) {
        Topics.textFault(text).ifPresent(fault -> {
            throw new IllegalArgumentException("Not a topic filter: " + fault);
        });
        List<String> levels = List.of(text.split("/", -1));
        for (int i = 0; i < levels.size(); i++) {
            String level = levels.get(i);
            if (level.contains("#") && (level.length() > 1 || i < levels.size() - 1)) {
                throw new IllegalArgumentException(
                        "In the filter '" + text + "', # must be a whole level, and the last");
            }
            if (level.contains("+") && level.length() > 1) {
                throw new IllegalArgumentException("In the filter '" + text + "', + must be a whole level");
            }
        }
        return new TopicFilter(text, levels);
    }

    public List<String> levels() {
        return levels;
    }

    /** As MQTT has it: {@code a/#} matches {@code a}, and a leading wildcard matches no topic that starts with $. */
    public boolean matches(String topic) {
        if (topic.startsWith("$") && isWildcard(levels.get(0))) {
            return false;
        }
        int start = 0;
        // By index: an iterator took a tenth of the time of draining a backlog.
        for (int i = 0; i < levels.size(); i++) {
            String level = levels.get(i);
            if (level.equals("#")) {
                return true;
            }
            if (start > topic.length()) {
                return false;
            }
            int slash = topic.indexOf('/', start);
            int end = slash < 0 ? topic.length() : slash;
            if (!level.equals("+") && !(level.length() == end - start && topic.startsWith(level, start))) {
                return false;
            }
            start = end + 1;
        }
        return start > topic.length();
    }

    private static boolean isWildcard(String level) {
        return level.equals("+") || level.equals("#");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TopicFilter that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** The filter as it is written. */
    @Override
    public String toString() {
        return text;
    }
}
