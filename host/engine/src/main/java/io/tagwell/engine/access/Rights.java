package io.tagwell.engine.access;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one connection may do. Immutable, and cheap enough to ask for every message. */
public final class Rights {
    private final String clientId;
    private final List<TopicFilter> publish;
    private final List<TopicFilter> subscribe;
    private final List<TopicFilter> othersErrors;
    private final @Nullable String errorsTopic;

    Rights(
            String clientId,
            @Nullable String workspace,
            List<TopicFilter> publish,
            List<TopicFilter> subscribe,
            List<TopicFilter> othersErrors) {
        this.clientId = clientId;
        this.publish = publish;
        this.subscribe = subscribe;
        this.othersErrors = othersErrors;
        String errors = Namespace.prefix(workspace) + Namespace.ERRORS + "/" + clientId;
        this.errorsTopic = clientId.isEmpty() || Topics.fault(errors).isPresent() ? null : errors;
    }

    /**
     * The topic under which a message or will for this topic is stored, or null if it may not be published. The two
     * differ only for the write topic, {@code mHv1.0/<workspace>/_ingress/<client ID>/<topic>}.
     */
    public @Nullable String storedTopic(String topic) {
        String stored = Namespace.withoutInbox(topic, clientId);
        return !Namespace.isReserved(stored) && anyMatches(publish, stored) ? stored : null;
    }

    /**
     * Whether the filter matches anything that may be read. It may match more, so each delivery needs
     * {@link #mayReceive}. For a shared subscription, give the filter without {@code $share/<group>/}.
     */
    public boolean maySubscribe(TopicFilter filter) {
        // A filter must name the errors branch to be granted for that alone, or # would be granted to everyone.
        if (errorsTopic != null && filter.matches(errorsTopic) && Namespace.namesErrors(filter)) {
            return true;
        }
        return subscribe.stream().anyMatch(granted -> overlap(granted.levels(), filter.levels()));
    }

    public boolean mayReceive(String topic) {
        return Namespace.isErrors(topic)
                ? topic.equals(errorsTopic) || anyMatches(othersErrors, topic)
                : anyMatches(subscribe, topic);
    }

    /** Where this client hears of its refused messages. Null if its ID cannot be part of a topic. */
    public @Nullable String errorsTopic() {
        return errorsTopic;
    }

    private static boolean anyMatches(List<TopicFilter> filters, String topic) {
        for (int i = 0; i < filters.size(); i++) {
            if (filters.get(i).matches(topic)) {
                return true;
            }
        }
        return false;
    }

    private static boolean overlap(List<String> one, List<String> other) {
        if (one.get(0).startsWith("$") != other.get(0).startsWith("$")) {
            return false;
        }
        for (int i = 0; i < Math.max(one.size(), other.size()); i++) {
            String left = i < one.size() ? one.get(i) : null;
            String right = i < other.size() ? other.get(i) : null;
            if ("#".equals(left) || "#".equals(right)) {
                return true;
            }
            if (left == null || right == null || !(left.equals(right) || left.equals("+") || right.equals("+"))) {
                return false;
            }
        }
        return true;
    }
}
