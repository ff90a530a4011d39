package io.tagwell.engine.hub;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.broker.LocalBrokerStorage;
import io.tagwell.engine.broker.RunningBroker;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.config.PasswordKeeper;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.PluginWills;
import io.tagwell.engine.decoders.Decoders;
import io.tagwell.engine.delivery.Deliveries;
import io.tagwell.engine.delivery.lanes.SeedRecovery;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.history.Stores;
import io.tagwell.engine.history.Trends;
import io.tagwell.engine.ingest.Admission;
import io.tagwell.engine.ingest.FutureOutcome;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.routing.RejectFeed;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.routing.Traffic;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.sources.Sources;
import io.tagwell.engine.transfer.Imports;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.embedded.HistoryOptions;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running data path: ingest, the journal, and all that follows it. It knows nothing of files of configuration. */
public final class Engine implements Closeable {
    /**
     * Where the engine keeps its data, and its sizes.
     *
     * @param heapBytes what the number of series, and the memory of deliveries, are limited by
     */
    public record Setup(
            Disk disk,
            Path data,
            Path history,
            String hubId,
            long heapBytes,
            JournalOptions journalOptions,
            HistoryOptions historyOptions,
            Clock clock) {
        Path journal() {
            return data.resolve("journal");
        }
    }

    private final Storage storage;
    private final RejectFeed rejects;
    private final Models models;
    private final Router router;
    private final Historian historian;
    private final Stores stores;
    private final Cleanup cleanup;
    private final Imports imports;
    private final Clock clock;
    private final Ingest ingest;
    private final RunningBroker broker = new RunningBroker();
    private final LocalBrokerStorage brokerStorage;
    private final JournalKeeper keeper;
    private final PluginWills wills;
    private final Sources sources;
    private final Decoders decoders;
    private final Deliveries deliveries;
    private final Chores chores;
    private final Applier applier;

    private Engine(
            Setup setup,
            Storage storage,
            @Nullable Restored restored,
            Admission admission,
            HistorianSettings history,
            PasswordKeeper passwords,
            Plugins plugins,
            Events events)
            throws IOException {
        this.storage = storage;
        chores = new Chores(events);
        Journal<JournalRecord> journal = storage.journal();
        rejects = new RejectFeed(storage.state());
        models = new Models(journal, storage.state(), events, setup.clock());
        Traffic traffic = new Traffic(storage.state(), setup.clock());
        router = new Router(
                journal,
                storage.dictionary(),
                storage.values(),
                rejects,
                traffic,
                models::routed,
                events,
                setup.heapBytes());
        storage.opened().push(router::close);
        Runnable recovered = models.onChange(new SeedRecovery(storage.state(), models, storage.dictionary(), events));
        router.start();
        recovered.run();
        historian = new Historian(storage.active(), journal, events);
        storage.opened().push(historian::close);
        stores = new Stores(storage.forStores(setup, passwords), storage.active(), historian, history, events);
        storage.opened().push(stores::close);
        historian.start();
        stores.start();
        clock = setup.clock();
        cleanup = new Cleanup(
                historian,
                storage.history(),
                storage.dictionary(),
                storage.values(),
                storage.state(),
                clock,
                System::nanoTime,
                events);
        imports = new Imports(
                setup.disk(),
                setup.data().resolve("uploads"),
                storage.dictionary(),
                storage.values(),
                historian,
                cleanup,
                admission);
        ingest = new Ingest(journal, storage.dictionary(), router, admission, events, setup.clock());
        brokerStorage = new LocalBrokerStorage(journal, storage.state(), storage.dictionary(), ingest, traffic, events);
        router.hold(brokerStorage::pins);
        keeper =
                new JournalKeeper(setup, storage, router, rejects, models, historian, brokerStorage, admission, events);
        wills = new PluginWills(storage.state(), ingest);
        HubServices services = new HubServices(
                setup.hubId(),
                setup.data().resolveSibling(""),
                journal,
                storage.state(),
                storage.dictionary(),
                router,
                models,
                ingest,
                broker,
                wills,
                events,
                setup.clock());
        sources = new Sources(services);
        decoders = new Decoders(services, plugins, sources, storage.stateDamaged());
        deliveries = new Deliveries(services, historian, setup.heapBytes(), storage.stateDamaged());
        applier = new Applier(
                setup,
                new Applier.Parts(keeper, stores, cleanup, ingest, sources, decoders, deliveries),
                chores,
                restored);
    }

    /** Recovers what is stored, and puts the configuration in force. */
    public static Engine start(Setup setup, ConfigSnapshot config, Plugins plugins, Events events) throws IOException {
        return start(setup, config, models -> {}, PasswordKeeper.NONE, plugins, events);
    }

