package io.tagwell.broker.session;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.engine.access.Access;
import io.tagwell.engine.access.SignIn;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.journal.JournalEntry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The broker's core: it follows the journal, and serves the connections that it is given. Methods are for the loop,
 * unless they say otherwise.
 */
public final class Exchange {
    /** How often {@link #tick} is to be called. */
    public static final Duration TICK = Duration.ofMillis(100);

    private static final int TICKS_PER_SWEEP = 2;
    private static final int TICKS_PER_APPEND = 5;
    private static final int TICKS_PER_CHECKPOINT = 20;

    /** How many batches of the journal may wait for the loop. */
    private static final int BATCHES_AHEAD = 4;

    /**
     * The parts of the hub that the broker is built on.
     *
     * @param heapBytes what the memory of subscriptions, wills and aliases is limited by
     */
    public record Services(BrokerStorage storage, Access access, Events events, Clock clock, long heapBytes) {
        public Services(BrokerStorage storage, Access access, Events events, Clock clock) {
            this(storage, access, events, clock, Runtime.getRuntime().maxMemory());
        }
    }

    private final Context context;
    private final Sessions sessions;
    private final Lobby lobby;
    private final Checkpoints checkpoints;
    private final Reports reports;
    private final ExecutorService disk =
            Executors.newFixedThreadPool(Errands.AT_ONCE + 1, Threads.named("broker-disk"));
    private final ExecutorService signIns = Executors.newSingleThreadExecutor(Threads.named("broker-sign-in"));
    private final ExecutorService decoder = Executors.newSingleThreadExecutor(Threads.named("broker-decoder"));
    private final Semaphore batches = new Semaphore(BATCHES_AHEAD);
    private final List<Runnable> stops = new ArrayList<>();
    private final NavigableMap<Long, List<CompletableFuture<Boolean>>> awaited = new TreeMap<>();
    private long ticks;
    private long handedThrough;

    private Exchange(Services services, HubSettings.Broker settings, Executor loop) {
        context = new Context(services, settings, loop, whileRunning(disk), whileRunning(decoder));
        sessions = new Sessions(context);
        lobby = new Lobby(context, sessions);
        checkpoints = new Checkpoints(context, sessions, whileRunning(disk));
        reports = new Reports(context, sessions, lobby);
    }

    /** Recovers on the caller's thread, before the loop has any part in it. */
    public static Exchange start(Services services, HubSettings.Broker settings, Executor loop) throws IOException {
        Exchange exchange = new Exchange(services, settings, loop);
        BrokerStorage storage = services.storage();
        if (storage.checkpointed() == 0) {
            // From here on the journal is pinned. A full disk must not keep the hub from starting, and the ticks try
            // again.
            try {
                storage.checkpoint(Map.of(), 0, 0, topic -> false);
            } catch (IOException e) {
                services.events()
                        .error(Context.SUBJECT, "The broker's first checkpoint cannot be written: " + e.getMessage());
            }
        }
        exchange.sessions.recover();
        exchange.handedThrough = exchange.context.position;
        loop.execute(exchange.lobby::recover);
        exchange.stops.add(services.access().onChange(exchange.lobby::noteAccessChange));
        exchange.stops.add(storage.follow(exchange.handedThrough, exchange::handOver)::close);
        return exchange;
    }

    private static Executor whileRunning(ExecutorService threads) {
        return work -> {
            if (!threads.isShutdown()) {
                threads.execute(work);
            }
        };
    }

    /** On the follower's thread. */
    private void handOver(List<JournalEntry<JournalRecord>> entries, long through) throws IOException {
        if (through == handedThrough) {
            return;
        }
        try {
            batches.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped waiting for the broker");
        }
        handedThrough = through;
        context.loop.execute(() -> {
            batches.release();
            apply(entries, through);
        });
    }

