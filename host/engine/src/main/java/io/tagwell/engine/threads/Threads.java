package io.tagwell.engine.threads;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;

/** Makes and ends the engine's threads. */
public final class Threads {
    private Threads() {}

    /** Daemons with the engine's class loader: one started from a plugin's thread must not keep the plugin's. */
    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(Threads.class.getClassLoader());
            return thread;
        };
    }

    /** Waits for the thread to end, but no longer than the limit. */
    public static void join(Thread thread, Duration limit) {
        try {
            thread.join(Math.max(1, limit.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
