package io.tagwell.engine.ingest;

import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.records.SparkplugTopics;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how a topic's payloads are read. Immutable. */
final class DecoderRules {

    private static final DecoderRule SPARKPLUG = new DecoderRule(
            TopicFilter.parse(SparkplugTopics.PREFIX + "#"), SparkplugSettings.FORMAT, null, null, null, false, null);

    private final List<DecoderRule> rules;
    private final DecoderRule otherwise;

    DecoderRules(HubSettings.IngestRules settings) {
        rules = settings.decoders();
        otherwise = DecoderRule.guessing(settings.timeZone());
    }

    DecoderRule of(String topic) {
        DecoderRule chosen = otherwise;
        for (DecoderRule rule : rules) {
            if (rule.filter().matches(topic)) {
                chosen = rule;
                break;
            }
        }
        return chosen.format().equals(DecoderRule.AUTO) && topic.startsWith(SparkplugTopics.PREFIX)
                ? SPARKPLUG
                : chosen;
    }

    /** How long a topic may be silent: by its own rule, or by that of a topic above it whose ids made it. */
    @Nullable
    Duration staleAfter(String topic) {
        Duration own = of(topic).staleAfter();
        for (int end = topic.lastIndexOf('/'); own == null && end > 0; end = topic.lastIndexOf('/', end - 1)) {
            DecoderRule above = of(topic.substring(0, end));
            own = above.topicFromId() ? above.staleAfter() : null;
        }
        return own;
    }

    boolean anyStaleAfter() {
        return rules.stream().anyMatch(rule -> rule.staleAfter() != null);
    }
}
