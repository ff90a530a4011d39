package io.tagwell.engine.plugins;

import io.tagwell.api.Status;
import org.jspecify.annotations.Nullable;

/** A status, and for a fault its cause. */
public record Condition(Status status, @Nullable String error) {
    public static final Condition RUNNING = new Condition(Status.RUNNING, null);
    public static final Condition CONNECTING = new Condition(Status.CONNECTING, null);
    public static final Condition STOPPED = new Condition(Status.STOPPED, null);

    /** Why a record does not run. */
    public static Condition idle(boolean enabled, String type, @Nullable String configurationError) {
        if (!enabled) {
            return new Condition(Status.STOPPED, configurationError);
        }
        return configurationError != null
                ? new Condition(Status.CONFIGURATION_ERROR, configurationError)
                : new Condition(Status.WAITING_FOR_PLUGIN, "No plugin offers the type " + type);
    }

    public String inWords() {
        return status.label() + (error == null ? "" : ": " + error);
    }

    public boolean isFault() {
        return status == Status.CONNECTION_FAULT || status == Status.CONFIGURATION_ERROR;
    }
}
