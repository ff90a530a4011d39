package io.tagwell.engine.access;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import org.jspecify.annotations.Nullable;

/** The parts of the topic tree that have a meaning to the hub. */
public final class Namespace {
    static final String ROOT = "mHv1.0";
    static final String INGRESS = "_ingress";
    static final String ERRORS = "_errors";

    private static final String ROOT_PREFIX = ROOT + "/";

    private Namespace() {}

    /** Whether this is an {@code _errors} or {@code _ingress} topic, where no message from outside may be stored. */
    public static boolean isReserved(String topic) {
        int inside = afterWorkspace(topic);
        return isErrors(topic) || (inside > 0 && hasLevel(topic, inside, INGRESS));
    }

    /** Whether this is where a device hears of its refused messages. */
    public static boolean isErrors(String topic) {
        return hasLevel(topic, Math.max(afterWorkspace(topic), 0), ERRORS);
    }

    /** Only such a filter reaches refusals: a wildcard does not. */
    public static boolean namesErrors(TopicFilter filter) {
        return filter.levels().contains(ERRORS);
    }

    /** What the topics of a workspace start with. */
    public static String prefix(@Nullable String workspace) {
        return workspace == null ? "" : ROOT_PREFIX + workspace + "/";
    }

    /** The topic that a client's write topic stands for, or any other topic as it is. */
    static String withoutInbox(String topic, String clientId) {
        int inside = afterWorkspace(topic);
        if (inside < 0 || !hasLevel(topic, inside, INGRESS) || !isOneLevel(clientId)) {
            return topic;
        }
        int inbox = inside + INGRESS.length() + 1;
        int rest = inbox + clientId.length() + 1;
        return hasLevel(topic, inbox, clientId) && rest < topic.length()
                ? topic.substring(0, inside) + topic.substring(rest)
                : topic;
    }

    static boolean isOneLevel(String clientId) {
        return clientId.indexOf('/') < 0 && Topics.fault(clientId).isEmpty();
    }

    /** Where the level after {@code mHv1.0/<workspace>/} starts, or -1. */
    private static int afterWorkspace(String topic) {
        int slash = topic.startsWith(ROOT_PREFIX) ? topic.indexOf('/', ROOT_PREFIX.length()) : -1;
        return slash < 0 ? -1 : slash + 1;
    }

    private static boolean hasLevel(String topic, int start, String level) {
        int end = start + level.length();
        return topic.startsWith(level, start) && (end == topic.length() || topic.charAt(end) == '/');
    }
}
