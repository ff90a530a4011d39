package io.tagwell.api;

import org.jspecify.annotations.Nullable;

/** A command has left, and nothing says whether it arrived. It must not be sent again unasked. */
public final class UnconfirmedException extends UnavailableException {
    private static final long serialVersionUID = 1;

    public UnconfirmedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
