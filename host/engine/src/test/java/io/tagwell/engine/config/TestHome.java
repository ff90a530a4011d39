package io.tagwell.engine.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.PluginContext;
import io.tagwell.api.Severity;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A home folder with a source and a destination plugin that only validate. JSON is written with single quotes. */
final class TestHome implements AutoCloseable {
    static final Setting<Template> TOPIC =
            Setting.template("Topic", Escaping.MQTT_TOPIC).required();
    static final Setting<List<Settings>> BROKERS = Setting.groupList(
            BrokerSettings.BROKERS,
            Stream.concat(Stream.of(BrokerSettings.BROKER), BrokerSettings.ALL.stream())
                    .toList());
    static final Setting<Map<String, String>> HEADERS =
            Setting.textMap("Headers").secret();
    static final Setting<String> FILTER = Setting.text("TopicFilter").required();
    static final Setting<List<Settings>> FILTERS =
            Setting.groupList("Subscriptions", List.of(FILTER)).required();

    final Path path;
    final Map<String, String> environment = new HashMap<>();
    final List<String> events = new CopyOnWriteArrayList<>();
    final AtomicInteger validations = new AtomicInteger();
    final Plugins plugins = new Plugins(this::record);
    final DestinationFactory destination = new DestinationFactory() {
        @Override
        public DestinationDescriptor descriptor() {
            return new DestinationDescriptor(
                    "MQTT",
                    "MQTT",
                    Stream.concat(connection(HEADERS).stream(), Stream.of(BROKERS))
                            .toList(),
                    List.of(TOPIC, Setting.choice("Qos", Qos.class), Setting.flag("Retain", false)),
                    false);
        }

        @Override
        public void validate(DestinationSetup setup, Problems problems) {
            validations.incrementAndGet();
            String user = setup.settings().find(BrokerSettings.USERNAME).orElse("");
            if (user.equals("throws")) {
                throw new IllegalStateException("bad " + setup.settings().get(BrokerSettings.PASSWORD));
            } else if (user.equals("guest")) {
                problems.warning("Username", "Guests may not publish");
            }
        }

        @Override
        public Destination open(DestinationSetup setup, DestinationContext context) {
            throw new UnsupportedOperationException();
        }
    };

    private final List<Configuration> opened = new ArrayList<>();

    TestHome(Path path) {
        this.path = path;
        plugins.addDestination(destination, 1);
        plugins.addSource(
                new SourceFactory() {
                    @Override
                    public SourceDescriptor descriptor() {
                        return new SourceDescriptor("MQTT", "MQTT", connection(FILTERS));
                    }

                    @Override
                    public Source open(Settings settings, SourceContext context) {
                        throw new UnsupportedOperationException();
                    }

                    @Override
                    public void check(Settings settings, PluginContext context) {
                        throw new UnsupportedOperationException();
                    }
                },
                1);
    }

    static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text.replace('\'', '"'));
    }

    /** A sound destination with these keys, each followed by a comma, in its config. */
    static String bridge(String keys) {
        return "{'type':'MQTT','config':{" + keys + "'Subscriptions':{'all':{'TopicFilter':'a/#','Topic':'out'}}}}";
    }

    Configuration open() throws IOException {
        Configuration configuration = Configuration.open(path, environment, plugins, this::record, new LocalDisk());
        opened.add(configuration);
        return configuration;
    }

    TestHome records(String text) throws IOException {
        return write(ConfigFile.RECORDS, text);
    }

    TestHome settings(String text) throws IOException {
        return write(ConfigFile.SETTINGS, text);
    }

    String read(String file) throws IOException {
        return Files.readString(path.resolve(file));
    }

    @Override
    public void close() {
        opened.forEach(Configuration::close);
    }

    static DestinationConfig destination(Configuration configuration, String id) {
        return configuration.snapshot().destinations().stream()
                .filter(record -> record.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    static Settings settingsOf(Configuration configuration, String id) {
        DestinationConfig record = destination(configuration, id);
        return requireNonNull(record.binding(), record.error()).settings();
    }

    private TestHome write(String file, String text) throws IOException {
        Files.createDirectories(path.resolve("config"));
        Files.writeString(path.resolve(file), text.replace('\'', '"'));
        return this;
    }

    private void record(Events.Kind kind, Severity severity, String subject, String message) {
        events.add(kind + " " + severity + " " + subject + " " + message);
    }

    private static List<Setting<?>> connection(Setting<?> more) {
        return Stream.concat(Stream.of(BrokerSettings.BROKER, more), BrokerSettings.ALL.stream())
                .toList();
    }
}
