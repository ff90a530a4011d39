package io.tagwell.engine.events;

import org.jspecify.annotations.Nullable;

/**
 * Which events to list. A null part allows any.
 *
 * @param beforeId for the next page, the id of the last event of this one
 */
public record EventQuery(
        @Nullable String subject,
        Events.@Nullable Kind kind,
        @Nullable Long beforeId,
        int limit) {
    public static final int MAX_LIMIT = 10_000;

    public EventQuery {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("The limit must be from 1 to 10,000");
        }
    }

    public static EventQuery newest(int limit) {
        return new EventQuery(null, null, null, limit);
    }

    boolean matches(Event event) {
        return (subject == null || subject.equals(event.subject()))
                && (kind == null || kind == event.kind())
                && (beforeId == null || event.id() < beforeId);
    }
}
