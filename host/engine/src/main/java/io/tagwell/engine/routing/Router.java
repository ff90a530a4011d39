package io.tagwell.engine.routing;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Refusal;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.series.IdTable;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the journal's tail once for everyone: keeps the current values, and hands each record to the feeds that match. */
public final class Router implements AutoCloseable {
    private static final int CATCH_UP_THREADS = 2;

    /**
     * The journal must keep what is in {@code (after, through]} for this holder.
     *
     * @param needs what the holder needs of a record with this key. Thinning drops what nobody needs.
     */
    public record Pin(String holder, long after, long through, IntFunction<Need> needs) {
        /** Keeps all of every record that follows. */
        public Pin(String holder, long after) {
            this(holder, after, Feed.ENDLESS, key -> Need.WHOLE);
        }
    }

    /** Work that needs the current values to stand still. */
    public interface AtPosition<T> {
        T run(long position) throws IOException;
    }

    /** Hears of each change of state, before any later record is routed. */
    public interface StateListener {
        void routed(long sequence, StateChange change);
    }

    private final Journal<JournalRecord> journal;
    private final SeriesDictionary dictionary;
    private final CurrentValues values;
    private final RejectFeed rejects;
    private final Traffic traffic;
    private final StateListener states;
    private final Events events;
    private final Follower follower;
    private final QueueBudget queues;
    private final CatchUp catchUp;
    private final ExecutorService catchUpPool =
            Executors.newFixedThreadPool(CATCH_UP_THREADS, Threads.named("journal-catch-up"));
    private final Set<Feed> feeds = ConcurrentHashMap.newKeySet();
    private final List<Tap> taps = new CopyOnWriteArrayList<>();
    private final List<Supplier<List<Pin>>> otherHolders = new CopyOnWriteArrayList<>();

    /** Fair, so that a busy router still lets feeds open. Guards the three fields below it. */
    private final ReentrantLock routing = new ReentrantLock(true);

    private final FilterIndex<Feed> index = new FilterIndex<>();
    private final Set<Feed> touched = new HashSet<>();
    private final Map<List<Feed>, List<Feed>> sharedLists = new HashMap<>();
    private IdTable<List<Feed>> feedsByTopic = new IdTable<>();
    private volatile long position;

    public Router(
            Journal<JournalRecord> journal,
            SeriesDictionary dictionary,
            CurrentValues values,
            RejectFeed rejects,
            Traffic traffic,
            StateListener states,
            Events events,
            long heapBytes) {
        queues = new QueueBudget(heapBytes, feeds);
        catchUp = new CatchUp(journal, dictionary, this::position, queues, catchUpPool);
        this.journal = journal;
        this.dictionary = dictionary;
        this.values = values;
        this.rejects = rejects;
        this.traffic = traffic;
        this.states = states;
        this.events = events;
        position = values.checkpointed();
        follower = new Follower("router", journal, position, key -> true, this::route, events);
    }

    /** Returns once the current values are as they were when the hub last stopped. */
    public void start() throws IOException {
        follower.start();
        follower.awaitTail();
    }

    private void route(List<JournalEntry<JournalRecord>> entries, long through) {
        routing.lock();
        try {
            for (JournalEntry<JournalRecord> entry : entries) {
                if (entry.sequence() <= position) {
                    continue;
                }
                if (entry.record() instanceof TopicRecord record) {
                    values.apply(entry.sequence(), record);
                    offer(entry, record);
                    if (record instanceof StoredMessage stored) {
                        show(entry.sequence(), stored);
                    }
                } else if (entry.record() instanceof Refusal refusal) {
                    rejects.add(entry.sequence(), refusal);
                    traffic.routed(entry.sequence(), Traffic.Kind.REFUSED, refusal.arrivalMicros());
                } else if (entry.record() instanceof StateChange change) {
                    // If this fails the same entries come again, and those before it must not be routed twice.
                    position = entry.sequence() - 1;
                    states.routed(entry.sequence(), change);
                }
            }
            position = through;
            queues.enforce();
            touched.forEach(Feed::wake);
            touched.clear();
        } finally {
            routing.unlock();
        }
        try {
            values.spill();
        } catch (IOException e) {
            // A full disk must not hold up reads and deliveries, and it lets no more values in.
            events.error(Events.HUB, "Large current values stay in memory for now: " + e.getMessage());
        }
    }

    private void forgetMatches() {
        feedsByTopic = new IdTable<>();
        sharedLists.clear();
    }

