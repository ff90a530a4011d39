package io.tagwell.plugin.http.internal;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a destination remembers when the host closes it after a failure and opens it again. Thread-safe. */
final class Memory {
    private record RowId(Lane lane, Position position) {}

    private final Set<RowId> landed = ConcurrentHashMap.newKeySet();
    private volatile long quietUntilNanos = System.nanoTime();

    /** So that one path's 404 does not have the other paths' rows sent again with each try. */
    void landed(Lane lane, Position position) {
        landed.add(new RowId(lane, position));
    }

    boolean hasLanded(Lane lane, Position position) {
        return landed.contains(new RowId(lane, position));
    }

    /** The host has its answer for everything of this lane up to here. */
    void answered(Lane lane, Position through) {
        landed.removeIf(row -> row.lane().equals(lane) && row.position().compareTo(through) <= 0);
    }

    void keepQuietFor(Duration wait) {
        quietUntilNanos = System.nanoTime() + wait.toNanos();
    }

    Duration quietLeft() {
        return Duration.ofNanos(Math.max(0, quietUntilNanos - System.nanoTime()));
    }
}
