package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import org.jspecify.annotations.Nullable;

/** Whom a thread is working for, so that the audit record of a change names them however deep it is made. */
public final class Actor {
    private static final ThreadLocal<@Nullable Actor> CURRENT = new ThreadLocal<>();

    private final String name;
    private volatile boolean audited;

    private Actor(String name) {
        this.name = name;
    }

    /** This thread works for the named one, until {@link #leave}. */
    public static Actor enter(String name) {
        Actor actor = new Actor(name);
        CURRENT.set(actor);
        return actor;
    }

    public static void leave() {
        CURRENT.remove();
    }

    /** Records a change, after the name of whomever this thread works for. */
    public static void audit(Events events, String subject, String message) {
        Actor actor = CURRENT.get();
        record(events, subject, actor == null ? message : actor.name + ": " + message);
    }

    /** Records a change in a message that names its maker already. */
    public static void record(Events events, String subject, String message) {
        events.add(Events.Kind.AUDIT, Severity.INFO, subject, message);
        Actor actor = CURRENT.get();
        if (actor != null) {
            actor.audited = true;
        }
    }

    /** Whether a change has been recorded since {@link #enter}. */
    public boolean hasAudited() {
        return audited;
    }
}
