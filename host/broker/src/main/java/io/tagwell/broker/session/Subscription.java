package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.engine.access.Namespace;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import org.jspecify.annotations.Nullable;

/**
 * One filter of a session.
 *
 * @param text as the client wrote it, with any {@code $share/<name>/}
 * @param workspace the client's, or empty: shared subscriptions of two workspaces are never one group
 * @param since it matches the messages after this sequence; 0 until its change is applied
 * @param retainedAt it gets the messages that were retained at this sequence; 0 for none
 */
record Subscription(String text, TopicFilter filter, String workspace, Options options, long since, long retainedAt) {
    static final String SHARE = "$share/";
    private static final long LEVEL_BYTES = 450;
    private static final long CHAR_BYTES = 6;
    private static final long GROUP_BYTES = 1000;

    /** @param identifier 0 for none */
    record Options(int qos, boolean noLocal, boolean retainAsPublished, int retainHandling, int identifier) {}

    /** The memory that one takes, by estimate. Each level is a node in up to two indexes, and the text has several copies. */
    static long bytesOf(String text) {
        long levels = 1 + text.chars().filter(c -> c == '/').count();
        return (text.startsWith(SHARE) ? GROUP_BYTES : 0) + LEVEL_BYTES * (1 + levels) + CHAR_BYTES * text.length();
    }

    /** @throws IllegalArgumentException if the text is not a filter */
    static TopicFilter filterOf(String text) {
        if (!text.startsWith(SHARE)) {
            return TopicFilter.parse(text);
        }
        int slash = text.indexOf('/', SHARE.length());
        if (slash < 0 || Topics.fault(text.substring(SHARE.length(), slash)).isPresent()) {
            throw new IllegalArgumentException("A shared subscription is $share/<name>/<filter>");
        }
        return TopicFilter.parse(text.substring(slash + 1));
    }

    /** Refusals go only to a filter that names their branch, so that a client which relays {@code #} cannot loop on them. */
    boolean matches(String topic) {
        return filter.matches(topic) && (!Namespace.isErrors(topic) || Namespace.namesErrors(filter));
    }

    boolean isShared() {
        return text.startsWith(SHARE);
    }

    String groupName() {
        return workspace + text;
    }

    /** What it is from this place in the journal on. One that it replaces leaves no gap. */
    Subscription appliedAt(long sequence, @Nullable Subscription replaced) {
        boolean retained =
                !isShared() && (options.retainHandling() == 0 || (options.retainHandling() == 1 && replaced == null));
        if (replaced == null) {
            return new Subscription(text, filter, workspace, options, sequence, retained ? sequence : 0);
        }
        return new Subscription(
                text,
                filter,
                replaced.workspace(),
                options,
                replaced.since(),
                retained ? sequence : replaced.retainedAt());
    }

    void write(BinaryWriter out) {
        out.text(text).text(workspace).u8(options.qos()).flag(options.noLocal()).flag(options.retainAsPublished());
        out.u8(options.retainHandling())
                .varint(options.identifier())
                .varint(since)
                .varint(retainedAt);
    }

    static Subscription read(BinaryReader in) {
        String text = in.text();
        return new Subscription(
                text,
                filterOf(text),
                in.text(),
                new Options(in.u8(), in.flag(), in.flag(), in.u8(), in.smallVarint()),
                in.varint(),
                in.varint());
    }
}
