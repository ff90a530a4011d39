package io.tagwell.engine.payload;

/** The stated limits of one message, and the refusals that name them. */
public final class Limits {
    static final int MAX_DEPTH = 64;
    static final int MAX_SAMPLES = 100_000;
    public static final int MAX_NAME_CHARS = 1024;

    /** A long path is repeated for each leaf below it, so without this a small payload could fill the heap. */
    static final int MAX_JOINED_CHARS = 16 << 20;

    private Limits() {}

    static RefusedPayloadException messageTooLarge(int bytes) {
        return new RefusedPayloadException("The payload has " + bytes + " bytes: the limit is 16 MiB a message");
    }

    static RefusedPayloadException tooDeep() {
        return new RefusedPayloadException("The payload is nested too deeply: the limit is 64 levels of JSON");
    }

    static RefusedPayloadException tooManySamples() {
        return new RefusedPayloadException("The payload has too many values: the limit is 100,000 samples a message");
    }

    static RefusedPayloadException nameTooLong() {
        return new RefusedPayloadException(
                "A key, dotted path or tag id is too long: the limit is 1,024 characters a field name");
    }

    static RefusedPayloadException namesTooLong() {
        return new RefusedPayloadException(
                "The dotted paths are too long together: the limit is 16,777,216 characters of names a message");
    }
}
