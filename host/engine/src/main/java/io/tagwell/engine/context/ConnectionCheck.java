package io.tagwell.engine.context;

import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The result of trying a connection for the operator.
 *
 * @param error why it failed, or null if it works
 */
public record ConnectionCheck(@Nullable String error, long millis) {
    /** A plugin's check. */
    public interface Attempt {
        void run() throws Exception;
    }

    /** Runs the attempt on a thread of its own, under the usual deadline. */
    public static ConnectionCheck of(Object plugin, Secrets secrets, Attempt attempt) {
        long start = System.nanoTime();
        String error = null;
        try {
            PluginThread.callOnce("connection-check", plugin, PluginThread.CALL_TIMEOUT, () -> {
                attempt.run();
                return true;
            });
        } catch (PluginFailure failure) {
            error = secrets.hideIn(failure.reason());
        }
        return new ConnectionCheck(error, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
}
