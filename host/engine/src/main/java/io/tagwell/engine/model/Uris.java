package io.tagwell.engine.model;

/** What is read from the URI of a type, a property or an instance. */
public final class Uris {
    private Uris() {}

    /** What follows the last colon, or all of it. */
    public static String shortName(String uri) {
        return uri.substring(uri.lastIndexOf(':') + 1);
    }
}
