package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Settings;
import io.tagwell.mqtt.WireText;
import java.util.List;

/**
 * One entry of a source's {@code Subscriptions}.
 *
 * @param text as it goes to the broker
 * @param topics what it matches: the text without a {@code $share/<group>/}
 */
record SourceFilter(String text, TopicFilter topics, Qos qos) {
    private static final String SHARE = "$share/";

    static List<SourceFilter> allOf(Settings source) {
        return source.get(Keys.FILTERS).stream().map(SourceFilter::of).toList();
    }

    /** @throws IllegalArgumentException with a message for the operator */
    static SourceFilter of(Settings entry) {
        String text = entry.get(Keys.TOPIC_FILTER);
        String own = text;
        if (text.startsWith(SHARE)) {
            String[] parts = text.split("/", 3);
            if (parts.length < 3 || parts[2].isEmpty() || Topics.fault(parts[1]).isPresent()) {
                throw new IllegalArgumentException("'" + text + "' is not a shared subscription: write"
                        + " $share/<group>/<filter>, with no + or # in the group");
            }
            own = parts[2];
        }
        if (own.startsWith("$")) {
            throw new IllegalArgumentException(
                    "The filter '" + own + "' starts with $: such topics are the broker's own, and the hub takes none");
        }
        TopicFilter.parse(text);
        WireText.fault(text).ifPresent(fault -> {
            throw new IllegalArgumentException("Not a topic filter: " + fault);
        });
        return new SourceFilter(text, TopicFilter.parse(own), entry.get(Keys.QOS));
    }

    /** In a group of its own: a member of the real group would be dealt messages that the running source should get. */
    SourceFilter forCheck() {
        return text.startsWith(SHARE)
                ? new SourceFilter(SHARE + text.split("/", 3)[1] + "-check/" + topics, topics, qos)
                : this;
    }
}
