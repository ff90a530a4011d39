package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.Severity;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.engine.access.Access;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.embedded.HistoryOptions;
import io.tagwell.store.journal.JournalOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The broker's core on a whole engine and a simulated disk. The test's own thread is the loop. */
final class Rig implements AutoCloseable {
    static final String OPEN_TO_ALL = "\"Anonymous\": {\"Publish\": [\"#\"], \"Subscribe\": [\"#\"]}";

    private static final Duration PATIENCE = Duration.ofSeconds(40);

    final List<String> events = new CopyOnWriteArrayList<>();
    final Access access;
    SimulatedDisk disk;
    Engine engine;
    Exchange exchange;

    /** For the next start of the broker. */
    long heapBytes = 1 << 30;

    private final List<Device> devices = new ArrayList<>();
    private final Clock clock;
    private volatile Duration ahead = Duration.ZERO;
    private volatile Instant stoppedAt;
    private BlockingQueue<Runnable> loop;
    private HubSettings settings;

    Rig(long seed, Path home) throws IOException {
        disk = new SimulatedDisk(seed);
        InstantSource time = () -> (stoppedAt != null ? stoppedAt : Instant.now()).plus(ahead);
        clock = time.withZone(ZoneOffset.UTC);
        settings = settings(OPEN_TO_ALL, 0);
        access = Access.open(home, new LocalDisk(), settings, this::record, clock);
        startEngine();
        startBroker();
    }

    private static HubSettings settings(String broker, long reserveBytes) {
        return HubSettings.parse("{\"Broker\": {" + broker + "}, \"Disk\": {\"ReserveBytes\": " + reserveBytes + "}}");
    }

    private void record(Events.Kind kind, Severity severity, String subject, String message) {
        if (events.size() < 10_000) {
            events.add(message);
        }
    }

    void configure(String broker, long reserveBytes) {
        settings = settings(broker, reserveBytes);
        access.apply(settings);
        engine.apply(snapshot());
        exchange.configure(settings.broker());
    }

    private ConfigSnapshot snapshot() {
        return new ConfigSnapshot(settings, List.of(), List.of(), true, List.of());
    }

    void startEngine() throws IOException {
        Engine.Setup setup = new Engine.Setup(
                disk,
                Path.of("/data"),
                Path.of("/data/history"),
                "hub",
                1 << 30,
                JournalOptions.DEFAULT.withSegmentBytes(16 << 10).withRecentBytes(8 << 10),
                new HistoryOptions(256 << 10),
                clock);
        engine = Engine.start(setup, snapshot(), new Plugins(this::record), this::record);
    }

    void startBroker() throws IOException {
        loop = new LinkedBlockingQueue<>();
        exchange = Exchange.start(
                new Exchange.Services(engine.brokerStorage(), access, this::record, clock, heapBytes),
                settings.broker(),
                loop::add);
    }

    /** Ends the hub without a word to anyone. */
    void stopDead(boolean powerCut) {
        if (powerCut) {
            disk.cutPower();
        } else {
            disk.kill();
        }
        devices.forEach(Device::forgetConnection);
        exchange.close();
        try {
            engine.close();
        } catch (IOException expected) {
            // Nothing can be written any more.
        }
        disk = disk.restart();
    }

    void crash(boolean powerCut) throws IOException {
        stopDead(powerCut);
        startEngine();
        startBroker();
    }

    Device device(String clientId, Protocol protocol) {
        Device device = new Device(this, clientId, protocol);
        devices.add(device);
        return device;
    }

    /** Runs the loop's next task, if one comes at once. */
    boolean step() {
        try {
            Runnable task = loop.poll(1, TimeUnit.MILLISECONDS);
            if (task != null) {
                task.run();
            }
            return task != null;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs the loop and the devices until the condition holds. */
    void until(String what, BooleanSupplier condition) {
        Deadline deadline = Deadline.in(PATIENCE);
        while (!condition.getAsBoolean()) {
            assertThat(deadline.passed())
                    .as(() -> "too long a wait for " + what + ", after " + events)
                    .isFalse();
            step();
            devices.forEach(Device::readAll);
        }
    }

    /** Returns once all that is on its way to the journal has come back. */
    void settle() {
        until("the journal", exchange.settle()::isDone);
    }

    void checkpoint() {
        settle();
        until("a checkpoint", exchange.checkpoint()::isDone);
    }

    /** Lets time pass on the clock, and has the broker notice. */
    void pass(Duration time) {
        settle();
        ahead = ahead.plus(time);
        tick(10);
        settle();
        settle();
    }

    /** From now on only {@link #pass} moves the broker's time. */
    void stopClock() {
        stoppedAt = Instant.now();
    }

    void tick(int times) {
        for (int i = 0; i < times; i++) {
            exchange.tick();
        }
    }

    void store(Origin origin, String topic, String payload, boolean retained) throws IOException {
        byte[] bytes = payload.getBytes(UTF_8);
        assertThat(engine.publish(origin, new Message(topic, bytes, Qos.AT_LEAST_ONCE, retained), bytes.length))
                .isEmpty();
    }

    long count(BrokerCounter counter) {
        return exchange.reports().load().counters().get(counter);
    }

    List<BrokerControl.SessionAway> away() throws IOException {
        settle();
        return exchange.reports()
                .sessionsAway(new BrokerControl.Query("", "", 100))
                .finish()
                .rows();
    }

    @Override
    public void close() throws IOException {
        disk.releaseSyncs();
        exchange.close();
        engine.close();
        access.close();
        assertThat(events).noneMatch(event -> event.contains("The broker failed"));
    }
}