    /** @param firstModels brings the models up to date, before anything new can come in */
    public static Engine start(
            Setup setup,
            ConfigSnapshot config,
            Consumer<Models> firstModels,
            PasswordKeeper passwords,
            Plugins plugins,
            Events events)
            throws IOException {
        Admission admission = new Admission();
        Optional<Restored> restored = Restored.find(setup.disk(), setup.data());
        Storage storage = Storage.open(setup, restored, admission, events);
        Engine engine;
        try {
            engine = new Engine(
                    setup,
                    storage,
                    restored.orElse(null),
                    admission,
                    config.settings().historian(),
                    passwords,
                    plugins,
                    events);
            firstModels.accept(engine.models);
        } catch (IOException | RuntimeException e) {
            try (storage) {
                throw e;
            }
        }
        engine.chores.attempt("finish an import", engine.imports::settleInterrupted);
        if (storage.stateDamaged()) {
            // No rule names this format, so applying the configuration would not give it its cursor back.
            engine.expectDecoder(SparkplugSettings.FORMAT);
        }
        engine.apply(config);
        // Only now: every stored cursor is open, so trimming cannot take what one of them needs.
        engine.startChores();
        return engine;
    }

    private void startChores() {
        chores.every("watch the disk", keeper::watchDisk);
        chores.every("watch over ingest", () -> {
            // In this order, or a failed commit would be over before the decoders heard of it.
            decoders.tick();
            ingest.tick();
            wills.tick();
        });
        chores.every("tidy the journal", keeper::tidy);
        chores.every("thin the journal", keeper::thin);
        chores.every("delete old history", () -> {
            imports.settleInterrupted();
            cleanup.tick();
        });
        chores.every("save the cursors", deliveries::tick);
        chores.every(Duration.ofSeconds(1), "apply the configuration", applier::applyAgain);
    }

    /** Why a part of the data path stands still, where the fault lies with the hub itself. It is tried again. */
    public Optional<String> defect() {
        return router.defect().or(historian::defect).or(chores::defect);
    }

    /** Puts a configuration in force. */
    public void apply(ConfigSnapshot config) {
        apply(() -> config);
    }

    /** See {@link Applier#apply}. */
    void apply(Supplier<ConfigSnapshot> newest) {
        applier.apply(newest);
    }

    /** See {@link Decoders#expect}. */
    void expectDecoder(String format) {
        chores.attempt("start the decoders", () -> decoders.expect(format));
    }

    /** Stores one message, and returns once it is on disk: with the reason if it was refused. */
    public Optional<String> publish(Origin origin, Message message, long payloadBytes) throws IOException {
        if (payloadBytes > Message.MAX_PAYLOAD_BYTES) {
            refuse(origin, message, payloadBytes, Ingest.TOO_LARGE);
            return Optional.of(Ingest.TOO_LARGE);
        }
        return await(outcome -> ingest.inlet(origin).acceptInTurn(message, outcome));
    }

    /** Returns once the message is in the reject feed. */
    public void refuse(Origin origin, Message message, long payloadBytes, String reason) throws IOException {
        await(outcome -> ingest.inlet(origin).refuse(message, payloadBytes, reason, outcome));
    }

    private static Optional<String> await(Consumer<Outcome> handOver) throws IOException {
        FutureOutcome outcome = new FutureOutcome();
        handOver.accept(outcome);
        return outcome.await();
    }

    /** Topics and their current values, with everything that was acknowledged before the call. */
    public SeriesDictionary series() throws IOException {
        router.awaitTail();
        return storage.dictionary();
    }

    /** The reject feed, with every refusal that was answered before the call. */
    public RejectFeed rejects() throws IOException {
        router.awaitTail();
        return rejects;
    }

    /** The router, once it has routed everything that was acknowledged before the call. */
    public Router router() throws IOException {
        router.awaitTail();
        return router;
    }

    public Models models() {
        return models;
    }

    RunningBroker broker() {
        return broker;
    }

    public Ingest ingest() {
        return ingest;
    }

    public BrokerStorage brokerStorage() {
        return brokerStorage;
    }

    public Stores stores() {
        return stores;
    }

    public Historian historian() {
        return historian;
    }

    /** Sees everything that was acknowledged before the call. */
    public Trends trends() throws IOException {
        return historian.trends(clock.instant());
    }

    /** Retention and deleted topics, with everything that was acknowledged before the call. */
    public Cleanup cleanup() throws IOException {
        router.awaitTail();
        return cleanup;
    }

    public Imports imports() {
        return imports;
    }

    public Sources sources() {
        return sources;
    }

    public Decoders decoders() {
        return decoders;
    }

    public Deliveries deliveries() {
        return deliveries;
    }

    /** Returns once all that was acknowledged is in sealed files. The backlogs in the journal are thinned next. */
    public void seal() throws IOException {
        keeper.seal();
    }

    /** See {@link Storage#backUp}. */
    void backUp(Backup backup, String historyPath, Snapshot.Meanwhile meanwhile) throws IOException {
        storage.backUp(backup, historyPath, decoders, meanwhile);
    }

    /** The backup that this hub was restored from, until it is resumed. */
    public Optional<Restored> restored() {
        return applier.restored();
    }

    /** See {@link Applier#resume}. */
    boolean resume(Supplier<ConfigSnapshot> newest) throws IOException {
        return applier.resume(newest);
    }

    public DiskStatus disk() throws IOException {
        return keeper.status();
    }

    /** Nothing depends on getting through this: it only spares the next start some work, and others some repeats. */
    @Override
    public void close() throws IOException {
        applier.stop();
        ingest.admission().close();
        try (storage) {
            chores.stop();
            chores.attempt("save the cursors", deliveries::save);
            chores.attempt("delete the published wills", wills::tick);
            chores.attempt("save the current values", keeper::checkpoint);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
