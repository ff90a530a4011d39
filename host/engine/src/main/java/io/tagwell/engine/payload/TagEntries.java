package io.tagwell.engine.payload;

import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.payload.DecoderRule.TagList;
import io.tagwell.runtime.template.Escaper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the entries of one message's tag list into leaves that are named by their ids. */
final class TagEntries {
    private final String topic;
    private final DecoderRule rule;
    private final TagList paths;
    private final FieldNames names;
    private final Timing timing;
    private final Map<String, String> topicsByPrefix = new HashMap<>();

    TagEntries(String topic, DecoderRule rule, FieldNames names, Timing timing) {
        this.topic = topic;
        this.rule = rule;
        this.paths = Objects.requireNonNullElse(rule.tagList(), TagList.USUAL);
        this.names = names;
        this.timing = timing;
    }

    boolean isListAt(String path) {
        return paths.list().equals(path);
    }

    boolean declared() {
        return rule.tagList() != null;
    }

    /**
     * Replaces an entry's leaves by the tag's. Its other keys, and a time or quality that cannot be read, become fields
     * below the id.
     *
     * @return false, with nothing changed, if the entry has no id, or neither a value nor a quality
     */
    boolean rewrite(List<Leaf> entry) throws RefusedPayloadException {
        Leaf idLeaf = find(entry, paths.id());
        String id = idLeaf == null ? "" : idText(idLeaf.value);
        Leaf qualityLeaf = find(entry, paths.quality());
        int stated = qualityLeaf == null ? Qualities.NONE : Qualities.of(qualityLeaf.value);
        boolean valued = hasValue(entry);
        if (id.isEmpty() || (!valued && stated == Qualities.NONE)) {
            return false;
        }
        Leaf timeLeaf = find(entry, paths.time());
        long time = timeLeaf == null ? Times.NONE : timing.ofTag(timeLeaf);
        entry.remove(idLeaf);
        if (stated != Qualities.NONE) {
            entry.remove(qualityLeaf);
        }
        if (time != Times.NONE) {
            entry.remove(timeLeaf);
        }
        if (!valued) {
            entry.add(0, new Leaf(paths.value(), Value.NULL, Quality.GOOD));
        }
        place(entry, names.of(null, id), stated, time);
        return true;
    }

    private void place(List<Leaf> entry, String id, int stated, long time) throws RefusedPayloadException {
        int dot = rule.topicFromId() ? id.lastIndexOf('.') : -1;
        boolean moved = dot > 0 && dot < id.length() - 1;
        String ownTopic = moved ? topicBelow(id.substring(0, dot)) : null;
        String field = moved ? names.of(null, id.substring(dot + 1)) : id;
        for (Leaf leaf : entry) {
            if (isValue(leaf)) {
                int length = paths.value().length();
                leaf.field = leaf.field.length() == length ? field : names.of(field, leaf.field.substring(length + 1));
                if (stated != Qualities.NONE) {
                    leaf.state(stated);
                }
            } else {
                leaf.field = names.of(field, leaf.field);
            }
            leaf.tag = true;
            leaf.topic = ownTopic;
            if (time != Times.NONE) {
                timing.stamp(leaf, time);
            }
        }
    }

    private String topicBelow(String prefix) throws RefusedPayloadException {
        String below = topicsByPrefix.get(prefix);
        if (below == null) {
            below = topic
                    + '/'
                    + Escaper.escape(prefix, Escaping.MQTT_TOPIC, false).replace('.', '/');
            names.count(below);
            Optional<String> fault = Topics.fault(below);
            if (fault.isPresent()) {
                throw new RefusedPayloadException("TopicFromId gives a topic that is not legal: " + fault.get());
            }
            topicsByPrefix.put(prefix, below);
        }
        return below;
    }

    private boolean hasValue(List<Leaf> entry) {
        for (Leaf leaf : entry) {
            if (isValue(leaf)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it is the entry's value or, where that is an object, a part of it. */
    private boolean isValue(Leaf leaf) {
        String path = paths.value();
        return leaf.field.startsWith(path)
                && (leaf.field.length() == path.length() || leaf.field.charAt(path.length()) == '.');
    }

    private static String idText(Value id) {
        return switch (id.type()) {
            case TEXT, LONG, UNSIGNED_LONG -> id.toString();
            default -> "";
        };
    }

    private static @Nullable Leaf find(List<Leaf> entry, String path) {
        for (Leaf leaf : entry) {
            if (leaf.field.equals(path)) {
                return leaf;
            }
        }
        return null;
    }
}
