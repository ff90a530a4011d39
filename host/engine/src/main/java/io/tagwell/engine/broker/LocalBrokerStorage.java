package io.tagwell.engine.broker;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Follower;
import io.tagwell.engine.routing.Need;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.routing.Traffic;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The broker's storage on this machine's journal and state store. It pins the journal from the engine's start on. */
public final class LocalBrokerStorage implements BrokerStorage {
    private static final String POSITION = "broker/position";
    private static final String PREFIX = "broker/state/";
    private static final int VERSION = 1;
    private static final int READ_RECORDS = 4096;
    private static final int REPLAY_BYTES = 1 << 20;

    private static final String HOLDER = "MQTT sessions";

    /** @param lagging the topics that are wanted between the two. It is not saved: until the broker has said, all are. */
    private record Checkpoint(long through, long pin, Predicate<String> lagging) {}

    private final Journal<JournalRecord> journal;
    private final StateStore state;
    private final SeriesDictionary dictionary;
    private final Ingest ingest;
    private final Traffic traffic;
    private final Events events;
    private volatile Checkpoint last;
    private volatile long cutThrough;

    public LocalBrokerStorage(
            Journal<JournalRecord> journal,
            StateStore state,
            SeriesDictionary dictionary,
            Ingest ingest,
            Traffic traffic,
            Events events)
            throws IOException {
        this.journal = journal;
        this.state = state;
        this.dictionary = dictionary;
        this.ingest = ingest;
        this.traffic = traffic;
        this.events = events;
        last = load(state);
    }

    /** For the journal's opening, which must know the furthest sequence that anyone has seen. */
    public static long checkpointed(StateStore state) throws IOException {
        return load(state).through();
    }

    private static Checkpoint load(StateStore state) throws IOException {
        return state.get(POSITION)
                .map(bytes -> new BinaryReader(bytes).expectVersion(VERSION, "broker checkpoint"))
                .map(in -> new Checkpoint(in.varint(), in.varint(), topic -> true))
                .orElse(new Checkpoint(0, Feed.ENDLESS, topic -> true));
    }

    @Override
    public long checkpointed() {
        return last.through();
    }

    /** Everything after the checkpoint, for the next start to apply; and before it, what lagging sessions want. */
    public List<Router.Pin> pins() {
        Checkpoint now = last;
        if (now.pin() == Feed.ENDLESS) {
            return List.of();
        }
        IntPredicate wanted = wanted(now.lagging());
        return List.of(
                new Router.Pin(
                        HOLDER,
                        now.pin(),
                        now.through(),
                        key -> wanted.test(key) || isUnnamed(key) ? Need.WHOLE : Need.NOTHING),
                new Router.Pin(
                        HOLDER,
                        now.through(),
                        Feed.ENDLESS,
                        key -> Facet.PUBLISHED.in(key) ? Need.WHOLE : Need.NOTHING));
    }

    /** Asks sessions to let go of all but the newest bytes of the journal. */
    public void askToCut(long bytesLeft) {
        long low = 0;
        long high = journal.tail();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (journal.bytesAfter(middle) > bytesLeft) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        cutThrough = low;
    }

    @Override
    public long cutThrough() {
        return cutThrough;
    }

    @Override
    public Inlet inlet(Origin origin) {
        return ingest.inlet(origin);
    }

    @Override
    public void counted(BrokerCounter counter, long more) {
        // Every other refusal is a record, which the router counts.
        if (counter == BrokerCounter.STORE_UNAVAILABLE) {
            traffic.count(Traffic.Kind.REFUSED, more);
        } else if (counter == BrokerCounter.CUT || counter == BrokerCounter.OFFLINE_CAP) {
            traffic.count(Traffic.Kind.MISSED, more);
        }
    }

    @Override
    public long tail() {
        return journal.tail();
    }

    private static boolean concernsBroker(int key) {
        return Facet.PUBLISHED.in(key) || key == StateChange.Owner.BROKER.key();
    }

    @Override
    public Follower follow(long after, Follower.Step step) {
        Follower follower = new Follower("broker", journal, after, LocalBrokerStorage::concernsBroker, step, events);
        follower.start();
        return follower;
    }

    @Override
    public void replay(long after, long through, Consumer<JournalEntry<JournalRecord>> each) throws IOException {
        try (JournalReader<JournalRecord> reader = journal.reader(after, LocalBrokerStorage::concernsBroker)) {
            while (reader.position() < through) {
                reader.read(through, READ_RECORDS, REPLAY_BYTES).forEach(each);
            }
        }
    }

    @Override
    public Slice read(long after, long through, Predicate<String> topics, int maxBytes) throws IOException {
        IntPredicate wanted = wanted(topics);
        try (JournalReader<JournalRecord> reader = journal.reader(after, key -> wanted.test(key) || isUnnamed(key))) {
            List<JournalEntry<JournalRecord>> found = List.of();
            while (found.isEmpty() && reader.position() < through) {
                found = on(topics, reader.read(through, READ_RECORDS, maxBytes));
            }
            return new Slice(found, reader.position());
        }
    }

    @Override
    public long count(long after, long through, Predicate<String> topics) throws IOException {
        if (after >= through) {
            return 0;
        }
        long count = journal.count(after, through, wanted(topics));
        if (dictionary.full()) {
            try (JournalReader<JournalRecord> reader = journal.reader(after, this::isUnnamed)) {
                while (reader.position() < through) {
                    count += on(topics, reader.read(through, READ_RECORDS, REPLAY_BYTES))
                            .size();
                }
            }
        }
        return count;
    }

    private static List<JournalEntry<JournalRecord>> on(
            Predicate<String> topics, List<JournalEntry<JournalRecord>> entries) {
        return entries.stream()
                .filter(entry -> entry.record() instanceof StoredMessage message && topics.test(message.topic()))
                .toList();
    }

    private IntPredicate wanted(Predicate<String> topics) {
        return key -> {
            Topic topic = Facet.PUBLISHED.in(key) ? dictionary.topicById(Facet.topicIdOf(key)) : null;
            return topic != null && topics.test(topic.name());
        };
    }

    /** Only the record itself can tell the topic that the dictionary had no room for. */
    private boolean isUnnamed(int key) {
        return Facet.PUBLISHED.in(key) && dictionary.topicById(Facet.topicIdOf(key)) == null;
    }

    @Override
    public List<String> keys(String prefix) {
        return state.keys(PREFIX + prefix).stream()
                .map(key -> key.substring(PREFIX.length()))
                .toList();
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return state.get(PREFIX + key);
    }

    @Override
    public long bytes(String prefix) {
        return state.bytes(PREFIX + prefix);
    }

    @Override
    public void save(Map<String, byte @Nullable []> values) throws IOException {
        state.commit(changes(values));
    }

    @Override
    public void checkpoint(Map<String, byte @Nullable []> values, long through, long pin, Predicate<String> lagging)
            throws IOException {
        byte[] position =
                new BinaryWriter().u8(VERSION).varint(through).varint(pin).toBytes();
        state.commit(changes(values).put(POSITION, position));
        last = new Checkpoint(through, pin, lagging);
    }

    private static Changes changes(Map<String, byte @Nullable []> values) {
        Changes changes = new Changes();
        values.forEach((key, value) -> {
            if (value == null) {
                changes.delete(PREFIX + key);
            } else {
                changes.put(PREFIX + key, value);
            }
        });
        return changes;
    }
}
