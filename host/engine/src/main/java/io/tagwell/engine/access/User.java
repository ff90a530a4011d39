package io.tagwell.engine.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person who signs in to the console.
 *
 * @param workspace the one that they are confined to, if any
 */
public record User(
        String name,
        Role role,
        @Nullable String workspace,
        boolean enabled,
        @Nullable Instant lastSignIn) {

    User enabled(boolean now) {
        return new User(name, role, workspace, now, lastSignIn);
    }

    User signedIn(Instant time) {
        return new User(name, role, workspace, enabled, time);
    }

    boolean administers() {
        return enabled && role == Role.ADMINISTRATOR;
    }
}
