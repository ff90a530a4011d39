package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Online;
import io.tagwell.mqtt.ReasonCode;
import io.tagwell.mqtt.Receiver;
import io.tagwell.mqtt.SourceThread;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A host application on an outside broker: one thread that connects, subscribes, keeps its STATE true and starts over. */
final class SparkplugSource implements Source, SourceThread.Work {
    static final String ROLE = "source";

    private static final Duration POLL = Duration.ofMillis(100);
    private static final long LEAVE_MILLIS = 1000;
    private static final Duration STOP_LIMIT = Duration.ofMillis(4500);
    private static final String TIMESTAMP_KEY = "timestamp.v1";

    private final Settings settings;
    private final SourceContext context;
    private final @Nullable String hostId;
    private final SourceThread thread;
    /** The broker's subscribers have been told that we are offline, by us or by the will of an earlier connection. */
    private final AtomicBoolean seenOffline = new AtomicBoolean();

    private volatile @Nullable MqttConnection connecting;
    private volatile @Nullable Online online;

    private SparkplugSource(Settings settings, SourceContext context) {
        this.settings = settings;
        this.context = context;
        hostId = hostId(settings).orElse(null);
        thread = new SourceThread("sparkplug", context, this);
    }

    static SparkplugSource start(Settings settings, SourceContext context) {
        SparkplugSource source = new SparkplugSource(settings, context);
        // After a crash, nothing has said so yet.
        context.interrupted();
        source.thread.start();
        return source;
    }

    static Optional<String> hostId(Settings settings) {
        return settings.find(SparkplugSourceFactory.HOST_ID).map(String::strip).filter(id -> !id.isEmpty());
    }

    static void subscribe(MqttConnection connection, Settings settings)
            throws SetupException, UnavailableException, InterruptedException {
        Set<String> filters = new LinkedHashSet<>();
        settings.get(SparkplugSourceFactory.GROUPS)
                .forEach(group -> filters.add(SparkplugTopic.PREFIX + group.strip() + "/#"));
        if (filters.isEmpty()) {
            filters.add(SparkplugTopic.PREFIX + "#");
        }
        hostId(settings).map(HostState::topic).ifPresent(filters::add);
        for (String filter : filters) {
            ReasonCode answer =
                    connection.await(connection.subscribe(filter, Qos.AT_LEAST_ONCE), "the filter '" + filter + "'");
            if (answer.refused()) {
                throw new SetupException("The broker refused the filter '" + filter + "' (" + answer + ")");
            }
        }
    }

    @Override
    public Duration nextWait() {
        return settings.get(SparkplugSourceFactory.RECONNECT_PERIOD);
    }

    @Override
    public void serveOneConnection() throws SetupException, UnavailableException, IOException, InterruptedException {
        Optional<String> fault = context.storageFault();
        if (fault.isPresent()) {
            throw new UnavailableException("Not connected, since the hub cannot store: " + fault.get());
        }
        long timestamp = hostId == null ? 0 : nextTimestamp();
        ConnectOptions options = new BrokerDefinition(settings)
                .options(context, ROLE)
                .withCleanSession()
                .withWill(hostId == null ? null : new HostState(hostId, false, timestamp).message());
        boolean connected = false;
        try (MqttConnection connection = new MqttConnection(options, new Intake())) {
            connecting = connection;
            if (thread.isStopped()) {
                return;
            }
            Online session = new Online(connection, connection.connect());
            connected = true;
            subscribe(connection, settings);
            announce(session, timestamp);
            connecting = null;
            online = session;
            watch(session, timestamp);
        } finally {
            online = null;
            if (connected) {
                context.interrupted();
            }
        }
    }

    /** Nodes ignore a STATE that is older than the last, so its time never goes back, whatever the clock does. */
    private long nextTimestamp() throws IOException {
        long last = context.state()
                .get(TIMESTAMP_KEY)
                .map(bytes -> ByteBuffer.wrap(bytes).getLong())
                .orElse(0L);
        long next = Math.max(System.currentTimeMillis(), last + 1);
        context.state()
                .put(
                        TIMESTAMP_KEY,
                        ByteBuffer.allocate(Long.BYTES).putLong(next).array());
        return next;
    }

    private void announce(Online session, long timestamp)
            throws SetupException, UnavailableException, InterruptedException {
        seenOffline.set(false);
        if (hostId != null) {
            session.awaitPublish(new HostState(hostId, true, timestamp).message());
        }
    }

    /**
     * While the hub cannot store, the connection stays, so that what is already on its way is not lost. Reading has then
     * stopped, so no answer to a STATE is waited for.
     */
    private void watch(Online session, long timestamp) throws InterruptedException {
        MqttConnection connection = session.connection();
        context.status(Status.RUNNING, null);
        boolean storing = true;
        while (!connection.ended().isDone() && !thread.awaitStop(POLL)) {
            Optional<String> fault = context.storageFault();
            if (fault.isEmpty() != storing || (seenOffline.getAndSet(false) && storing)) {
                storing = fault.isEmpty();
                var unused = tell(session, storing, timestamp);
                context.status(
                        storing ? Status.RUNNING : Status.CONNECTION_FAULT,
                        fault.map(reason -> "The hub cannot store: " + reason).orElse(null));
            }
        }
        if (connection.ended().isDone()) {
            context.count("reconnects");
            thread.show(connection.ended().join());
        } else {
            takeLeave(session, Math.max(timestamp, System.currentTimeMillis()));
        }
    }

    /** Sparkplug wants a death of the host's own before it leaves. If that gets no answer in time, the will says the same. */
    private void takeLeave(Online session, long nowMillis) throws InterruptedException {
        try {
            tell(session, false, nowMillis).get(LEAVE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The will follows in any case.
        }
    }

    private CompletableFuture<?> tell(Online session, boolean isOnline, long timestamp) {
        return hostId == null
                ? CompletableFuture.completedFuture(true)
                : session.publish(new HostState(hostId, isOnline, timestamp).message());
    }

    @Override
    public void send(Message answer) throws SetupException, UnavailableException, InterruptedException {
        Online.send(online, answer);
    }

    @Override
    public void command(Message command) throws SetupException, UnavailableException, InterruptedException {
        Online.command(online, command);
    }

    @Override
    public void close() {
        thread.stop();
        MqttConnection unfinished = connecting;
        if (unfinished != null) {
            unfinished.abort(new UnavailableException("The source was stopped"));
        }
        thread.join(STOP_LIMIT);
    }

    /** Stores what nodes send. Commands and STATE are hosts' words to nodes, and mean nothing on another broker. */
    private final class Intake implements Receiver {
        private static final Pattern COMMAND = Pattern.compile("[^/]*/[^/]*/[ND]CMD/");

        @Override
        public void message(Message message, Runnable acknowledge) throws InterruptedException {
            if (HostState.isState(message.topic())) {
                noteState(message);
                acknowledge.run();
            } else if (COMMAND.matcher(message.topic()).lookingAt()) {
                acknowledge.run();
            } else {
                context.store(message, acknowledge);
            }
        }

        private void noteState(Message message) {
            if (hostId != null && !message.retained() && message.topic().equals(HostState.topic(hostId))) {
                try {
                    if (!HostState.parse(message.topic(), message.payload()).online()) {
                        seenOffline.set(true);
                    }
                } catch (WireException overwritten) {
                    seenOffline.set(true);
                }
            }
        }

        @Override
        public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge)
                throws InterruptedException {
            context.refuse(start, payloadBytes, "The message was skipped: " + reason, acknowledge);
        }
    }
}
