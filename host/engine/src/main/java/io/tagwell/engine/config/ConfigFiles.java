package io.tagwell.engine.config;

import io.tagwell.engine.plugins.Plugins;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.store.disk.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last good reading of both files, and what it comes to with the plugins of the moment. Not thread-safe. */
final class ConfigFiles {
    /**
     * @param findings of both files and all their records
     * @param missingPlugins what is no fault in a running hub, where a plugin may yet arrive
     */
    record Outcome(ConfigSnapshot snapshot, List<Finding> findings, List<Finding> missingPlugins) {}

    final Path home;
    final ConfigFile settingsFile;
    final ConfigFile recordsFile;
    final Overrides settingsOverrides;
    final SecretBox secrets;
    final Plugins plugins;

    private final ConfigFile keyFile;
    private final Overrides environment;

    // These three are read without the lock, by views and drafts.
    private volatile @Nullable SettingsInForce settings;
    private volatile @Nullable Records records;
    private volatile Map<Object, List<Problem>> verdicts = Map.of();

    private @Nullable Finding settingsFault;
    private @Nullable Finding recordsFault;

    ConfigFiles(Path home, Map<String, String> environment, Plugins plugins, Disk disk) {
        this.home = home;
        this.settingsFile = new ConfigFile(disk, home, ConfigFile.SETTINGS);
        this.recordsFile = new ConfigFile(disk, home, ConfigFile.RECORDS);
        this.keyFile = new ConfigFile(disk, home, ConfigFile.SECRET_KEY);
        this.secrets = new SecretBox(keyFile);
        this.environment = Overrides.of(environment);
        this.settingsOverrides = this.environment.under("settings");
        this.plugins = plugins;
    }

    /** Equal for as long as the files are. Any thread. */
    List<Object> state() {
        return List.of(settingsFile.state(), recordsFile.state(), keyFile.state());
    }

    /** @param missingIsEmpty whether a file that is not there counts as the empty one that a start would make */
    void read(boolean missingIsEmpty) {
        try {
            Document file = missingIsEmpty && !settingsFile.exists() ? Document.EMPTY : settingsFile.parse();
            settings = SettingsInForce.of(file, settingsOverrides, secrets, settings);
            settingsFault = null;
        } catch (UnreadableException e) {
            settingsFault = e.in(ConfigFile.SETTINGS);
        }
        try {
            records = recordsOf(missingIsEmpty && !recordsFile.exists() ? Document.EMPTY : recordsFile.parse());
            recordsFault = null;
        } catch (UnreadableException e) {
            recordsFault = e.in(ConfigFile.RECORDS);
        }
    }

    Records recordsOf(Document file) throws UnreadableException {
        return Records.of(file, environment, secrets, plugins);
    }

    SettingsInForce settings() {
        SettingsInForce read = settings;
        return read != null ? read : SettingsInForce.unknown(settingsOverrides);
    }

    /** A fault that may keep the encryption that the operator asked for from being in force. */
    Optional<Finding> encryptionFault() {
        if (settingsFault != null) {
            return TlsSection.mayBeIn(settingsFile) ? Optional.of(settingsFault) : Optional.empty();
        }
        return settings().problems().stream()
                .filter(TlsSection::concernsEncryption)
                .map(problem -> Finding.of(ConfigFile.SETTINGS, "", problem))
                .findFirst();
    }

    Optional<Records> records() {
        return Optional.ofNullable(records);
    }

    RecordBinder binder() {
        return new RecordBinder(settings().settings().queue().backpressureMode(), verdicts);
    }

    Outcome bind() {
        SettingsInForce hub = settings();
        List<Finding> findings = new ArrayList<>();
        List<Finding> missing = new ArrayList<>();
        Stream.of(settingsFault, recordsFault).filter(Objects::nonNull).forEach(findings::add);
        hub.problems().forEach(problem -> findings.add(Finding.of(ConfigFile.SETTINGS, "", problem)));
        hub.unknownFormats(plugins).forEach(problem -> missing.add(Finding.of(ConfigFile.SETTINGS, "", problem)));
        if (!hub.ignored().isEmpty()) {
            String notice = "These sections belong to Timebase and are ignored: " + String.join(", ", hub.ignored());
            findings.add(new Finding(ConfigFile.SETTINGS, "", notice, false));
        }
        Records known = records;
        if (known == null) {
            return new Outcome(
                    new ConfigSnapshot(hub.settings(), List.of(), List.of(), false, errors(findings)),
                    findings,
                    missing);
        }
        known.unknownSections().forEach(problem -> findings.add(Finding.of(ConfigFile.RECORDS, "", problem)));
        each(known, Section.BROKERS, (record, overrides) -> record, findings, missing);
        List<String> fileErrors = errors(findings);
        RecordBinder binder = binder();
        List<SourceConfig> sources = each(known, Section.SOURCES, binder::source, findings, missing);
        List<DestinationConfig> destinations =
                each(known, Section.DESTINATIONS, binder::destination, findings, missing);
        verdicts = binder.verdicts();
        return new Outcome(
                new ConfigSnapshot(hub.settings(), sources, destinations, true, fileErrors), findings, missing);
    }

    private static <T> List<T> each(
            Records records,
            Section section,
            BiFunction<Resolved, Overrides, T> bind,
            List<Finding> findings,
            List<Finding> missing) {
        List<T> bound = new ArrayList<>();
        for (String id : records.ids(section)) {
            Resolved record = records.resolve(section, id);
            Overrides overrides = records.overrides(section, id);
            bound.add(bind.apply(record, overrides));
            String path = Names.join(section.key, id);
            RecordBinder.explained(record, overrides)
                    .all()
                    .forEach(problem -> findings.add(Finding.of(ConfigFile.RECORDS, path, problem)));
            if (section != Section.BROKERS
                    && record.plugin() == null
                    && !record.type().isEmpty()) {
                missing.add(Finding.of(ConfigFile.RECORDS, path, records.noPlugin(section, record.type())));
            }
        }
        return List.copyOf(bound);
    }

    private static List<String> errors(List<Finding> findings) {
        return findings.stream().filter(Finding::error).map(Finding::toString).toList();
    }
}
