package io.tagwell.engine.sources;

import io.tagwell.api.Severity;
import io.tagwell.api.Status;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.source.SourceContext;
import io.tagwell.engine.context.Counters;
import io.tagwell.engine.context.HostContext;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.ingest.Admission;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.threads.Deadline;
import java.io.IOException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Takes one open source's messages into ingest, holds the source back, and runs its acknowledgments in order. */
final class SourceIntake extends HostContext implements SourceContext {
    static final String STORED = "stored";
    static final String REFUSED = "refused";

    /** Enough to keep commits full behind a slow disk. */
    private static final int WINDOW_MESSAGES = 8192;

    private static final long WINDOW_BYTES = 16 << 20;
    private static final long OBSTACLE_POLL_MILLIS = 100;

    private final Admission admission;
    private final Inlet inlet;
    private final Supervisor owner;
    private final Counters counters;
    private final PluginThread calls;
    private final Queue<Pending> settled = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean acknowledging = new AtomicBoolean();
    private volatile @Nullable PluginFailure failure;

    private final Object window = new Object();
    private int pendingMessages;
    private long pendingBytes;
    private boolean taking = true;

    SourceIntake(
            HubServices hub,
            String id,
            Object plugin,
            Secrets secrets,
            Supervisor owner,
            Counters counters,
            PluginThread calls) {
        super(hub, id, plugin, new StoredPluginState(hub.state(), Sources.STATE_KIND, id), secrets);
        this.admission = hub.ingest().admission();
        this.inlet = hub.ingest().inlet(new Origin(Origin.Kind.SOURCE, id));
        this.owner = owner;
        this.counters = counters;
        this.calls = calls;
    }

    @Override
    public boolean store(Message message, Runnable acknowledge) throws InterruptedException {
        Pending pending = admit(message, acknowledge);
        if (pending != null) {
            inlet.acceptInTurn(message, pending);
        }
        return pending != null;
    }

    @Override
    public boolean refuse(Message message, long payloadBytes, String reason, Runnable acknowledge)
            throws InterruptedException {
        Pending pending = admit(message, acknowledge);
        if (pending != null) {
            inlet.refuse(message, payloadBytes, reason, pending);
        }
        return pending != null;
    }

    private @Nullable Pending admit(Message message, Runnable acknowledge) throws InterruptedException {
        synchronized (window) {
            while (taking
                    && (pendingMessages >= WINDOW_MESSAGES
                            || pendingBytes >= WINDOW_BYTES
                            || admission.obstacle().isPresent())) {
                window.wait(OBSTACLE_POLL_MILLIS);
            }
            if (!taking) {
                return null;
            }
            pendingMessages++;
            pendingBytes += message.payload().length;
        }
        return new Pending(message.topic(), message.payload().length, acknowledge);
    }

    private final class Pending implements Outcome {
        private final String topic;
        private final int bytes;
        private final Runnable acknowledge;

        Pending(String topic, int bytes, Runnable acknowledge) {
            this.topic = topic;
            this.bytes = bytes;
            this.acknowledge = acknowledge;
        }

        @Override
        public void stored() {
            counters.increment(STORED);
            queueAcknowledgment();
        }

        @Override
        public void refused(String reason) {
            counters.increment(REFUSED);
            event(Severity.WARNING, "A message on " + topic + " is in the reject feed: " + reason);
            queueAcknowledgment();
        }

        private void queueAcknowledgment() {
            settled.add(this);
            if (acknowledging.compareAndSet(false, true)) {
                var unused = calls.submit(SourceIntake.this::acknowledgeSettled)
                        .exceptionally(thrown -> fail(PluginFailure.of(thrown)));
            }
        }

        @Override
        public void failed(IOException cause) {
            release(1, bytes);
            fail(new PluginFailure(
                    Status.CONNECTION_FAULT, "The hub could not store a message: " + cause.getMessage()));
        }
    }

    private boolean acknowledgeSettled() {
        acknowledging.set(false);
        int count = 0;
        long bytes = 0;
        try {
            for (Pending next = settled.poll(); next != null; next = settled.poll()) {
                count++;
                bytes += next.bytes;
                next.acknowledge.run();
            }
        } finally {
            release(count, bytes);
        }
        return true;
    }

    private void release(int messages, long bytes) {
        synchronized (window) {
            pendingMessages -= messages;
            pendingBytes -= bytes;
            window.notifyAll();
        }
    }

    private boolean fail(PluginFailure cause) {
        if (failure == null) {
            failure = cause;
        }
        owner.wake();
        return false;
    }

    @Nullable
    PluginFailure failure() {
        return failure;
    }

    /** Takes no more messages, and waits until those that were taken are acknowledged. */
    void drain(Deadline deadline) {
        synchronized (window) {
            taking = false;
            window.notifyAll();
            try {
                while (pendingMessages > 0 && !deadline.passed()) {
                    TimeUnit.NANOSECONDS.timedWait(window, deadline.left().toNanos());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void interrupted() {
        if (!isClosed()) {
            inlet.interrupt(() -> fail(new PluginFailure(
                    Status.CONNECTION_FAULT,
                    "The hub cannot store: " + storageFault().orElse("a write failed"))));
        }
    }

    @Override
    public Optional<String> storageFault() {
        return admission.obstacle();
    }

    @Override
    public void status(Status status, @Nullable String detail) {
        if (!isClosed()) {
            owner.report(status, detail);
        }
    }

    @Override
    public void count(String counter) {
        counters.increment(counter);
    }
}
