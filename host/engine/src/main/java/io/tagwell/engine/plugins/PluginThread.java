package io.tagwell.engine.plugins;

import io.tagwell.api.UnavailableException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The thread on which the host calls one plugin instance. A call that hangs costs this thread and nothing more. */
public final class PluginThread implements AutoCloseable {
    /** How long a plugin has for opening, checking, or answering a question. */
    public static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);

    private final ExecutorService executor;

    /** @param plugin any object of the plugin's, for its class loader */
    public PluginThread(String name, Object plugin) {
        this(name, plugin, null);
    }

    /** @param group which the threads that the plugin starts will inherit */
    PluginThread(String name, Object plugin, @Nullable ThreadGroup group) {
        ClassLoader loader = plugin.getClass().getClassLoader();
        executor = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(group, () -> runAndLetGo(task), name);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        });
    }

    /** Felix keeps a thread that lost a race to load a class, even once it has ended, and with it the plugin's classes. */
    private static void runAndLetGo(Runnable task) {
        try {
            task.run();
        } finally {
            Thread.currentThread().setContextClassLoader(null);
        }
    }

    /** Makes one call on a thread of its own. */
    public static <T> T callOnce(String name, Object plugin, Duration timeout, Callable<T> call) throws PluginFailure {
        try (PluginThread thread = new PluginThread(name, plugin)) {
            return thread.call(timeout, call);
        }
    }

    /** Queues a call. Whatever it throws, errors too, fails the result. */
    public <T> CompletableFuture<T> submit(Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            executor.execute(() -> {
                try {
                    result.complete(call.call());
                } catch (Throwable thrown) {
                    result.completeExceptionally(thrown);
                }
            });
        } catch (RejectedExecutionException closed) {
            result.completeExceptionally(new UnavailableException("The plugin instance is closed"));
        }
        return result;
    }

    /** Makes a call and waits for it. */
    public <T> T call(Duration timeout, Callable<T> call) throws PluginFailure {
        try {
            return submit(call).get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw PluginFailure.of(e);
        } catch (TimeoutException e) {
            throw PluginFailure.timeout(timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw PluginFailure.of(new UnavailableException("The hub stopped waiting for the plugin"));
        }
    }

    /** Interrupts the call in progress, and drops those that wait. */
    @Override
    public void close() {
        executor.shutdownNow();
    }
}
