package io.tagwell.mqtt;

import io.tagwell.api.UnavailableException;
import org.jspecify.annotations.Nullable;

/** The broker, or something on the way to it, ended the connection. Silence is not this. */
public final class HangUpException extends UnavailableException {
    private static final long serialVersionUID = 1;

    HangUpException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
