package io.tagwell.engine.plugins;

import io.tagwell.api.Status;
import io.tagwell.engine.events.Events;

/** The condition of one source, destination or decoder. Each change is an event. Thread-safe. */
public final class ConditionLog {
    private final String subject;
    private final Events events;
    private volatile Condition current = Condition.STOPPED;

    public ConditionLog(String subject, Events events) {
        this.subject = subject;
        this.events = events;
    }

    public Condition current() {
        return current;
    }

    /** An event that changes no condition. */
    void warn(String message) {
        events.warn(subject, message);
    }

    public synchronized void set(Condition next) {
        if (next.equals(current)) {
            return;
        }
        current = next;
        String message = next.inWords();
        if (next.isFault()) {
            events.error(subject, message);
        } else if (next.status() == Status.WAITING_FOR_PLUGIN) {
            events.waitsForPlugin(subject, message);
        } else if (next.status() != Status.CONNECTING) {
            events.info(subject, message);
        }
    }
}
