package io.tagwell.launcher.service;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The plugin bundles. The launcher registers it as a service. Thread-safe; each change is done when it returns. */
public interface Deployment {
    /** Whether a bundle runs. */
    enum State {
        ACTIVE,
        STOPPED,
        FAILED
    }

    /**
     * A plugin bundle, or a jar that was turned away.
     *
     * @param symbolicName null if the jar is too broken to have one
     * @param bundleId the framework's id, or -1 if it is not installed
     */
    record PluginBundle(
            @Nullable String symbolicName,
            @Nullable String version,
            State state,
            String file,
            long bundleId,
            @Nullable String error) {}

    /** The request changed nothing. The message says why. */
    final class RefusedException extends Exception {
        private static final long serialVersionUID = 1;

        public RefusedException(String message) {
            super(message);
        }
    }

    /** Hears of each change, and of each jar that is turned away. */
    interface Listener {
        void changed(String message, boolean failure);
    }

    /** Whether the shipped plugins, and those that were in {@code deploy/} at the start, have been loaded. */
    boolean ready();

    /** Runs the action once it is {@link #ready}. */
    void whenReady(Runnable action);

    /** Makes a bundle that is being started count as failed: for the engine, when it cannot use a service of it. */
    void veto(long bundleId, String reason);

    List<PluginBundle> bundles();

    /** Deploys a jar and keeps it in {@code deploy/}, in place of any bundle with its symbolic name. */
    PluginBundle upload(InputStream jar) throws RefusedException, IOException;

    /** Nothing if there is no such bundle. */
    Optional<PluginBundle> start(String symbolicName) throws RefusedException, IOException;

    /** Stops it until it is started or replaced, across restarts too. Nothing if there is no such bundle. */
    Optional<PluginBundle> stop(String symbolicName) throws RefusedException, IOException;

    /** Deletes its jar from {@code deploy/}, which brings back a shipped one. False if there is no such bundle. */
    boolean delete(String symbolicName) throws RefusedException, IOException;

    /** The listener first hears what has happened so far. Closing the result removes it. */
    AutoCloseable listen(Listener listener);
}
