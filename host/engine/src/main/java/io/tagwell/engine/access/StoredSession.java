package io.tagwell.engine.access;

import java.time.Duration;
import java.time.Instant;

/**
 * A session as stored. Its secret is not: only the browser has that.
 *
 * @param userKey see {@link UserAccount#key}
 * @param generation its user's, when it began
 */
record StoredSession(
        String secretHash, String userKey, long generation, String csrfToken, Instant begun, Instant used) {
    private static final Duration IDLE_LIMIT = Duration.ofDays(7);

    boolean hasExpired(Instant now) {
        return !now.isBefore(begun.plus(Sessions.LIFE)) || !now.isBefore(used.plus(IDLE_LIMIT));
    }

    StoredSession usedAt(Instant now) {
        return new StoredSession(secretHash, userKey, generation, csrfToken, begun, now);
    }
}
