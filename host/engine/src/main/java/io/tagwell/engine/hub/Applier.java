package io.tagwell.engine.hub;

import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.decoders.Decoders;
import io.tagwell.engine.delivery.Deliveries;
import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.history.Stores;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.sources.Sources;
import io.tagwell.engine.threads.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts configurations in force in the engine's parts, one at a time, and at last stops what they started. Thread-safe. */
final class Applier {
    private static final Duration STOP_TIME = Duration.ofSeconds(6);

    /** Those that take settings or records. */
    record Parts(
            JournalKeeper keeper,
            Stores stores,
            Cleanup cleanup,
            Ingest ingest,
            Sources sources,
            Decoders decoders,
            Deliveries deliveries) {}

    private final Engine.Setup setup;
    private final Parts parts;
    private final Chores chores;
    private final ReentrantLock applying = new ReentrantLock();
    /** A configuration that could not be put in force whole, for want of a working disk. */
    private volatile @Nullable ConfigSnapshot unapplied;

    private volatile @Nullable Restored restored;
    private volatile boolean stopped;

    /** @param restored if given, no source or destination runs until {@link #resume} */
    Applier(Engine.Setup setup, Parts parts, Chores chores, @Nullable Restored restored) {
        this.setup = setup;
        this.parts = parts;
        this.chores = chores;
        this.restored = restored;
    }

    /** Asks for the configuration only when its turn has come, so that an older one never follows a newer. */
    void apply(Supplier<ConfigSnapshot> newest) {
        applying.lock();
        try {
            putInForce(newest.get());
        } finally {
            applying.unlock();
        }
    }

    /** Tries the last configuration again, if a part of it failed. */
    void applyAgain() {
        if (unapplied != null && applying.tryLock()) {
            try {
                Optional.ofNullable(unapplied).ifPresent(this::putInForce);
            } finally {
                applying.unlock();
            }
        }
    }

    /** Readers get their cursors before anything new can come in. */
    private void putInForce(ConfigSnapshot config) {
        if (stopped) {
            return;
        }
        HubSettings settings = config.settings();
        parts.keeper.reserve(settings.diskReserveBytes());
        parts.stores.configure(settings.historian());
        parts.cleanup.configure(settings.retention());
        chores.attempt("watch the disk", parts.keeper::watchDisk);
        boolean decoding = chores.attempt("start the decoders", () -> {
            parts.decoders.apply(settings);
            parts.ingest.allowSparkplugCommands(settings.sparkplug().get(SparkplugSettings.ALLOW_COMMANDS));
            parts.ingest.configure(settings.ingest());
        });
        ConfigSnapshot records = restored == null ? config : config.stopped(Restored.HOLD);
        boolean delivering = chores.attempt("start the destinations", () -> parts.deliveries.apply(records));
        if (config.recordsKnown()) {
            parts.sources.apply(records.sources());
        }
        unapplied = decoding && delivering ? null : config;
    }

    Optional<Restored> restored() {
        return Optional.ofNullable(restored);
    }

    /** Lets a restored hub's sources and destinations run, for good. False if they were not waiting for that. */
    boolean resume(Supplier<ConfigSnapshot> newest) throws IOException {
        applying.lock();
        try {
            if (restored == null) {
                return false;
            }
            Restored.clear(setup.disk(), setup.data());
            restored = null;
            putInForce(newest.get());
            return true;
        } finally {
            applying.unlock();
        }
    }

    /** Stops every source, decoder and destination, side by side. A change that is stuck does not hold it up. */
    void stop() {
        stopped = true;
        Deadline deadline = Deadline.in(STOP_TIME);
        boolean locked = tryLock(deadline);
        List<Supervisor> running = Stream.of(
                        parts.sources.running(), parts.decoders.running(), parts.deliveries.running())
                .flatMap(List::stream)
                .toList();
        running.forEach(Supervisor::requestStop);
        running.forEach(supervisor -> supervisor.awaitStop(deadline));
        if (locked) {
            applying.unlock();
        }
    }

    private boolean tryLock(Deadline deadline) {
        try {
            return applying.tryLock(deadline.left().toMillis() / 2, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
