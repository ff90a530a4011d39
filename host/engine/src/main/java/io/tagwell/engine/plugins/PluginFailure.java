package io.tagwell.engine.plugins;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What went wrong in a plugin, as text only, so that remembering it does not keep the plugin's classes loaded. */
public final class PluginFailure extends Exception {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(PluginFailure.class);

    private final Status status;

    public PluginFailure(Status status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static PluginFailure of(Throwable thrown) {
        Throwable cause = thrown;
        while ((cause instanceof ExecutionException || cause instanceof CompletionException)
                && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof PluginFailure known) {
            return known;
        }
        if (cause instanceof SetupException) {
            return new PluginFailure(Status.CONFIGURATION_ERROR, String.valueOf(cause.getMessage()));
        }
        if (cause instanceof UnavailableException) {
            return new PluginFailure(Status.CONNECTION_FAULT, String.valueOf(cause.getMessage()));
        }
        LOG.debug("A plugin failed without saying how", cause);
        return new PluginFailure(Status.CONNECTION_FAULT, cause.toString());
    }

    public static PluginFailure timeout(Duration waited) {
        String time = waited.toMillis() % 1000 == 0 ? waited.toSeconds() + " s" : waited.toMillis() + " ms";
        return new PluginFailure(Status.CONNECTION_FAULT, "The plugin did not answer within " + time);
    }

    /** {@code ConfigurationError} or {@code ConnectionFault}. */
    public Status status() {
        return status;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
