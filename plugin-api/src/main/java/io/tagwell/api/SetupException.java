package io.tagwell.api;

import org.jspecify.annotations.Nullable;

/**
 * The set-up is wrong: a password, a missing table. The host shows the message as a {@code ConfigurationError}, holds
 * the cursor and keeps trying, since the operator may mend it on the other side.
 */
public class SetupException extends Exception {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
