package io.tagwell.engine.series;

import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.Fingerprint;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each series' current value, from synced records. One thread applies them, and another writes checkpoints without
 * stopping it: a checkpoint may hold values from past its sequence, and replaying those records changes nothing. That
 * a topic is deleted is saved with its values, so that the two agree after any crash.
 */
public final class CurrentValues {
    private static final String PREFIX = "values/";
    private static final String SEQUENCE_KEY = "values-through";
    private static final int VERSION = 1;
    private static final int COMMIT_BYTES = 4 << 20;

    private final SeriesDictionary dictionary;
    private final StateStore store;
    private final Queue<Topic> changed = new ConcurrentLinkedQueue<>();
    private final Set<Topic> awaitingPurge = ConcurrentHashMap.newKeySet();
    private final SpilledValues spilled;
    private final ImportedValues imported;
    private volatile long checkpointed;
    private volatile long lastApplied;

    private CurrentValues(SeriesDictionary dictionary, StateStore store) throws IOException {
        this.dictionary = dictionary;
        this.store = store;
        spilled = new SpilledValues(store, dictionary.newValueBudget());
        imported = new ImportedValues(dictionary, store);
    }

    public ImportedValues imported() {
        return imported;
    }

    /** Loads the last checkpoint. The journal's records after {@link #checkpointed()} are still to be applied. */
    public static CurrentValues open(SeriesDictionary dictionary, StateStore store) throws IOException {
        CurrentValues values = new CurrentValues(dictionary, store);
        values.checkpointed = checkpointed(store);
        values.lastApplied = values.checkpointed;
        store.forEach(PREFIX, (key, stored) -> {
            Topic topic = dictionary.topicById(Integer.parseInt(key.substring(PREFIX.length())));
            if (topic != null) {
                values.load(topic, new BinaryReader(stored).expectVersion(VERSION, "current values"));
            }
        });
        values.spilled.load(dictionary);
        return values;
    }

    private static long checkpointed(StateStore store) throws IOException {
        return store.get(SEQUENCE_KEY)
                .map(bytes -> new BinaryReader(bytes)
                        .expectVersion(VERSION, "current values")
                        .varint())
                .orElse(0L);
    }

    private void load(Topic topic, BinaryReader in) {
        topic.fingerprint = in.int64();
        if (in.flag()) {
            setDeletion(topic, new Deletion(in.varint(), in.int64(), in.flag()));
        }
        while (in.remaining() > 0) {
            Series series = dictionary.seriesById(in.smallVarint());
            CurrentValue value = CurrentValue.read(in);
            if (series != null) {
                spilled.set(series, value);
            }
        }
    }

    public void apply(long sequence, TopicRecord record) {
        Topic topic = dictionary.topicById(record.topicId());
        if (topic == null) {
            return;
        }
        if (record instanceof StoredMessage stored && Facet.FORWARDED.in(stored.facets())) {
            topic.fingerprint = Fingerprint.of(stored.message().payload());
        }
        if (record instanceof StoredMessage) {
            topic.lastMessage = sequence;
        }
        Samples samples = record.samples();
        if (topic.deletion != null && !reviveByReading(topic, sequence, samples) && isPurged(topic)) {
            return;
        }
        for (int i = 0; i < samples.size(); i++) {
            Series series = dictionary.seriesById(samples.series(i));
            if (series != null && !samples.late(i)) {
                apply(series, sequence, samples, i);
            }
        }
        markChanged(topic);
        topic.lastRecord = sequence;
        lastApplied = sequence;
    }

    private static boolean isPurged(Topic topic) {
        Deletion deletion = topic.deletion;
        return deletion != null && deletion.purged();
    }

    private boolean reviveByReading(Topic topic, long sequence, Samples samples) {
        synchronized (topic) {
            Deletion deletion = topic.deletion;
            if (deletion != null
                    && sequence > deletion.sequence()
                    && IntStream.range(0, samples.size()).anyMatch(i -> !samples.marker(i))) {
                setDeletion(topic, null);
            }
            return topic.deletion == null;
        }
    }

    private void setDeletion(Topic topic, @Nullable Deletion deletion) {
        synchronized (topic) {
            topic.deletion = deletion;
            if (deletion == null || deletion.purged()) {
                awaitingPurge.remove(topic);
            } else {
                awaitingPurge.add(topic);
            }
        }
    }

