package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Online;
import io.tagwell.mqtt.ReasonCode;
import io.tagwell.mqtt.SourceThread;
import io.tagwell.mqtt.Welcome;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A running source: one thread that connects, subscribes, watches the connection and starts over. */
final class MqttSource implements Source, SourceThread.Work {
    static final String ROLE = "source";

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(4);

    private final Settings settings;
    private final BrokerDefinition broker;
    private final List<SourceFilter> filters;
    private final SourceContext context;
    private final Wiring wiring;
    private final SourceThread thread;
    private volatile @Nullable MqttConnection current;
    private volatile @Nullable Session live;
    private boolean connectedBefore;
    private int failures;

    private record Session(Online online, KeptSession kept) {}

    private MqttSource(Settings settings, SourceContext context, Wiring wiring) {
        this.settings = settings;
        this.broker = new BrokerDefinition(settings);
        this.filters = SourceFilter.allOf(settings);
        this.context = context;
        this.wiring = wiring;
        this.thread = new SourceThread("mqtt", context, this);
    }

    static MqttSource start(Settings settings, SourceContext context, Wiring wiring) {
        MqttSource source = new MqttSource(settings, context, wiring);
        source.thread.start();
        return source;
    }

    @Override
    public void finished() {
        wiring.leave(this);
    }

    @Override
    public void serveOneConnection() throws SetupException, UnavailableException, IOException, InterruptedException {
        ConnectOptions options = broker.options(context, ROLE)
                .withMaxPacketBytes(settings.find(Keys.MAX_PACKET_BYTES).orElse(Integer.MAX_VALUE));
        // Before any message can arrive, so that a destination which would close a loop is stopped first.
        wiring.join(this, new Inlet(context.id(), BrokerAddress.resolve(broker), options.clientId(), filters));
        KeptSession session = KeptSession.load(context.state(), options);
        try (MqttConnection connection = new MqttConnection(options, new Intake(context, filters))) {
            current = connection;
            if (thread.isStopped()) {
                return;
            }
            Welcome welcome = connection.connect(session::beforeLogin);
            session.loggedIn(welcome.sessionPresent());
            if (options.cleanSession() || (!welcome.sessionPresent() && options.version() != Version.V3_1)) {
                context.interrupted();
            }
            live = new Session(new Online(connection, welcome), session);
            countConnect(options, welcome);
            Birth.announce(broker, connection, welcome, context);
            thread.show(watch(connection, session));
        } finally {
            if (live != null && options.cleanSession()) {
                context.interrupted();
            }
            live = null;
        }
    }

    private void countConnect(ConnectOptions options, Welcome welcome) {
        if (connectedBefore) {
            context.count("reconnects");
            if (!options.cleanSession() && !welcome.sessionPresent() && options.version() != Version.V3_1) {
                context.count("lostSessions");
                context.event(Severity.WARNING, "The broker no longer had the session, so what it had queued is lost");
            }
        }
        connectedBefore = true;
    }

    /** Subscribes, and asks again for refused filters while the others work. Gives the cause of the connection's end. */
    private Exception watch(MqttConnection connection, KeptSession session)
            throws IOException, UnavailableException, InterruptedException {
        failures = 0;
        while (true) {
            Grants grants = session.holdOnly(filters, connection);
            grants.answers().forEach(this::noteAnswer);
            Optional<String> refusal = grants.refusal();
            try {
                if (refusal.isEmpty()) {
                    context.status(Status.RUNNING, null);
                    return connection.ended().get();
                }
                context.status(Status.CONFIGURATION_ERROR, refusal.get());
                return connection.ended().get(nextWait().toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillConnected) {
                // Time to ask again.
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private void noteAnswer(SourceFilter filter, ReasonCode answer) {
        if (answer.refused()) {
            context.count("refusedFilters");
        } else if (answer.value() < filter.qos().level()) {
            context.event(
                    Severity.WARNING, "The broker granted only QoS " + answer.value() + " for '" + filter.text() + "'");
        }
    }

    @Override
    public Duration nextWait() {
        return backOff(settings.get(Keys.RECONNECT_PERIOD), failures++);
    }

    /** The period, and then 1, 2, 4… seconds more, up to a minute or the period itself. */
    static Duration backOff(Duration period, int failures) {
        Duration wait = period.plusSeconds((1L << Math.min(failures, 7)) / 2);
        return Collections.max(List.of(period, Collections.min(List.of(wait, LONGEST_WAIT))));
    }

    @Override
    public void retire(Optional<Settings> successor) throws IOException, UnavailableException, InterruptedException {
        Optional<Settings> sameSession = successor.filter(this::sharesSessionWith);
        if (settings.get(BrokerSettings.CLEAN_SESSION)
                || sameSession
                        .map(next -> next.get(BrokerSettings.CLEAN_SESSION))
                        .orElse(false)) {
            return;
        }
        List<SourceFilter> next = sameSession.map(SourceFilter::allOf).orElse(List.of());
        Session session = live;
        if (session != null) {
            session.kept()
                    .retire(Overlap.stillNeeded(filters, next), session.online().connection());
        } else if (sameSession.isEmpty()) {
            context.event(
                    Severity.WARNING,
                    "Not connected, so the broker goes on queueing for " + broker.clientId(context, ROLE) + ": "
                            + filters.stream().map(SourceFilter::text).collect(Collectors.joining(", ")));
        }
    }

    private boolean sharesSessionWith(Settings successor) {
        BrokerDefinition next = new BrokerDefinition(successor);
        return next.clientId(context, ROLE).equals(broker.clientId(context, ROLE))
                && BrokerAddress.resolve(next).sameAs(BrokerAddress.resolve(broker));
    }

    @Override
    public void send(Message answer) throws SetupException, UnavailableException, InterruptedException {
        Online.send(online(), answer);
    }

    @Override
    public void command(Message command) throws SetupException, UnavailableException, InterruptedException {
        Online.command(online(), command);
    }

    private @Nullable Online online() {
        Session session = live;
        return session == null ? null : session.online();
    }

    @Override
    public void close() {
        thread.stop();
        MqttConnection connection = current;
        if (connection != null) {
            connection.close();
        }
        thread.join(STOP_LIMIT);
        wiring.leave(this);
    }
}
