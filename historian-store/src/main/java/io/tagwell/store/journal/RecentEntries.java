package io.tagwell.store.journal;

import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * The latest commits, as the objects that were appended. One thread adds; readers take no lock.
 *
 * <p>Little is kept of what every follower has read. Objects that stay are copied by the garbage collector, and under load
 * that costs as much as making them.
 */
final class RecentEntries<R> {
    /** Roughly what the heap spends on an entry and on a commit, so that tiny records are bounded too. */
    private static final int ENTRY_OVERHEAD = 32;

    private static final int COMMIT_OVERHEAD = 160;

    /** One part in this many stays behind the followers, for readers that are only just behind. */
    private static final int PASSED_SHARE = 128;

    /** The entries of one commit, whose sequences follow {@code after} without a gap. */
    record Commit<R>(long after, List<JournalEntry<R>> entries, int[] keys, long weight) {
        long through() {
            return after + keys.length;
        }
    }

    private final ConcurrentNavigableMap<Long, Commit<R>> byLastSequence = new ConcurrentSkipListMap<>();
    private final Set<JournalReader<R>> followers = new CopyOnWriteArraySet<>();
    private final long maxWeight;
    private long weight;

    RecentEntries(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    void add(Segment segment, FrameBuffer frames, List<R> records) {
        List<JournalEntry<R>> entries = new ArrayList<>(frames.count());
        int[] keys = new int[frames.count()];
        frames.forEach(frame -> {
            int i = entries.size();
            keys[i] = frame.key();
            entries.add(new JournalEntry<>(segment.epoch(), frame.sequence(), frame.payloadLength(), records.get(i)));
        });
        long added = frames.size() + (long) keys.length * ENTRY_OVERHEAD + COMMIT_OVERHEAD;
        Commit<R> commit = new Commit<>(segment.through(), entries, keys, added);
        byLastSequence.put(commit.through(), commit);
        weight += added;
        long passed = followers.isEmpty() ? 0 : Long.MAX_VALUE;
        for (JournalReader<R> follower : followers) {
            passed = Math.min(passed, follower.position());
        }
        while (weight > maxWeight || (weight > maxWeight / PASSED_SHARE && byLastSequence.firstKey() <= passed)) {
            weight -= byLastSequence.pollFirstEntry().getValue().weight();
        }
    }

    void followedBy(JournalReader<R> reader) {
        followers.add(reader);
    }

    void leftBy(JournalReader<R> reader) {
        followers.remove(reader);
    }

    /** The commit that holds the record right after this sequence, if it is still here. */
    @Nullable
    Commit<R> following(long sequence) {
        Map.Entry<Long, Commit<R>> next = byLastSequence.higherEntry(sequence);
        return next != null && next.getValue().after() <= sequence ? next.getValue() : null;
    }
}
