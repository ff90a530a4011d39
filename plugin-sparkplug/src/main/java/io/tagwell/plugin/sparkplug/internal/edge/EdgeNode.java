package io.tagwell.plugin.sparkplug.internal.edge;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.Severity;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Settings;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/**
 * An open edge node. Its one thread connects, follows the primary host and runs the {@link Session}. A lost connection
 * ends the node, and the hub opens another; a primary host that leaves only pauses it.
 */
final class EdgeNode implements Destination {
    private static final long TICK_MILLIS = 50;

    /** How long the primary host is awaited at one of several brokers. */
    private static final long DWELL_MILLIS = 5000;

    private static final long STOP_MILLIS = 4000;

    /** Many batches, since other devices' rows pass those that wait for a rebirth. */
    private static final DeliveryOptions PIPELINED =
            DeliveryOptions.DEFAULT.withMaxInFlight(128).withMaxBatch(1000, 256 << 10);

    private final DestinationSetup setup;
    private final DestinationContext context;
    private final BrokerRing brokers;
    private final @Nullable String hostId;
    private final PrimaryHost host = new PrimaryHost();
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<WriteResult>> unconfirmed = new ConcurrentHashMap<>();
    private final AtomicLong writes = new AtomicLong();
    private final CompletableFuture<Exception> failure = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean closed;

    private Queue<Message> inbox = new ConcurrentLinkedQueue<>();
    private BrokerRing.@Nullable Stay stay;
    private long connectedMillis;
    private @Nullable Session session;
    private boolean paused;

    private EdgeNode(DestinationSetup setup, DestinationContext context, BrokerRing brokers) {
        this.setup = setup;
        this.context = context;
        this.brokers = brokers;
        hostId = EdgeSettings.primaryHost(setup.settings()).orElse(null);
        thread = new Thread(this::run, "sparkplug-edge-" + context.id());
        thread.setDaemon(true);
    }

    static EdgeNode open(DestinationSetup setup, DestinationContext context, BrokerRing brokers) throws Exception {
        EdgeNode node = new EdgeNode(setup, context, brokers);
        try {
            node.connect();
            node.step();
        } catch (Exception e) {
            node.leave();
            throw e;
        }
        node.thread.start();
        return node;
    }

    @Override
    public DeliveryOptions options() {
        Settings settings = setup.settings();
        Duration rewind = hostId == null ? Duration.ZERO : settings.get(EdgeSettings.REWIND);
        return PIPELINED
                .withPresentFirst(new DeliveryOptions.PresentFirst(settings.get(EdgeSettings.HISTORY_RATE), rewind))
                .withRemovals(
                        EdgeSettings.DEVICE_ID,
                        setup.subscriptions().stream().map(Subscription::name).collect(Collectors.toSet()));
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) {
        CompletableFuture<WriteResult> result = new CompletableFuture<>();
        long number = writes.incrementAndGet();
        unconfirmed.put(number, result);
        var unused = result.whenComplete((answer, thrown) -> unconfirmed.remove(number));
        if (failure.isDone()) {
            result.completeExceptionally(failure.join());
        }
        tasks.add(() -> {
            if (session != null) {
                session.write(batch, result);
            } else {
                // It was on its way when the pause began, so the hub will send it again.
                unconfirmed.remove(number);
            }
        });
        return result;
    }

    private void run() {
        try {
            while (!closed && !failure.isDone()) {
                Runnable task = tasks.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
                step();
                if (task != null) {
                    task.run();
                }
            }
        } catch (Exception e) {
            fail(e);
        } catch (Error e) {
            fail(new UnavailableException("The edge node failed: " + e, e));
        } finally {
            leave();
        }
    }

    private void step() throws Exception {
        for (Message message = inbox.poll(); message != null; message = inbox.poll()) {
            hear(message);
        }
        BrokerRing.Stay current = requireNonNull(stay);
        if (current.link().ended().isDone()) {
            throw current.link().ended().join();
        } else if (session != null) {
            session.tick();
        } else if (hostId == null || host.online()) {
            session = new Session(setup, context, current.link(), current.bdSeq(), Session.Time.SYSTEM);
            session.birth();
            resume();
        } else if (brokers.hasChoice() && Session.Time.SYSTEM.elapsedMillis() - connectedMillis >= DWELL_MILLIS) {
            moveOn();
        } else {
            pause();
        }
    }

    private void hear(Message message) throws Exception {
        try {
            if (HostState.isState(message.topic())) {
                hearState(message);
            } else if (!message.retained()) {
                hearCommand(message);
            }
        } catch (WireException e) {
            context.event(Severity.WARNING, "A message on '" + message.topic() + "' is ignored. " + e.getMessage());
        }
    }

    private void hearState(Message message) throws Exception {
        if (message.payload().length == 0) {
            return;
        }
        HostState state = HostState.parse(message.topic(), message.payload());
        PrimaryHost.News news = host.hear(state, message.retained(), System.currentTimeMillis());
        if (news == PrimaryHost.News.OUTDATED) {
            context.event(Severity.INFO, "A STATE of " + hostId + " is ignored, since a later one is known");
        } else if (news == PrimaryHost.News.LEFT && session != null) {
            moveOn();
        } else if (news == PrimaryHost.News.RESTARTED && session != null) {
            // A pause is an outage to the hub, which then sends again what the host may have missed.
            pause();
            session.birth();
            resume();
        }
    }

    private void hearCommand(Message message) throws WireException {
        Payload command = Payloads.decode(message.payload());
        boolean toNode = !SparkplugTopic.parse(message.topic()).type().ofDevice();
        if (toNode && session != null && Payloads.asksForRebirth(command)) {
            session.requestRebirth();
        }
        if (command.getMetricsList().stream()
                .anyMatch(metric -> !toNode || !metric.getName().equals(Payloads.REBIRTH))) {
            context.event(
                    Severity.WARNING,
                    "A write on '" + message.topic() + "' is ignored: the node's metrics are read-only");
        }
    }

    private void moveOn() throws Exception {
        pause();
        unconfirmed.clear();
        leave();
        connect();
    }

    private void connect() throws Exception {
        stay = brokers.connect(() -> {
            Queue<Message> own = new ConcurrentLinkedQueue<>();
            inbox = own;
            return message -> {
                own.add(message);
                tasks.add(() -> {});
            };
        });
        connectedMillis = Session.Time.SYSTEM.elapsedMillis();
        host.newConnection();
    }

    private void leave() {
        if (stay != null) {
            stay.link().close(session != null);
        }
        stay = null;
        session = null;
    }

    private void pause() {
        if (!paused) {
            context.pause(
                    Status.WAITING_FOR_PRIMARY_HOST,
                    "The primary host " + hostId + " is not online. Data waits for it.");
        }
        paused = true;
    }

    private void resume() {
        paused = false;
        context.resume();
    }

    private void fail(Exception cause) {
        if (!closed) {
            failure.complete(cause);
            context.fail(cause);
            unconfirmed.values().forEach(result -> result.completeExceptionally(cause));
        }
    }

    @Override
    public void close() {
        closed = true;
        if (!failure.isDone()) {
            brokers.reset();
        }
        tasks.add(() -> {});
        try {
            // An interrupt is for a connect that hangs. At once, it could cut the NDEATH short.
            thread.join(STOP_MILLIS / 2);
            thread.interrupt();
            thread.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            thread.interrupt();
            Thread.currentThread().interrupt();
        }
    }
}
