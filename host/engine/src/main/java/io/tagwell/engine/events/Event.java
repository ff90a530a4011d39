package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import java.time.Instant;

/**
 * An entry of the operator's list.
 *
 * @param id higher for each later event, and below 2^53
 * @param occurrences how many similar events it stands for: 1 unless they were folded
 */
public record Event(
        long id, Instant time, Events.Kind kind, Severity severity, String subject, String message, long occurrences) {
    Event withId(long other) {
        return new Event(other, time, kind, severity, subject, message, occurrences);
    }
}
