package io.tagwell.engine.routing;

import java.util.ArrayList;
import java.util.List;

/** A lagging feed's wish for its next matches, and those that have been found. It belongs to one thread at a time. */
final class Refill {
    final Feed feed;
    final long after;

    /** The feed's, when it asked. */
    final int generation;

    final List<Routed> found = new ArrayList<>();
    private long bytes;

    Refill(Feed feed, long after, int generation) {
        this.feed = feed;
        this.after = after;
        this.generation = generation;
    }

    void add(Routed match) {
        found.add(match);
        bytes += match.bytes();
    }

    /** From half of a read on, since the next read may be all its own. */
    boolean hasEnough() {
        return found.size() >= Matches.READ_RECORDS / 2 || bytes >= Matches.READ_BYTES / 2;
    }
}
