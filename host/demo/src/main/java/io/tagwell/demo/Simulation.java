package io.tagwell.demo;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.demo.devices.Broker;
import io.tagwell.demo.devices.Device;
import io.tagwell.demo.devices.EdgeNode;
import io.tagwell.demo.devices.JsonDevice;
import io.tagwell.demo.plant.Production;
import io.tagwell.demo.plant.Services;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.threads.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plant's devices, on the built-in broker's plain port. One thread at a time. Times are in seconds since 1970. */
final class Simulation implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Simulation.class);

    /** Counted from the start, so that a short visit sees it too. */
    private static final long FIRST_DEATH = 45;

    private static final long DEAD_FOR = 20;
    private static final long DEATH_EVERY = 300;

    private final Hub hub;
    private final String secret;
    private final long started;
    private final Device coldStore = new EdgeNode("cold-store", Services.COLD_STORE, Services::coldStoreLostPower);
    private final List<Device> devices = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("demo-device"));

    Simulation(Hub hub, String secret, long started) throws IOException {
        this.hub = hub;
        this.secret = secret;
        this.started = started;
        devices.add(new EdgeNode("utilities", Services.UTILITIES, second -> false));
        devices.add(coldStore);
        Production.MACHINES.forEach(machine -> devices.add(new JsonDevice(machine)));
        for (Device device : devices) {
            device.heardAt(newestOf(device));
        }
    }

    private long newestOf(Device device) throws IOException {
        Topic topic = hub.engine().series().topic(device.topic());
        return topic == null
                ? 0
                : TimeUnit.MICROSECONDS.toSeconds(topic.series().stream()
                        .map(Series::currentInMemory)
                        .filter(Objects::nonNull)
                        .mapToLong(CurrentValue::newestMicros)
                        .max()
                        .orElse(0));
    }

    /** A device that is turned away tries again the next time, as a real one would. */
    void step(long second) throws IOException {
        Optional<Broker> broker = broker();
        if (broker.isEmpty()) {
            return;
        }
        boolean coldStoreDead = Math.floorMod(second - started - FIRST_DEATH, DEATH_EVERY) < DEAD_FOR;
        forEachDevice(device -> {
            try {
                if (coldStoreDead && device.equals(coldStore)) {
                    device.beDead(second);
                } else {
                    device.report(broker.get(), second);
                }
            } catch (SetupException | UnavailableException e) {
                LOG.debug("The demo's device for {} cannot report", device.topic(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Side by side, since connecting and closing are mostly waiting. */
    private void forEachDevice(Consumer<Device> work) {
        CompletableFuture.allOf(devices.stream()
                        .map(device -> CompletableFuture.runAsync(() -> work.accept(device), threads))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private Optional<Broker> broker() throws IOException {
        Optional<BrokerControl> running = hub.broker();
        if (running.isEmpty()) {
            return Optional.empty();
        }
        for (var listener : running.get().status().listeners()) {
            if (listener.scheme().equals("mqtt")) {
                String host =
                        InetAddress.getByName(listener.host()).isAnyLocalAddress() ? "127.0.0.1" : listener.host();
                return Optional.of(new Broker(host, listener.port(), Setup.CLIENT, secret));
            }
        }
        return Optional.empty();
    }

    /** Whether the hub has every device's values up to this time. */
    boolean isHeardUpTo(long second) throws IOException {
        for (Device device : devices) {
            if (newestOf(device) < second) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        forEachDevice(Device::close);
        threads.shutdown();
    }
}
