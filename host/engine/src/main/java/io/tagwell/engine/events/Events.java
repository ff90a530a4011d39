package io.tagwell.engine.events;

import io.tagwell.api.Severity;

/** Takes lifecycle, error and audit events, and logs them. Any thread; it never blocks and never throws. */
public interface Events {
    /** The subject of events about the hub as a whole. */
    String HUB = "hub";

    /** What sort of thing happened. */
    enum Kind {
        LIFECYCLE,
        ERROR,
        AUDIT
    }

    /**
     * Adds an event. One subject's flood of errors is folded, so this may be called on a hot path.
     *
     * @param subject a source's or destination's id, a topic, or {@link #HUB}
     */
    void add(Kind kind, Severity severity, String subject, String message);

    default void info(String subject, String message) {
        add(Kind.LIFECYCLE, Severity.INFO, subject, message);
    }

    /** A source, destination or decoder lacks its plugin. */
    default void waitsForPlugin(String subject, String message) {
        info(subject, message);
    }

    default void warn(String subject, String message) {
        add(Kind.ERROR, Severity.WARNING, subject, message);
    }

    default void error(String subject, String message) {
        add(Kind.ERROR, Severity.ERROR, subject, message);
    }
}
