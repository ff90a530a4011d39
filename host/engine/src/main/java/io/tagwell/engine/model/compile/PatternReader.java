package io.tagwell.engine.model.compile;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.InstancePattern;
import io.tagwell.engine.model.LevelTemplate;
import io.tagwell.engine.model.ModelType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code patterns}. */
final class PatternReader {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}/]+)}");
    private static final int MAX_PLACEHOLDERS = 32;

    private final Part part;
    private final Map<String, Integer> levelByName = new LinkedHashMap<>();

    PatternReader(Part part) {
        this.part = part;
    }

    /** @param type null if it is faulty, in which case the rest is still checked */
    @Nullable
    InstancePattern read(@Nullable ModelType type) {
        String topic = part.name("topic");
        String uriText = part.uri("uri");
        TopicFilter filter = topic == null ? null : filter(topic);
        if (filter == null || uriText == null) {
            return null;
        }
        LevelTemplate uri = template("uri", uriText);
        List<String> unused = levelByName.keySet().stream()
                .filter(name -> !uri.levels().contains(levelByName.get(name)))
                .toList();
        unused.forEach(
                name -> part.fault("uri", "The URI needs {" + name + "}, or several topics would be one instance"));
        if (uri.levels().size() > MAX_PLACEHOLDERS) {
            part.fault("uri", "A URI has at most " + MAX_PLACEHOLDERS + " placeholders");
            return null;
        }
        String labelText = part.text("label");
        LevelTemplate label = labelText == null ? null : template("label", labelText);
        if (type == null) {
            return null;
        }
        Map<Integer, Value> statics = new HashMap<>();
        Map<Integer, LevelTemplate> filled = new HashMap<>();
        InstanceReader.values(part, type, statics, (leaf, key, typed) -> {
            if (typed.isTextual() && PLACEHOLDER.matcher(typed.textValue()).find()) {
                filled.put(leaf.index(), template(key, typed.textValue()));
            } else {
                Optional.ofNullable(part.converted(key, typed, leaf.type()))
                        .ifPresent(value -> statics.put(leaf.index(), value));
            }
        });
        return new InstancePattern(filter, type, uri, label, Map.copyOf(statics), Map.copyOf(filled));
    }

    private @Nullable TopicFilter filter(String topic) {
        Optional<String> fault = Topics.fault(topic);
        if (fault.isPresent()) {
            part.fault("topic", "Not a pattern: " + fault.get() + ". Write {id} for a level that varies");
            return null;
        }
        String[] levels = topic.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            Matcher placeholder = PLACEHOLDER.matcher(levels[i]);
            if (placeholder.matches()) {
                if (levelByName.putIfAbsent(placeholder.group(1), i) != null) {
                    part.fault("topic", "The topic has " + levels[i] + " twice: give each level a name of its own");
                    return null;
                }
                levels[i] = "+";
            } else if (levels[i].contains("{") || levels[i].contains("}")) {
                part.fault("topic", "A placeholder such as {id} is a whole level, and " + levels[i] + " is not");
                return null;
            }
        }
        return TopicFilter.parse(String.join("/", levels));
    }

    private LevelTemplate template(String key, String text) {
        List<String> literals = new ArrayList<>();
        List<Integer> levels = new ArrayList<>();
        int from = 0;
        for (Matcher placeholder = PLACEHOLDER.matcher(text); placeholder.find(); ) {
            Integer level = levelByName.get(placeholder.group(1));
            if (level == null) {
                part.unknown(key, "placeholder", placeholder.group(1), levelByName.keySet());
            } else {
                literals.add(text.substring(from, placeholder.start()));
                levels.add(level);
                from = placeholder.end();
            }
        }
        literals.add(text.substring(from));
        return new LevelTemplate(List.copyOf(literals), List.copyOf(levels));
    }
}
