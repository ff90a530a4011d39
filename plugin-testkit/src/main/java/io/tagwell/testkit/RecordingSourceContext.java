package io.tagwell.testkit;

import io.tagwell.api.Status;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.source.SourceContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * A source's context for tests. As in the hub, acknowledgments run in order on a thread of their own. They run at
 * once, unless the test {@link #hold holds} them to play a slow disk.
 */
public final class RecordingSourceContext extends RecordingContext implements SourceContext, AutoCloseable {
    /** A message that the source would not take. */
    public record Refusal(Message message, long payloadBytes, String reason) {}

    /** What the source said that it is doing. */
    public record Report(Status status, @Nullable String detail) {}

    private final ExecutorService acknowledger = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "source-acknowledgments");
        thread.setDaemon(true);
        return thread;
    });
    private final List<Message> stored = new ArrayList<>();
    private final List<Refusal> refused = new ArrayList<>();
    private final List<Report> reports = new ArrayList<>();
    private final Map<String, Long> counters = new HashMap<>();
    private final Deque<Runnable> held = new ArrayDeque<>();
    private boolean holding;
    private int maxHeld = Integer.MAX_VALUE;
    private boolean closed;
    private int interruptions;
    private volatile @Nullable String storageFault;

    public RecordingSourceContext() {
        this("src_7e5702");
    }

    public RecordingSourceContext(String id) {
        super(id);
    }

    @Override
    public synchronized boolean store(Message message, Runnable acknowledge) throws InterruptedException {
        return take(() -> stored.add(message), acknowledge);
    }

    @Override
    public synchronized boolean refuse(Message message, long payloadBytes, String reason, Runnable acknowledge)
            throws InterruptedException {
        return take(() -> refused.add(new Refusal(message, payloadBytes, reason)), acknowledge);
    }

    private synchronized boolean take(Runnable record, Runnable acknowledge) throws InterruptedException {
        while (!closed && holding && held.size() >= maxHeld) {
            wait();
        }
        if (closed) {
            return false;
        }
        record.run();
        held.add(acknowledge);
        if (!holding) {
            release(1);
        }
        return true;
    }

    @Override
    public synchronized void status(Status status, @Nullable String detail) {
        reports.add(new Report(status, detail));
    }

    @Override
    public synchronized void count(String counter) {
        counters.merge(counter, 1L, Long::sum);
    }

    @Override
    public synchronized void interrupted() {
        interruptions++;
    }

    /** How often the source has said that messages may have been missed. */
    public synchronized int interruptions() {
        return interruptions;
    }

    @Override
    public Optional<String> storageFault() {
        return Optional.ofNullable(storageFault);
    }

    /** @param reason why the hub cannot store, or null when it can again */
    public void setStorageFault(@Nullable String reason) {
        storageFault = reason;
    }

    /** From now on, acknowledgments wait for {@link #release}. */
    public void hold() {
        hold(Integer.MAX_VALUE);
    }

    /** As {@link #hold()}, and {@code store} blocks while this many wait, which is the hub's back-pressure. */
    public synchronized void hold(int atMost) {
        holding = true;
        maxHeld = atMost;
        notifyAll();
    }

    /** How many acknowledgments wait. */
    public synchronized int held() {
        return held.size();
    }

    /** Lets the oldest acknowledgments run. */
    public synchronized void release(int count) {
        for (int i = 0; i < count; i++) {
            acknowledger.execute(held.remove());
        }
        notifyAll();
    }

    /** Lets them all run, and holds no more. */
    public synchronized void releaseAll() {
        holding = false;
        release(held.size());
    }

    /** The messages that were taken, acknowledged or not. */
    public synchronized List<Message> stored() {
        return List.copyOf(stored);
    }

    public synchronized List<Refusal> refused() {
        return List.copyOf(refused);
    }

    public synchronized List<Report> reports() {
        return List.copyOf(reports);
    }

    /** The last report; {@code Connecting} before there is one. */
    public synchronized Report latest() {
        return reports.isEmpty() ? new Report(Status.CONNECTING, null) : reports.get(reports.size() - 1);
    }

    public synchronized long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }

    /**
     * Does what the hub does before it closes a source: takes no more messages, and lets the released acknowledgments
     * finish. Those that are still held never run, as when storing has failed.
     */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            held.clear();
            acknowledger.shutdown();
            notifyAll();
        }
        Patience.until(Duration.ofSeconds(30), acknowledger::isTerminated, () -> "An acknowledgment does not return");
    }
}
