package io.tagwell.engine.access;

/** A user's sign-in was refused. The message is fit to show them, and never tells whether the user exists. */
public final class SignInException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. */
    public enum Reason {
        WRONG,
        THROTTLED,
        BUSY
    }

    private final Reason reason;

    SignInException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
