package io.tagwell.api;

import org.jspecify.annotations.Nullable;

/**
 * The outside is not there for now. The host shows the message as a {@code ConnectionFault} and tries again for ever,
 * at most 30 seconds apart. It treats every exception that it does not know in the same way.
 */
public class UnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    public UnavailableException(String message) {
        super(message);
    }

    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
