package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.records.StoredMessage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The retained messages. The heap holds their topics, and small payloads while there is room; the rest is on disk. */
final class Retained {
    static final int MAX_MESSAGES = 250_000;
    static final long MAX_BYTES = 1L << 30;

    /** The tree is walked by recursion. */
    private static final int MAX_LEVELS = 512;

    private static final long MAX_INDEX_BYTES = 96 << 20;
    private static final int LEVEL_BYTES = 48;
    private static final int SMALL_BYTES = 1024;
    private static final long CACHE_BYTES = 16 << 20;
    private static final String PREFIX = "retained/";

    /** No topic holds this, so no key is the start of another. */
    private static final String KEY_END = "#";

    /**
     * @param sequence of the message in the journal, or 0 once the checkpoint has it
     * @param cached null if it must be read
     */
    record Entry(
            String topic,
            long sequence,
            long bytes,
            @Nullable Publication cached) {}

    private final Context context;
    private final TopicTree<Entry> tree = new TopicTree<>();
    private final Set<String> changed = new HashSet<>();
    private int count;
    private long bytes;
    private long indexBytes;
    private long cachedBytes;

    Retained(Context context) {
        this.context = context;
    }

    static String key(String topic) {
        return PREFIX + topic + KEY_END;
    }

    void recover() {
        for (String key : context.storage.keys(PREFIX)) {
            String topic = key.substring(PREFIX.length(), key.length() - KEY_END.length());
            put(new Entry(topic, 0, context.storage.bytes(key), null));
        }
    }

    /** An empty payload clears the topic, and so does one that finds no room: the one before it is out of date. */
    void keep(Publication message) {
        String topic = message.topic();
        Entry before = tree.get(topic);
        if (before != null) {
            account(before, -1);
        }
        int size = message.encodedTopic().length
                + message.payload().length
                + message.envelope().properties().length;
        boolean fits = count < MAX_MESSAGES
                && bytes + size <= MAX_BYTES
                && indexBytes < MAX_INDEX_BYTES
                && levels(topic) <= MAX_LEVELS;
        if (message.payload().length > 0 && fits) {
            put(new Entry(topic, message.sequence(), size, size <= SMALL_BYTES ? message : null));
            changed.add(topic);
            return;
        }
        if (before != null) {
            tree.remove(topic);
            changed.add(topic);
        }
        if (message.payload().length > 0) {
            context.report(
                    BrokerCounter.RETAINED_LIMIT,
                    "The message on " + Context.quoted(topic)
                            + " is not retained: the limits are 250,000 messages, 1 GiB of payloads, 96 MiB of topics and 512 levels");
        }
    }

    /** Clears a message that has been found expired, unless another has replaced it. */
    void forget(Entry entry) {
        if (entry.equals(tree.get(entry.topic()))) {
            account(entry, -1);
            tree.remove(entry.topic());
            changed.add(entry.topic());
        }
    }

    private void put(Entry entry) {
        tree.put(entry.topic(), entry);
        account(entry, 1);
    }

    private void account(Entry entry, int sign) {
        count += sign;
        bytes += sign * entry.bytes();
        indexBytes += sign * (2L * entry.topic().length() + LEVEL_BYTES * levels(entry.topic()));
        cachedBytes += entry.cached() == null ? 0 : (long) sign * entry.cached().heapBytes();
    }

    private static long levels(String topic) {
        return topic.chars().filter(c -> c == '/').count() + 1;
    }

    @Nullable
    Entry get(String topic) {
        return tree.get(topic);
    }

    List<Entry> matches(TopicFilter filter, String after, int limit) {
        return tree.matches(filter, after, limit);
    }

    /** Off the loop. It may be a later message on the same topic, or null if that is cleared. */
    static @Nullable Publication load(Entry entry, BrokerStorage storage, HubSettings.Broker settings)
            throws IOException {
        Publication found = entry.cached();
        if (found == null && entry.sequence() > 0) {
            found = fromJournal(entry.sequence(), storage, settings);
        }
        return found != null
                ? found
                : storage.get(key(entry.topic())).map(Publication::decode).orElse(null);
    }

    /** Off the loop. Null if the journal no longer has it. */
    static @Nullable Publication fromJournal(long sequence, BrokerStorage storage, HubSettings.Broker settings)
            throws IOException {
        return storage.read(sequence - 1, sequence, topic -> true, 1).messages().stream()
                .findFirst()
                .map(entry -> Publication.of(sequence, (StoredMessage) entry.record(), settings))
                .orElse(null);
    }

    /** What has changed since the last call: a null entry is a cleared topic. */
    Map<String, @Nullable Entry> takeChanged() {
        Map<String, @Nullable Entry> taken = new HashMap<>();
        changed.forEach(topic -> taken.put(topic, tree.get(topic)));
        changed.clear();
        return taken;
    }

    void notSaved(Set<String> topics) {
        changed.addAll(topics);
    }

    void saved(Entry entry) {
        if (entry.equals(tree.get(entry.topic()))) {
            account(entry, -1);
            put(new Entry(entry.topic(), 0, entry.bytes(), cachedBytes < CACHE_BYTES ? entry.cached() : null));
        }
    }

    int count() {
        return count;
    }

    long bytes() {
        return bytes;
    }
}
