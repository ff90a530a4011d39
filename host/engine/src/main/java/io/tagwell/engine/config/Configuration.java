package io.tagwell.engine.config;

import io.tagwell.api.Severity;
import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.threads.Threads;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The configuration of a running hub: what the files, the environment and the loaded plugins come to. Thread-safe.
 * Changes happen one at a time, and reading never waits for one.
 */
public final class Configuration implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    /** Reading the files, unlike asking the system for events, also works on network shares and container mounts. */
    private static final Duration POLL = Duration.ofMillis(150);

    private static final String FIRST_SETTINGS = """
            // The hub's own settings. Every key is optional, and a saved change is read at once.
            {
            }
            """;
    private static final String FIRST_RECORDS = """
            // Broker definitions, sources and destinations ("bridges"). A saved change is read at once.
            {
              "brokers": {},
              "sources": {},
              "bridges": {}
            }
            """;

    /** A rewrite of a file, which gives what to reply. */
    interface Edit<T> {
        T run() throws IOException;
    }

    private final ConfigFiles files;
    private final Events events;
    private final List<Consumer<ConfigSnapshot>> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(Threads.named("config-watcher"));

    private volatile ConfigSnapshot snapshot =
            new ConfigSnapshot(HubSettings.DEFAULTS, List.of(), List.of(), false, List.of());
    private Set<Finding> reported = Set.of();
    private List<Object> stateRead = List.of();
    private List<Object> statePolled = List.of();
    private boolean closed;

    private Configuration(ConfigFiles files, Events events) {
        this.files = files;
        this.events = events;
    }

    /** Creates the folders and files that are missing, and reads them. No fault within a file makes this fail. */
    public static Configuration open(
            Path home, Map<String, String> environment, Plugins plugins, Events events, Disk disk) throws IOException {
        disk.createDirectories(home.resolve("config"));
        disk.createDirectories(home.resolve("config/model"));
        disk.createDirectories(home.resolve("deploy"));
        ConfigFiles files = new ConfigFiles(home, environment, plugins, disk);
        if (!files.settingsFile.exists()) {
            files.settingsFile.write(FIRST_SETTINGS);
        }
        if (!files.recordsFile.exists()) {
            files.recordsFile.write(FIRST_RECORDS);
        }
        Configuration configuration = new Configuration(files, events);
        configuration.reload();
        plugins.onChange(configuration::rebind);
        // For a plugin that arrived between those two.
        configuration.rebind();
        return configuration;
    }

    /** Checks a home's files with the rules of these plugins, and writes nothing. A missing plugin is an error here. */
    public static List<Finding> validate(Path home, Map<String, String> environment, Plugins plugins) {
        if (!Files.isDirectory(home)) {
            return List.of(new Finding("config", "", "There is no home folder at " + home, true));
        }
        ConfigFiles files = new ConfigFiles(home, environment, plugins, new LocalDisk());
        files.read(true);
        ConfigFiles.Outcome outcome = files.bind();
        Stream<Finding> certificates = TlsFiles.check(
                        home, outcome.snapshot().settings().tls())
                .stream()
                .map(problem -> Finding.of(ConfigFile.SETTINGS, "", problem));
        return Stream.concat(
                        Stream.concat(outcome.findings().stream(), certificates), outcome.missingPlugins().stream())
                .toList();
    }

    /** A fault in {@code settings.config} that may keep the encryption that it asks for from being in force. */
    public synchronized Optional<Finding> encryptionFault() {
        return files.encryptionFault();
    }

    public ConfigSnapshot snapshot() {
        return snapshot;
    }

    /**
     * Adds a listener for each later snapshot that differs from the one before. Listeners run one at a time, on the
     * thread that caused the change, so an edit or a plugin's removal has taken effect when it returns.
     */
    public void onChange(Consumer<ConfigSnapshot> listener) {
        listeners.add(listener);
    }

    /** Gives a listener the present snapshot and then each change, with none missed or out of order. */
    public synchronized void follow(Consumer<ConfigSnapshot> listener) {
        listener.accept(snapshot);
        onChange(listener);
    }

    /** Starts reloading the files when they are saved. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws, and ends with the executor.
    public void watch() {
        watcher.scheduleWithFixedDelay(this::poll, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    public RecordEditor<SourceConfig.Binding> sources() {
        return RecordEditor.ofSources(this, files);
    }

    public RecordEditor<DestinationConfig.Binding> destinations() {
        return RecordEditor.ofDestinations(this, files);
    }

    /** A draft of a definition is bound as an MQTT source without subscriptions, whose factory can check it. */
    public RecordEditor<SourceConfig.Binding> brokers() {
        return RecordEditor.ofBrokers(this, files);
    }

    public PasswordKeeper historianPasswords() {
        return new PasswordKeeper() {
            @Override
            public String seal(String password) throws IOException {
                boolean owned = files.settingsOverrides
                        .owner(HistorianSection.PASSWORD_PATH)
                        .isPresent();
                try {
                    return owned ? "" : files.secrets.encrypt(password);
                } catch (ConfigException damagedKey) {
                    // The settings' own password will have to do.
                    return "";
                }
            }

            @Override
            public Optional<String> open(String sealed) {
                return files.secrets.decrypt(sealed, HistorianSection.PASSWORD_PATH, new ProblemList());
            }
        };
    }

    public SettingsEditor settings() {
        return new SettingsEditor(this, files);
    }

    /** Waits for a change in progress. No listener runs afterwards. */
    @Override
    public synchronized void close() {
        closed = true;
        watcher.shutdown();
    }

    /** Runs the work between changes: none is half written, or half in force. */
    public synchronized void whileUnchanged(Snapshot.Meanwhile work) throws IOException {
        work.run();
    }

    /** Makes an edit, with no other change in between, and puts it in force. */
    synchronized <T> T edit(Edit<T> edit) throws IOException {
        if (closed) {
            throw new ConfigException.Conflict("The hub is stopping");
        }
        T reply = edit.run();
        reload();
        return reply;
    }

    void audit(String subject, String message) {
        Actor.audit(events, subject, message);
    }

    synchronized void reload() {
        // Taken first: a save between this and the reading is then seen as a change.
        stateRead = files.state();
        files.read(false);
        rebind();
    }

    /** Waits for two polls to agree, so that an editor's truncating or renaming raises no false alarm. */
    private synchronized void poll() {
        try {
            List<Object> state = files.state();
            if (state.equals(statePolled) && !state.equals(stateRead)) {
                reload();
            }
            statePolled = state;
        } catch (RuntimeException | Error e) {
            failed("The configuration could not be reloaded", e);
        }
    }

    private synchronized void rebind() {
        if (closed) {
            return;
        }
        ConfigFiles.Outcome outcome = files.bind();
        report(outcome.findings());
        ConfigSnapshot before = snapshot;
        snapshot = outcome.snapshot();
        if (!before.fileErrors().isEmpty() && snapshot.fileErrors().isEmpty()) {
            events.info(Events.HUB, "The configuration files are sound again, and in force");
        }
        if (!snapshot.equals(before)) {
            for (Consumer<ConfigSnapshot> listener : listeners) {
                try {
                    listener.accept(snapshot);
                } catch (RuntimeException e) {
                    failed("A part of the hub could not take the new configuration", e);
                }
            }
        }
    }

    /** Each finding is an event once, for as long as it lasts. */
    private void report(List<Finding> findings) {
        for (Finding finding : findings) {
            if (!reported.contains(finding)) {
                String[] path = finding.path().split(":", 3);
                boolean ofRecord = finding.file().equals(ConfigFile.RECORDS)
                        && path.length > 1
                        && !path[0].equals(Section.BROKERS.key);
                Severity severity = finding.error() ? Severity.ERROR : Severity.WARNING;
                events.add(Events.Kind.ERROR, severity, ofRecord ? path[1] : Events.HUB, finding.toString());
            }
        }
        reported = Set.copyOf(findings);
    }

    private void failed(String what, Throwable cause) {
        LOG.error(what, cause);
        events.error(Events.HUB, what + ". The log has the cause");
    }
}
