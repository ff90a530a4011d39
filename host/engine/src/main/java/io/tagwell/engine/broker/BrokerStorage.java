package io.tagwell.engine.broker;

import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.routing.Follower;
import io.tagwell.store.journal.JournalEntry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that the broker keeps: the journal, and a checkpoint of its state. Thread-safe. What throws waits for the disk. */
public interface BrokerStorage {
    /** Messages in order, and the sequence up to which there is no other. */
    record Slice(List<JournalEntry<JournalRecord>> messages, long through) {}

    Inlet inlet(Origin origin);

    /** Hears of all that the broker counts, to keep what belongs in the history of traffic. */
    void counted(BrokerCounter counter, long more);

    /** Everything up to this sequence is synced. */
    long tail();

    /** Starts a thread that hands on every message and every change of the broker's after this sequence. */
    Follower follow(long after, Follower.Step step);

    /** The same records in {@code (after, through]}, on the caller's thread. */
    void replay(long after, long through, Consumer<JournalEntry<JournalRecord>> each) throws IOException;

    /** The first messages in {@code (after, through]} on the wanted topics: one at least, if there is one. */
    Slice read(long after, long through, Predicate<String> topics, int maxBytes) throws IOException;

    long count(long after, long through, Predicate<String> topics) throws IOException;

    /** The sequence that the saved state has reached: 0 before the first checkpoint. */
    long checkpointed();

    /** The saved keys that start with the prefix. */
    List<String> keys(String prefix);

    Optional<byte[]> get(String key) throws IOException;

    /** The size of the saved values whose keys start with the prefix, without reading them. */
    long bytes(String prefix);

    /** Saves values, all or none. A null value deletes its key. */
    void save(Map<String, byte @Nullable []> values) throws IOException;

    /**
     * Saves values together with the place in the journal that they stand for.
     *
     * @param pin the journal must keep what follows it, also while no broker runs; at most {@code through}
     * @param lagging the topics that it must keep up to {@code through}. Any thread may ask it.
     */
    void checkpoint(Map<String, byte @Nullable []> values, long through, long pin, Predicate<String> lagging)
            throws IOException;

    /** For want of disk space, sessions must give up what they have not got up to this sequence. 0 if none must. */
    long cutThrough();
}
