package io.tagwell.broker;

import io.tagwell.api.Severity;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Threads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Hands events on from a thread of its own. Each is also a line in the log, and the loop must not wait for that file. */
final class DeferredEvents implements Events, AutoCloseable {
    private static final int MAX_WAITING = 50_000;

    private final Events events;
    private final AtomicLong dropped = new AtomicLong();
    private final ExecutorService thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            Threads.named("broker-events"),
            (event, full) -> dropped.incrementAndGet());

    DeferredEvents(Events events) {
        this.events = events;
    }

    @Override
    public void add(Kind kind, Severity severity, String subject, String message) {
        thread.execute(() -> {
            events.add(kind, severity, subject, message);
            long lost = dropped.getAndSet(0);
            if (lost > 0) {
                events.warn(
                        "broker", lost + " events came faster than they could be logged. The counters have them all.");
            }
        });
    }

    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