    private void offer(JournalEntry<JournalRecord> entry, TopicRecord record) {
        List<Feed> matching = feedsByTopic.get(record.topicId());
        if (matching == null) {
            List<Feed> found = index.match(record.topic()).stream()
                    .filter(feed -> feed.interest().test().wants(record.topic(), entry.sequence()))
                    .toList();
            // A million topics have only a few different lists between them.
            matching = sharedLists.computeIfAbsent(found, Function.identity());
            if (record.topicId() != 0) {
                feedsByTopic.put(record.topicId(), matching);
            }
        }
        if (!matching.isEmpty()) {
            Routed routed = new Routed(entry.epoch(), entry.sequence(), entry.bytes(), record);
            int facets = record.facets();
            for (Feed feed : matching) {
                if (feed.interest().facet().in(facets)) {
                    feed.offer(routed);
                    touched.add(feed);
                }
            }
        }
    }

    private void show(long sequence, StoredMessage stored) {
        if (stored.origin().bringsData()) {
            traffic.routed(sequence, Traffic.Kind.RECEIVED, stored.arrivalMicros());
        }
        if (!taps.isEmpty()) {
            taps.forEach(tap -> tap.offer(stored));
        }
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Shows the messages that are routed from now on. See {@link Tap#allow}. */
    public Tap tap(TopicFilter filter, Predicate<String> allowed) {
        Tap tap = new Tap(this, filter, allowed);
        taps.add(tap);
        return tap;
    }

    void remove(Tap tap) {
        taps.remove(tap);
    }

    /** Nothing once the journal has let it go. */
    public Optional<StoredMessage> latestMessage(Topic topic) throws IOException {
        return LatestMessages.find(journal, topic);
    }

    /** Every record up to this sequence has been routed. */
    public long position() {
        return position;
    }

    /** Returns once everything that was acknowledged before the call has been routed. */
    public void awaitTail() throws IOException {
        follower.awaitTail();
    }

    /** See {@link Follower#defect}. */
    public Optional<String> defect() {
        return follower.defect();
    }

    /** Holds the router, but not ingest, while the work runs. */
    public <T> T paused(AtPosition<T> work) throws IOException {
        routing.lock();
        try {
            return work.run(position);
        } finally {
            routing.unlock();
        }
    }

    /**
     * Opens a feed of the matches in {@code (after, until]}. The caller sees to it that they are not trimmed meanwhile.
     *
     * @param holder who reads it, for telling the operator what holds the disk
     * @param until a sequence that has been routed, or {@link Feed#ENDLESS}
     */
    public Feed open(String holder, Interest interest, long after, long until) throws IOException {
        Feed feed;
        long routed;
        routing.lock();
        try {
            routed = position;
            feed = new Feed(this, new Matches(journal, dictionary, interest), interest, holder, after, routed, until);
            feeds.add(feed);
            if (until == Feed.ENDLESS) {
                index.add(interest.filter(), feed);
                forgetMatches();
            }
        } finally {
            routing.unlock();
        }
        try {
            feed.countBacklog(after, routed);
        } catch (IOException | RuntimeException | Error e) {
            feed.close();
            throw e;
        }
        return feed;
    }

    void remove(Feed feed) {
        routing.lock();
        try {
            feeds.remove(feed);
            index.remove(feed.interest().filter(), feed);
            forgetMatches();
        } finally {
            routing.unlock();
        }
    }

    /** A feed's {@link TopicTest} has other answers for the records that are yet to be routed. */
    public void rematch() {
        routing.lock();
        try {
            forgetMatches();
        } finally {
            routing.unlock();
        }
    }

    QueueBudget queues() {
        return queues;
    }

    /** The encoded size of the records that wait in memory for their readers, to within 64 KiB for each. */
    public long queuedBytes() {
        return queues.used();
    }

    CatchUp catchUp() {
        return catchUp;
    }

    /** The feed that holds the oldest records, if any holds some. */
    public Optional<Pin> oldestPin() {
        return pins().stream().min(Comparator.comparingLong(Pin::after));
    }

    /** Adds a holder that reads the journal without a feed. */
    public void hold(Supplier<List<Pin>> holder) {
        otherHolders.add(holder);
    }

    /** Every holder of the journal. Both trimming and thinning go by this list, and by nothing else. */
    public List<Pin> pins() {
        // Under the lock, so that a feed which takes over from another is never missed between the two.
        routing.lock();
        try {
            return Stream.concat(
                            feeds.stream().map(Feed::claim),
                            otherHolders.stream().flatMap(holder -> holder.get().stream()))
                    .filter(pin -> pin.after() != Feed.ENDLESS)
                    .toList();
        } finally {
            routing.unlock();
        }
    }

    @Override
    public void close() {
        follower.close();
        catchUpPool.shutdown();
    }
}
