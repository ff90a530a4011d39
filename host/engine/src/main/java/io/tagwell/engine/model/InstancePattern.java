package io.tagwell.engine.model;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes an instance of each topic that matches.
 *
 * @param filter with {@code +} for each placeholder
 * @param uri has every placeholder
 * @param statics the converted static values that all its instances share, by leaf
 * @param filled the static values that have placeholders, by leaf
 */
public record InstancePattern(
        TopicFilter filter,
        ModelType type,
        LevelTemplate uri,
        @Nullable LevelTemplate label,
        Map<Integer, Value> statics,
        Map<Integer, LevelTemplate> filled) {

    /** @param topic one that the filter matches. It makes no instance if a placeholder's level is empty. */
    @Nullable
    Instance instanceOf(String topic) {
        String[] levels = topic.split("/", -1);
        for (int level : uri.levels()) {
            if (levels[level].isEmpty()) {
                return null;
            }
        }
        Map<Integer, Value> values = filled.isEmpty() ? statics : new HashMap<>(statics);
        filled.forEach((leaf, template) -> {
            Value converted = type.leaves().get(leaf).type().convert(Value.of(template.fill(levels)));
            values.put(leaf, converted == null ? Value.NULL : converted);
        });
        return new Instance(
                uri.fill(levels),
                type,
                label == null ? null : label.fill(levels),
                topic,
                StaticValues.of(values),
                false);
    }

    /** The topics that it would make an instance with this URI of. */
    public List<String> topicsOf(String instanceUri) {
        return uri.topicsThatGive(instanceUri, filter);
    }
}
