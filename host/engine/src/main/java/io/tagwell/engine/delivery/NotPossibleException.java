package io.tagwell.engine.delivery;

/** An operator's request that a subscription cannot follow. The message says why. */
public final class NotPossibleException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean forNow;

    NotPossibleException(boolean forNow, String message) {
        super(message);
        this.forNow = forNow;
    }

    /** Whether it is the state of things that forbids it, and not the kind of subscription. */
    public boolean forNow() {
        return forNow;
    }
}
