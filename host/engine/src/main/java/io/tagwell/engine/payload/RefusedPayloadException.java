package io.tagwell.engine.payload;

/** The payload is past a limit, or is not its declared format. The message names which. */
public final class RefusedPayloadException extends Exception {
    private static final long serialVersionUID = 1;

    public RefusedPayloadException(String reason) {
        super(reason, null, false, false);
    }
}
