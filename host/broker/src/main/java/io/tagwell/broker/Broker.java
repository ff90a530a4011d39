package io.tagwell.broker;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.tagwell.api.mqtt.Message;
import io.tagwell.broker.net.Endpoint;
import io.tagwell.broker.net.Listeners;
import io.tagwell.broker.net.Pipelines;
import io.tagwell.broker.session.Exchange;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.broker.BrokerStatus;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Threads;
import io.tagwell.engine.tls.CertificateStatus;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. With {@code Broker:Enabled} off it has no listeners, and still keeps sessions and retained messages. */
public final class Broker implements BrokerControl, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(10);
    private static final Duration STOP_TIME = Duration.ofSeconds(2);

    private final EventLoopGroup group =
            new MultiThreadIoEventLoopGroup(1, Threads.named("broker-loop"), NioIoHandler.newFactory());
    private final EventLoop loop = group.next();
    private final ExecutorService handshakes = Executors.newFixedThreadPool(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2), Threads.named("broker-tls"));
    private final Exchange exchange;
    private final Listeners listeners;
    private final ServerTls tls;
    private final Events events;
    private final DeferredEvents loopEvents;
    private volatile HubSettings.Broker settings;
    private volatile List<Endpoint> asked = List.of();
    private volatile @Nullable String warning;
    private boolean closed;

    private Broker(Exchange.Services services, ServerTls tls, HubSettings.Broker settings) throws IOException {
        this.tls = tls;
        this.settings = settings;
        events = services.events();
        loopEvents = new DeferredEvents(events);
        try {
            exchange = Exchange.start(
                    new Exchange.Services(
                            services.storage(), services.access(), loopEvents, services.clock(), services.heapBytes()),
                    settings,
                    this::post);
        } catch (IOException | RuntimeException e) {
            stopThreads();
            throw e;
        }
        listeners = new Listeners(loop, new Pipelines(exchange, tls::newMqttEngine, handshakes));
        long tick = Exchange.TICK.toMillis();
        var unused = loop.scheduleWithFixedDelay(this::tick, tick, tick, TimeUnit.MILLISECONDS);
    }

    /** Returns once the sessions are recovered and the ports are open. */
    public static Broker start(Exchange.Services services, ServerTls tls, HubSettings settings) throws IOException {
        Broker broker = new Broker(services, tls, settings.broker());
        try {
            broker.listen(settings);
        } catch (IOException e) {
            broker.close();
            throw e;
        }
        return broker;
    }

    private void post(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("The broker has stopped", e);
        }
    }

    private void tick() {
        try {
            exchange.tick();
        } catch (RuntimeException | Error e) {
            LOG.error("The broker's housekeeping has failed", e);
        }
    }

    /** Puts settings in force. If a port cannot be opened, the listeners stay as they were and the status says why. */
    public synchronized void apply(HubSettings changed) {
        if (closed) {
            return;
        }
        loop.submit(() -> exchange.configure(changed.broker())).awaitUninterruptibly();
        try {
            listen(changed);
            warning = null;
        } catch (IOException e) {
            String message = e.getMessage() + ". Its listeners stay as they were.";
            if (!message.equals(warning)) {
                events.error("broker", message);
            }
            warning = message;
        }
    }

    private void listen(HubSettings wanted) throws IOException {
        List<Endpoint> before = listeners.endpoints();
        asked = Endpoint.of(wanted.broker(), wanted.tls().enabled());
        listeners.listenOn(asked);
        settings = wanted.broker();
        for (Endpoint endpoint : listeners.endpoints()) {
            if (!before.contains(endpoint)) {
                events.info(
                        "broker",
                        "Listening on " + endpoint.scheme() + "://" + endpoint.host() + ":" + endpoint.port());
            }
        }
    }

    @Override
    public List<Problem> obstacles(HubSettings wanted) {
        List<Problem> problems = new ArrayList<>();
        for (Endpoint endpoint : Endpoint.of(wanted.broker(), wanted.tls().enabled())) {
            try {
                if (!asked.contains(endpoint)) {
                    listeners.probe(endpoint);
                }
            } catch (IOException e) {
                problems.add(new Problem(endpoint.portKey(), String.valueOf(e.getMessage()), true));
            }
        }
        return problems;
    }

    @Override
    public BrokerStatus status() throws IOException {
        BrokerStatus.Load load = ask(() -> exchange.reports().load());
        return Statuses.of(
                settings,
                listeners.endpoints(),
                load,
                tls.certificate().map(CertificateStatus::expires).orElse(null),
                warning);
    }

    @Override
    public Page<Client> clients(Query query) throws IOException {
        return ask(() -> exchange.reports().clients(query)).finish();
    }

    @Override
    public Page<SessionAway> sessionsAway(Query query) throws IOException {
        return ask(() -> exchange.reports().sessionsAway(query)).finish();
    }

    @Override
    public Optional<Message> retained(String topic) throws IOException {
        await(ask(exchange::settle), ANSWER_TIME);
        return ask(() -> exchange.reports().retained(topic)).finish();
    }

    @Override
    public boolean disconnect(String clientId) throws IOException {
        return settled(ask(() -> exchange.disconnect(clientId)));
    }

    @Override
    public boolean discard(String clientId) throws IOException {
        return settled(ask(() -> exchange.discard(clientId)));
    }

    private boolean settled(boolean changed) throws IOException {
        if (changed) {
            await(ask(exchange::settle), ANSWER_TIME);
        }
        return changed;
    }

    private <T> T ask(Supplier<T> question) throws IOException {
        return await(CompletableFuture.supplyAsync(question, this::post), ANSWER_TIME);
    }

    private static <T> T await(CompletableFuture<T> answer, Duration limit) throws IOException {
        try {
            return answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped waiting for the broker");
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("The broker does not answer", e);
        }
    }

    /** Nothing depends on getting through this: it tells clients why, and spares them repeats after the next start. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            listeners.listenOn(List.of());
            // Twice, since the ends of the connections bring their wills.
            await(
                    ask(exchange::settle)
                            .thenCompose(unused -> exchange.settle())
                            .thenCompose(unused -> exchange.checkpoint()),
                    STOP_TIME);
        } catch (IOException e) {
            LOG.debug("The broker has stopped without a last checkpoint", e);
        }
        exchange.close();
        stopThreads();
    }

    private void stopThreads() {
        handshakes.shutdown();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(STOP_TIME.toMillis());
        loopEvents.close();
    }
}
