package io.tagwell.engine.hub;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.engine.access.Access;
import io.tagwell.engine.access.AdminToken;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.Configuration;
import io.tagwell.engine.config.Finding;
import io.tagwell.engine.config.HubIdentity;
import io.tagwell.engine.events.EventLog;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.model.live.ModelFiles;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.history.embedded.HistoryOptions;
import io.tagwell.store.journal.JournalOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A running hub: the engine, with the configuration, identity, events and access of its home folder. */
public final class Hub implements Closeable {
    private final Path home;
    private final Instant started = Instant.now();
    private final EventLog events;
    private final Plugins plugins;
    private final PluginWait pluginWait;
    private final HubIdentity identity;
    private final AdminToken adminToken;
    private final Configuration configuration;
    private final String historianPath;
    private final ServerTls tls;
    private final Access access;
    private final ModelFiles modelFiles;
    private final Engine engine;

    private Hub(Path home, Map<String, String> environment, Disk disk, EventLog events) throws IOException {
        this.home = home;
        this.events = events;
        plugins = new Plugins(events);
        pluginWait = new PluginWait(events);
        identity = HubIdentity.open(home, disk);
        adminToken = AdminToken.open(home, disk);
        configuration = Configuration.open(home, environment, plugins, events, disk);
        ConfigSnapshot first = configuration.snapshot();
        historianPath = first.settings().historian().path();
        Engine.Setup setup = new Engine.Setup(
                disk,
                home.resolve("data"),
                home.resolve(historianPath),
                identity.id(),
                Runtime.getRuntime().maxMemory(),
                JournalOptions.DEFAULT,
                HistoryOptions.DEFAULT,
                Clock.systemUTC());
        if (!first.fileErrors().isEmpty() && disk.exists(setup.journal()) && !disk.exists(setup.history())) {
            throw new IOException("History is not in its default folder, so the configuration must be mended first: "
                    + first.fileErrors().get(0));
        }
        Optional<Restored> restored = Restored.find(disk, setup.data());
        if (restored.isPresent()) {
            restored.get().requireHistoryAt(disk, home, setup.history());
        }
        Optional<Finding> encryptionFault = configuration.encryptionFault();
        if (encryptionFault.isPresent()) {
            throw new IOException(
                    "The hub does not start while its TLS settings are in doubt: " + encryptionFault.get());
        }
        tls = ServerTls.open(home, disk, first.settings(), events, setup.clock());
        access = Access.open(home, disk, first.settings(), events, setup.clock());
        try {
            AtomicReference<ModelFiles> opened = new AtomicReference<>();
            engine = Engine.start(
                    setup,
                    first,
                    models -> opened.set(ModelFiles.open(home, disk, models, events)),
                    configuration.historianPasswords(),
                    plugins,
                    pluginWait);
            modelFiles = requireNonNull(opened.get());
        } catch (IOException | RuntimeException e) {
            access.close();
            throw e;
        }
    }

    /** Returns once what is stored is recovered, and every subscription has its cursor. */
    public static Hub start(Path home, Map<String, String> environment) throws IOException {
        EventLog events = EventLog.open(home.resolve("data/catalog"), Clock.systemUTC());
        Hub hub;
        try {
            hub = new Hub(home, environment, new LocalDisk(), events);
        } catch (IOException | RuntimeException e) {
            events.close();
            throw e;
        }
        // No rule names this format, and on the very first start its messages can come before its plugin.
        hub.engine.expectDecoder(SparkplugSettings.FORMAT);
        // These two come first, so that later listeners find the new rights and certificate in force.
        hub.configuration.onChange(snapshot -> hub.access.apply(snapshot.settings()));
        hub.configuration.onChange(snapshot -> hub.tls.apply(snapshot.settings()));
        hub.tls.watch();
        hub.configuration.onChange(hub.engine::apply);
        // A decoder's coming or going changes no record, so the configuration does not tell of it.
        hub.plugins.onChange(() -> hub.engine.apply(hub.configuration::snapshot));
        hub.configuration.watch();
        hub.modelFiles.watch();
        events.info(Events.HUB, "Started");
        return hub;
    }

    /** Call once the plugins that were there at the start are loaded. */
    public void pluginsLoaded() {
        pluginWait.end(engine);
    }

    /** What the operator should know of the hub as a whole. */
    public List<String> warnings() throws IOException {
        List<String> warnings = new ArrayList<>(configuration.snapshot().fileErrors());
        engine.restored().ifPresent(backup -> warnings.add(Restored.HOLD));
        warnings.addAll(tls.warnings());
        warnings.addAll(modelFiles.warnings());
        access.clients().warning().ifPresent(warnings::add);
        if (!configuration.snapshot().settings().historian().path().equals(historianPath)) {
            warnings.add(
                    "Historian:Path has changed. Stop the hub, move " + historianPath + " there, and start it again.");
        }
        if (engine.series().full()) {
            warnings.add(
                    "The hub holds as many series as its heap allows. New fields are forwarded but not stored: see the reject feed.");
        } else if (engine.ingest().counts().messagesPastSeriesLimit() > 0) {
            warnings.add(
                    "A topic is past the limit of 100,000 fields. New fields are forwarded but not stored: see the reject feed.");
        }
        engine.disk().warning().ifPresent(warnings::add);
        return warnings;
    }

    /** All that the hub holds at this moment. Ingest goes on, both now and while it is read. */
    public Backup backup() throws IOException {
        return HomeBackup.take(this, historianPath);
    }

    /** Starts a restored hub's sources and destinations. False if they were not waiting for that. */
    public boolean resume() throws IOException {
        return engine.resume(configuration::snapshot);
    }

    public Path home() {
        return home;
    }

    public Instant started() {
        return started;
    }

    public EventLog events() {
        return events;
    }

    public Plugins plugins() {
        return plugins;
    }

    public HubIdentity identity() {
        return identity;
    }

    public AdminToken adminToken() {
        return adminToken;
    }

    public Access access() {
        return access;
    }

    public ServerTls tls() {
        return tls;
    }

    public Configuration configuration() {
        return configuration;
    }

    public ModelFiles modelFiles() {
        return modelFiles;
    }

    public Engine engine() {
        return engine;
    }

    /** The built-in broker, once it listens or is known to be turned off. */
    public Optional<BrokerControl> broker() {
        return engine.broker().find();
    }

    public void setBroker(@Nullable BrokerControl running) {
        engine.broker().set(running);
    }

    /** The engine goes first: closing the configuration waits for a change in progress, and the engine does not. */
    @Override
    public void close() throws IOException {
        try (events;
                access;
                tls;
                configuration;
                engine;
                modelFiles) {
            events.info(Events.HUB, "Stopping");
        }
    }
}