    /** The deleted topics that still have their values. The map is the caller's. */
    public Map<Topic, Deletion> deletions() {
        Map<Topic, Deletion> deletions = new HashMap<>();
        for (Topic topic : awaitingPurge) {
            Deletion deletion = topic.deletion;
            if (deletion != null) {
                deletions.put(topic, deletion);
            }
        }
        return deletions;
    }

    /** Hides a topic, durably, as of the records that have been applied. */
    public synchronized void delete(Topic topic, long atMicros) throws IOException {
        if (topic.deletion == null) {
            setDeletion(topic, new Deletion(lastApplied, atMicros, false));
            try {
                saveNow(topic);
            } catch (IOException e) {
                setDeletion(topic, null);
                throw e;
            }
        }
    }

    /** Shows a deleted topic again, durably. False if it was not deleted. */
    public synchronized boolean restore(Topic topic) throws IOException {
        if (topic.deletion == null) {
            return false;
        }
        setDeletion(topic, null);
        saveNow(topic);
        return true;
    }

    /** Forgets a deleted topic's values, unless it has come back since this deletion. */
    public synchronized void purge(Topic topic, Deletion deletion) throws IOException {
        imported.forget(topic);
        synchronized (topic) {
            if (!deletion.equals(topic.deletion)) {
                return;
            }
            topic.series().forEach(spilled::forget);
            setDeletion(topic, new Deletion(deletion.sequence(), deletion.atMicros(), true));
        }
        saveNow(topic);
    }

    /** If it fails, the next checkpoint saves the topic as it then is. */
    private void saveNow(Topic topic) throws IOException {
        try {
            store.commit(new Changes().put(PREFIX + topic.id(), encode(topic)));
        } catch (IOException e) {
            markChanged(topic);
            throw e;
        }
    }

    private void apply(Series series, long sequence, Samples samples, int i) {
        CurrentValue before = series.current;
        if (before == null || before.sequence() <= sequence) {
            long time = samples.timeMicros(i);
            long newest = !samples.marker(i) ? time : before == null ? Long.MIN_VALUE : before.newestMicros();
            boolean heldNumber = samples.value(i).isNumber() || (before != null && before.heldNumber());
            spilled.set(
                    series, new CurrentValue(time, samples.value(i), samples.quality(i), sequence, newest, heldNumber));
        }
    }

    /** Moves the values that the heap has no room for to disk. For the thread that applies records. */
    public void spill() throws IOException {
        spilled.flush();
    }

    private void markChanged(Topic topic) {
        if (!topic.changed) {
            topic.changed = true;
            changed.add(topic);
        }
    }

    public long checkpointed() {
        return checkpointed;
    }

    /** Saves the topics that changed. Every record up to {@code applied} must have been applied before the call. */
    public synchronized void checkpoint(long applied) throws IOException {
        if (applied == checkpointed) {
            return;
        }
        List<Topic> taken = new ArrayList<>();
        for (int waiting = changed.size(); waiting > 0; waiting--) {
            Topic topic = changed.remove();
            topic.changed = false;
            taken.add(topic);
        }
        try {
            save(taken, applied);
        } catch (IOException | RuntimeException | Error e) {
            taken.forEach(this::markChanged);
            throw e;
        }
        checkpointed = applied;
    }

    private void save(List<Topic> topics, long applied) throws IOException {
        Changes changes = new Changes();
        long bytes = 0;
        for (Topic topic : topics) {
            byte[] encoded = encode(topic);
            changes.put(PREFIX + topic.id(), encoded);
            bytes += encoded.length;
            if (bytes >= COMMIT_BYTES) {
                store.commit(changes);
                changes = new Changes();
                bytes = 0;
            }
        }
        // The topics leave these values out, since a start could not hold them all in memory.
        spilled.flushNow();
        store.commit(changes.put(
                SEQUENCE_KEY, new BinaryWriter().u8(VERSION).varint(applied).toBytes()));
    }

    private byte[] encode(Topic topic) {
        BinaryWriter out = new BinaryWriter().u8(VERSION).int64(topic.fingerprint);
        Deletion deletion = topic.deletion;
        out.flag(deletion != null);
        if (deletion != null) {
            out.varint(deletion.sequence()).int64(deletion.atMicros()).flag(deletion.purged());
        }
        for (Series series : topic.series()) {
            CurrentValue value = spilled.forCheckpoint(series);
            if (value != null) {
                value.write(out.varint(series.id()));
            }
        }
        return out.toBytes();
    }
}
