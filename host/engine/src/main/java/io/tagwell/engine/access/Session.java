package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** A user's stay in one browser, with the user as they were when it was looked up. */
public final class Session {
    private final String secretHash;
    private final String csrfToken;
    private final User user;

    Session(StoredSession stored, User user) {
        this.secretHash = stored.secretHash();
        this.csrfToken = stored.csrfToken();
        this.user = user;
    }

    public User user() {
        return user;
    }

    /** What the console sends with each change, to show that no other site made the browser ask for it. */
    public String csrfToken() {
        return csrfToken;
    }

    public boolean hasCsrfToken(String candidate) {
        return MessageDigest.isEqual(csrfToken.getBytes(UTF_8), candidate.getBytes(UTF_8));
    }

    String secretHash() {
        return secretHash;
    }
}
