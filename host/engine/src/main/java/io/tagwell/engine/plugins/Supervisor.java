package io.tagwell.engine.plugins;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.Status;
import io.tagwell.engine.threads.Backoff;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.threads.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one plugin instance going: runs a session, and after a failure backs off and runs another. It has a thread of
 * its own, apart from the one that calls the plugin, so it notices a call that hangs. That thread is never interrupted.
 */
public abstract class Supervisor {
    /** How long pending work may take when an instance is stopped. */
    protected static final Duration DRAIN_TIME = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration CLOSE_TIME = Duration.ofSeconds(5);
    private static final Duration STOP_TIME = Duration.ofSeconds(20);

    private final String name;
    private final Object plugin;
    private final ConditionLog condition;
    private final Secrets secrets;
    private final Thread thread;
    private final LeftThreads left;
    private final Backoff backoff = new Backoff();
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;

    protected Supervisor(String name, Object plugin, ConditionLog condition, Secrets secrets) {
        this.name = name;
        this.plugin = plugin;
        this.condition = condition;
        this.secrets = secrets;
        left = new LeftThreads(name, plugin);
        thread = Threads.named(name + "-host").newThread(this::supervise);
    }

    /** Opens an instance, works with it until {@link #isStopping} or a failure, and closes it. */
    protected abstract void session(PluginThread calls) throws PluginFailure, IOException;

    public final void start() {
        condition.set(Condition.CONNECTING);
        thread.start();
    }

    private void supervise() {
        while (!stopping) {
            Deadline proven = Deadline.in(PluginThread.CALL_TIMEOUT.plus(Backoff.LONGEST));
            Optional<PluginFailure> failure = left.tooMany() ? Optional.of(tooManyThreads()) : attempt();
            Optional<String> leak = left.describe().map(secrets::hideIn);
            if (stopping) {
                leak.ifPresent(condition::warn);
            }
            failure.ifPresent(cause -> report(
                    cause.status(),
                    cause.reason() + leak.map(text -> ". " + text).orElse("")));
            if (proven.passed()) {
                backoff.reset();
            }
            Deadline retry = Deadline.in(backoff.next());
            while (!stopping && !retry.passed()) {
                sleep(retry.left());
            }
        }
    }

    private Optional<PluginFailure> attempt() {
        try (PluginThread calls = new PluginThread(name, plugin, left.group())) {
            session(calls);
            return Optional.empty();
        } catch (PluginFailure failure) {
            return Optional.of(failure);
        } catch (IOException e) {
            return Optional.of(
                    new PluginFailure(Status.CONNECTION_FAULT, "The hub's own storage failed: " + e.getMessage()));
        } catch (RuntimeException | Error e) {
            LOG.error("{} failed in the hub itself", name, e);
            return Optional.of(new PluginFailure(Status.CONNECTION_FAULT, "The hub failed: " + e));
        }
    }

    private static PluginFailure tooManyThreads() {
        return new PluginFailure(
                Status.CONNECTION_FAULT,
                "It is not opened again until the plugin's threads end, or the plugin is replaced");
    }

    /** The instance has done real work, so the next failure starts with a short wait. */
    protected final void succeeded() {
        backoff.reset();
    }

    /** Shows a condition in a plugin's own words. */
    public final void report(Status status, @Nullable String detail) {
        if (!stopping) {
            condition.set(new Condition(status, detail == null ? null : secrets.hideIn(detail)));
        }
    }

    protected final Condition condition() {
        return condition.current();
    }

    /** Opens an instance. If that ends after we gave up waiting, the instance is closed there and then. */
    protected final <T extends AutoCloseable> T open(PluginThread calls, Callable<T> opening) throws PluginFailure {
        CompletableFuture<T> opened = calls.submit(() -> requireNonNull(opening.call(), "The plugin opened nothing"));
        try {
            return await(opened);
        } catch (PluginFailure failure) {
            var unused = opened.thenAcceptAsync(
                    this::closeAside,
                    task -> Threads.named(name + "-close").newThread(task).start());
            throw failure;
        }
    }

    /** Waits for a call, up to its deadline or until we are stopped. */
    protected final <T> T await(CompletableFuture<T> call) throws PluginFailure {
        var unused = call.whenComplete((result, thrown) -> wake());
        Deadline deadline = Deadline.in(PluginThread.CALL_TIMEOUT);
        while (!call.isDone()) {
            if (stopping) {
                throw new PluginFailure(Status.STOPPED, "Stopped");
            }
            if (deadline.passed()) {
                throw PluginFailure.timeout(PluginThread.CALL_TIMEOUT);
            }
            sleep(deadline.left());
        }
        try {
            return call.join();
        } catch (RuntimeException e) {
            throw PluginFailure.of(e);
        }
    }

    /** Closes an instance on its own thread or, if an earlier call is stuck there, on another. */
    protected final void close(PluginThread calls, AutoCloseable instance) {
        try {
            calls.call(Duration.ofMillis(500), () -> true);
        } catch (PluginFailure stuck) {
            calls.close();
            closeAside(instance);
            return;
        }
        closeOn(calls, instance);
    }

    private void closeAside(AutoCloseable instance) {
        try (PluginThread other = new PluginThread(name + "-close", plugin, left.group())) {
            closeOn(other, instance);
        }
    }

    private void closeOn(PluginThread calls, AutoCloseable instance) {
        try {
            calls.call(CLOSE_TIME, () -> {
                instance.close();
                return true;
            });
        } catch (PluginFailure failure) {
            LOG.warn("{} did not close cleanly: {}", name, secrets.hideIn(failure.reason()));
        }
    }

    /** Waits until {@link #wake}, which may have been called already, or the time is up. */
    protected final void sleep(Duration longest) {
        try {
            if (wakeUps.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException e) {
            stopping = true;
        }
    }

    public final void wake() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    protected final boolean isStopping() {
        return stopping;
    }

    /** Begins to stop, so that many can stop side by side. */
    public final void requestStop() {
        stopping = true;
        wake();
    }

    /** Returns when the instance is closed. Every wait on the way has its own limit. */
    public final void awaitStop() {
        awaitStop(Deadline.in(STOP_TIME));
    }

    public final void awaitStop(Deadline deadline) {
        requestStop();
        Threads.join(thread, deadline.left());
    }
}
