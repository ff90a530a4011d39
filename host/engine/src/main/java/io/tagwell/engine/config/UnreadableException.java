package io.tagwell.engine.config;

/** A file that cannot be used at all. The message never quotes it: any part of it may be a secret. */
public final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1;

    private final String place;

    UnreadableException(String place, String cause) {
        super(cause, null, false, false);
        this.place = place;
    }

    public Finding in(String file) {
        return new Finding(file, place, String.valueOf(getMessage()), true);
    }
}
