package io.tagwell.engine.routing;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the records in all feeds' queues together. A queue only spares a read of the journal, so past the bound the
 * feeds whose readers have been away longest lose theirs, and no reader ever waits for another. Thread-safe.
 */
final class QueueBudget {
    private static final int PARTS_OF_HEAP = 16;

    private record Queued(Feed feed, long wantedNanos) {}

    private final long limit;
    private final Collection<Feed> feeds;
    private final AtomicLong used = new AtomicLong();

    QueueBudget(long heapBytes, Collection<Feed> feeds) {
        limit = heapBytes / PARTS_OF_HEAP;
        this.feeds = feeds;
    }

    void add(long bytes) {
        used.addAndGet(bytes);
    }

    long used() {
        return used.get();
    }

    /** Whether a feed may read records before they are asked for. */
    boolean allowsReadingAhead() {
        return roomToReadAhead() >= 0;
    }

    long roomToReadAhead() {
        return limit / 2 - used.get();
    }

    /** Not under a feed's lock. The last queue stays, or a record larger than the bound could never be read. */
    void enforce() {
        if (used.get() <= limit) {
            return;
        }
        long now = System.nanoTime();
        List<Queued> longestAwayFirst = feeds.stream()
                .filter(Feed::isCounted)
                .map(feed -> new Queued(feed, feed.wantedNanos() - now))
                .sorted(Comparator.comparingLong(Queued::wantedNanos))
                .toList();
        for (int i = 0; i < longestAwayFirst.size() - 1 && used.get() > limit; i++) {
            longestAwayFirst.get(i).feed().dropQueue();
        }
    }
}
