package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import io.tagwell.api.value.Micros;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Numbers events, and holds them until they are in the catalog. When a kind has no room, its oldest goes. */
final class UnwrittenEvents {
    static final int MAX_PER_KIND = 5000;

    private final Map<Events.Kind, Deque<Event>> byKind = new EnumMap<>(Events.Kind.class);
    private long lastId;
    private long dropped;

    /** The id comes from the time, so that it is most likely past those in the catalog before that has been opened. */
    synchronized void add(
            Instant time, Events.Kind kind, Severity severity, String subject, String message, long occurrences) {
        lastId = Math.max(lastId + 1, Micros.of(time));
        Deque<Event> queue = byKind.computeIfAbsent(kind, any -> new ArrayDeque<>());
        if (queue.size() == MAX_PER_KIND) {
            queue.remove();
            dropped++;
        }
        queue.add(new Event(lastId, time, kind, severity, subject, message, occurrences));
    }

    /** Renumbers, if the clock has gone back since the catalog's newest event. */
    synchronized void follow(long storedId) {
        List<Event> events = all();
        if (!events.isEmpty() && events.get(0).id() <= storedId) {
            byKind.clear();
            lastId = storedId;
            for (Event event : events) {
                byKind.computeIfAbsent(event.kind(), any -> new ArrayDeque<>()).add(event.withId(++lastId));
            }
        }
        lastId = Math.max(lastId, storedId);
    }

    /** Oldest first. */
    synchronized List<Event> all() {
        return byKind.values().stream()
                .flatMap(Deque::stream)
                .sorted(Comparator.comparingLong(Event::id))
                .toList();
    }

    synchronized void removeUpTo(long id) {
        for (Deque<Event> queue : byKind.values()) {
            while (!queue.isEmpty() && queue.element().id() <= id) {
                queue.remove();
            }
        }
    }

    /** How many have found no room since this was last asked. */
    synchronized long takeDropped() {
        long count = dropped;
        dropped = 0;
        return count;
    }
}