    private void apply(List<JournalEntry<JournalRecord>> entries, long through) {
        for (JournalEntry<JournalRecord> entry : entries) {
            try {
                apply(entry.sequence(), entry.record());
            } catch (RuntimeException e) {
                // One record's fault must not cost all other subscribers the rest of the batch.
                LoggerFactory.getLogger(Exchange.class).error("The broker failed on record {}", entry.sequence(), e);
                context.events.error(Context.SUBJECT, "The broker failed on record " + entry.sequence() + ": " + e);
            }
            context.position = entry.sequence();
        }
        context.position = through;
        while (!awaited.isEmpty() && awaited.firstKey() <= through) {
            awaited.pollFirstEntry().getValue().forEach(waiter -> waiter.complete(true));
        }
    }

    private void apply(long sequence, JournalRecord record) {
        if (record instanceof StoredMessage message) {
            sessions.noteReceived(message);
            sessions.publish(sequence, message);
        } else if (record instanceof StateChange change) {
            lobby.apply(sequence, Changes.decode(change.body()));
        }
    }

    /** Checks a CONNECT's credentials off the loop, since a refusal is logged. The stage may complete on any thread. */
    public CompletionStage<SignIn> signIn(ClientPacket.Connect connect, InetAddress address) {
        return CompletableFuture.supplyAsync(
                        () -> context.access.authenticate(connect.userName(), connect.password(), address), signIns)
                .thenCompose(stage -> stage);
    }

    /** Returns the connection, whose CONNACK follows the next sync; or null after turning the client away. */
    public @Nullable Connection admit(Link link, ClientPacket.Connect connect, SignIn signIn) {
        return lobby.admit(link, connect, signIn);
    }

    /** Counts and logs a socket that was closed before it became a connection. */
    public void turnedAway(BrokerCounter counter, InetAddress address, String cause) {
        context.report(counter, "A connection from " + address.getHostAddress() + " is closed: " + cause);
    }

    /** Logs a socket that is closed after a fault of the broker's own. */
    public void fault(InetAddress address, Throwable cause) {
        context.events.error(
                Context.SUBJECT, "The broker failed on a connection from " + address.getHostAddress() + ": " + cause);
    }

    public HubSettings.BrokerLimits limits() {
        return context.limits();
    }

    /** Connections keep the limits that their CONNACK has promised. */
    public void configure(HubSettings.Broker settings) {
        context.settings = settings;
    }

    public void tick() {
        ticks++;
        if (ticks % TICKS_PER_SWEEP == 0) {
            lobby.passTime(TICKS_PER_SWEEP * TICK.toMillis());
        }
        if (ticks % TICKS_PER_APPEND == 0) {
            sessions.saveAdvanced();
            context.recorder.retryFailed();
            context.errands.retryFailed();
            context.payloads.forgetUnused();
        }
        if (ticks % TICKS_PER_CHECKPOINT == 0 && !checkpoints.isBusy()) {
            var unused = checkpoints.save();
        }
    }

    /** Completes once everything that is on its way to the journal has come back, or has failed. */
    public CompletableFuture<Boolean> settle() {
        CompletableFuture<Boolean> settled = new CompletableFuture<>();
        Runnable synced = () -> {
            long tail = context.storage.tail();
            if (tail <= context.position) {
                settled.complete(true);
            } else {
                awaited.computeIfAbsent(tail, unused -> new ArrayList<>()).add(settled);
            }
        };
        context.recorder.inlet().barrier(context.recorder.outcome(synced, synced));
        return settled;
    }

    /** Tells whether the state of this moment is saved. */
    public CompletableFuture<Boolean> checkpoint() {
        return checkpoints.save();
    }

    /** Closes a client's connection, and tells whether it had one. */
    public boolean disconnect(String clientId) {
        Connection connection = lobby.get(clientId);
        if (connection != null) {
            connection.close(Reason.ADMINISTRATIVE_ACTION, "An administrator has closed the connection");
        }
        return connection != null;
    }

    /** Ends a client's session, and tells whether it had one. */
    public boolean discard(String clientId) {
        disconnect(clientId);
        Session session = sessions.get(clientId);
        if (session != null) {
            lobby.end(session);
        }
        return session != null;
    }

    public Reports reports() {
        return reports;
    }

    /** Stops following the journal. Any thread may call it. */
    public void close() {
        batches.release(BATCHES_AHEAD);
        stops.forEach(Runnable::run);
        disk.shutdown();
        decoder.shutdown();
        signIns.shutdown();
    }
}
