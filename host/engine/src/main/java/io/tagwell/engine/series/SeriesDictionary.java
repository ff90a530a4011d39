package io.tagwell.engine.series;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.SeriesNames;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives topics and series their ids, which are never reused. New ones are only in memory until {@link #sync}, which the
 * journal calls before each commit. Thread-safe.
 */
public final class SeriesDictionary implements SeriesNames {
    public static final int MAX_FIELDS_PER_TOPIC = 100_000;
    public static final int MAX_SERIES = 5_000_000;

    private static final String PREFIX = "names/";
    private static final int VERSION = 1;
    private static final int TOPIC = 1;
    private static final int SERIES = 2;
    private static final int SKIP = 3;
    /** What the whole hub keeps in memory for one topic or series, besides its name. */
    private static final int ENTRY_BYTES = 300;

    private static final int VALUE_SHARE = 20;

    private final StateStore store;
    private final long memoryBudget;
    private final Map<String, Topic> topicsByName = new ConcurrentHashMap<>();
    private final ConcurrentNavigableMap<String, Topic> sortedTopics = new ConcurrentSkipListMap<>();
    private final IdTable<Topic> topics = new IdTable<>();
    private final IdTable<Series> series = new IdTable<>();
    private final Object syncing = new Object();

    private BinaryWriter unsynced = new BinaryWriter();
    private volatile boolean dirty;
    private long nextPage;
    private int nextId = 1;
    private long memoryUsed;
    private volatile int seriesCount;
    private volatile boolean full;

    private SeriesDictionary(StateStore store, long memoryBudget) {
        this.store = store;
        this.memoryBudget = memoryBudget;
    }

    /** @param memoryBudget the heap that topics and series may take, in bytes */
    public static SeriesDictionary open(StateStore store, long memoryBudget) throws IOException {
        SeriesDictionary dictionary = new SeriesDictionary(store, memoryBudget);
        for (String key : store.keys(PREFIX)) {
            dictionary.nextPage = HexFormat.fromHexDigitsToLong(key.substring(PREFIX.length())) + 1;
            Optional<byte[]> page = store.get(key);
            if (page.isPresent()) {
                dictionary.load(new BinaryReader(page.get()).expectVersion(VERSION, "series dictionary"));
            }
        }
        return dictionary;
    }

    private synchronized void load(BinaryReader page) {
        while (page.remaining() > 0) {
            int kind = page.u8();
            int id = page.smallVarint();
            nextId = Math.max(nextId, id + 1);
            if (kind == TOPIC) {
                remember(new Topic(id, page.text()));
            } else if (kind == SERIES) {
                Topic topic = topics.get(page.smallVarint());
                String field = page.text();
                if (topic != null) {
                    remember(new Series(id, topic, field));
                }
            }
        }
    }

    /** After damage, the newest ids may be lost here and still be in the journal and history: leave them all unused. */
    public synchronized void skipPossiblyUsedIds() {
        nextId += 2 * MAX_SERIES;
        unsynced.u8(SKIP).varint(nextId++);
        dirty = true;
    }

    /** Null if it is unknown or deleted. */
    public @Nullable Topic topic(String name) {
        Topic topic = topicsByName.get(name);
        return topic == null || topic.deletion != null ? null : topic;
    }

    public @Nullable Topic topicEvenIfDeleted(String name) {
        return topicsByName.get(name);
    }

    public @Nullable Topic topicById(int id) {
        return topics.get(id);
    }

    public @Nullable Series seriesById(int id) {
        return series.get(id);
    }

    /** The topics that match and are not deleted, in order of name, starting after the given one. */
    public Stream<Topic> topics(TopicFilter filter, String after) {
        String prefix = filter.levels().stream()
                .takeWhile(level -> !level.equals("+") && !level.equals("#"))
                .collect(Collectors.joining("/"));
        boolean fromPrefix = prefix.compareTo(after) > 0;
        return sortedTopics.tailMap(fromPrefix ? prefix : after, fromPrefix).values().stream()
                .takeWhile(topic -> topic.name().startsWith(prefix))
                .filter(topic -> topic.deletion == null && filter.matches(topic.name()));
    }

    /** The topics that are not deleted and whose names start so, in order of name. */
    Stream<Topic> startingWith(String prefix) {
        return sortedTopics.tailMap(prefix).values().stream()
                .takeWhile(topic -> topic.name().startsWith(prefix))
                .filter(topic -> topic.deletion == null);
    }

    /** The topic, made if it is new. Null if there is no room for it. */
    public @Nullable Topic obtainTopic(String name) {
        Topic known = topicsByName.get(name);
        return known != null ? known : addTopic(name);
    }

    private synchronized @Nullable Topic addTopic(String name) {
        if (!topicsByName.containsKey(name) && hasRoom()) {
            Topic topic = new Topic(nextId++, name);
            unsynced.u8(TOPIC).varint(topic.id()).text(name);
            dirty = true;
            remember(topic);
        }
        return topicsByName.get(name);
    }

    /** The series, made if it is new. Null if the topic or the hub has no room for it. */
    public synchronized @Nullable Series obtainSeries(Topic topic, String field) {
        Series known = topic.find(field);
        if (known != null) {
            return known;
        }
        if (topic.seriesCount() >= MAX_FIELDS_PER_TOPIC || !hasRoom()) {
            return null;
        }
        Series added = new Series(nextId++, topic, field);
        unsynced.u8(SERIES).varint(added.id()).varint(topic.id()).text(field);
        dirty = true;
        remember(added);
        return added;
    }

    private boolean hasRoom() {
        full = memoryUsed >= memoryBudget || seriesCount >= MAX_SERIES;
        return !full;
    }

    private void remember(Topic topic) {
        topics.put(topic.id(), topic);
        sortedTopics.put(topic.name(), topic);
        topicsByName.put(topic.name(), topic);
        memoryUsed += ENTRY_BYTES + topic.name().length();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under this object's lock.
    private void remember(Series added) {
        series.put(added.id(), added);
        added.topic().add(added);
        seriesCount++;
        memoryUsed += ENTRY_BYTES + added.field().length();
    }

    /** Puts every id given so far on disk. Others go on adding meanwhile. */
    public void sync() throws IOException {
        synchronized (syncing) {
            if (dirty) {
                writePage();
            }
        }
    }

    private void writePage() throws IOException {
        byte[] entries;
        synchronized (this) {
            entries = unsynced.toBytes();
        }
        byte[] page = new BinaryWriter(entries.length + 1)
                .u8(VERSION)
                .raw(entries, 0, entries.length)
                .toBytes();
        store.commit(new Changes().put(PREFIX + HexFormat.of().toHexDigits(nextPage), page));
        nextPage++;
        synchronized (this) {
            unsynced = new BinaryWriter().raw(unsynced.array(), entries.length, unsynced.size() - entries.length);
            dirty = unsynced.size() > 0;
        }
    }

    /** Has every id that the journal had used before the call. */
    public Snapshot snapshot() throws IOException {
        return store.snapshot(Snapshot.Meanwhile.NOTHING);
    }

    /** Room for one holder of the series' latest values. */
    public ValueBudget newValueBudget() {
        return new ValueBudget(memoryBudget / VALUE_SHARE);
    }

    /** Ascending, with those of deleted topics. */
    public int[] seriesIds() {
        int end;
        synchronized (this) {
            end = nextId;
        }
        // Without the later ones, so that no id is missing below the highest.
        return topicsByName.values().stream()
                .flatMap(topic -> topic.series().stream())
                .mapToInt(Series::id)
                .filter(id -> id < end)
                .sorted()
                .toArray();
    }

    public int topicCount() {
        return topicsByName.size();
    }

    public int seriesCount() {
        return seriesCount;
    }

    /** Whether a topic or series has been turned away because the hub holds all it can. */
    public boolean full() {
        return full;
    }

    @Override
    public String topic(int seriesId) {
        Series known = series.get(seriesId);
        return known == null ? "" : known.topic().name();
    }

    /** A series whose name was lost to damage keeps its samples, under its id. */
    @Override
    public String field(int seriesId) {
        Series known = series.get(seriesId);
        return known == null ? "series-" + seriesId : known.field();
    }
}
