package io.tagwell.engine.hub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.Severity;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Quality;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.config.SourceConfig;
import io.tagwell.engine.delivery.DestinationStatus;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.embedded.HistoryOptions;
import io.tagwell.store.journal.JournalOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** An engine on a simulated disk, with plugins and a clock that the test controls. */
final class Rig implements AutoCloseable {
    static final Setting<Template> ADDRESS = Setting.template("Address", Escaping.MQTT_TOPIC, "out/[topic.path]");

    final List<String> events = new CopyOnWriteArrayList<>();
    final Plugins plugins = new Plugins(this::record);
    final Map<String, DestinationConfig> destinations = new LinkedHashMap<>();
    final Map<String, SourceConfig> sources = new LinkedHashMap<>();
    SimulatedDisk disk;
    Engine engine;
    List<DecoderRule> rules = List.of();
    Settings sparkplug = HubSettings.DEFAULTS.sparkplug();
    Map<String, Duration> retention = Map.of();
    HistorianSettings historian = HubSettings.DEFAULTS.historian();
    long reserveBytes;
    long maxBacklogBytes = Long.MAX_VALUE;
    int heldRowsPerInstance = 1000;
    long segmentBytes = 16 << 10;
    long heapBytes = 1 << 30;
    boolean recordsKnown = true;
    volatile Duration clockAhead = Duration.ZERO;
    volatile boolean clockFails;
    volatile Instant clockStoppedAt;

    Rig(long seed) {
        disk = new SimulatedDisk(seed);
    }

    private void record(Events.Kind kind, Severity severity, String subject, String message) {
        if (events.size() < 1000) {
            events.add(subject + ": " + message);
        }
    }

    Rig start() throws IOException {
        InstantSource time = () -> {
            if (clockFails) {
                throw new LinkageError("no clock");
            }
            return (clockStoppedAt != null ? clockStoppedAt : Instant.now()).plus(clockAhead);
        };
        Engine.Setup setup = new Engine.Setup(
                disk,
                Path.of("/data"),
                Path.of("/data/history"),
                "hub",
                heapBytes,
                JournalOptions.DEFAULT.withSegmentBytes(segmentBytes),
                new HistoryOptions(256 << 10),
                time.withZone(ZoneOffset.UTC));
        engine = Engine.start(setup, config(), plugins, this::record);
        return this;
    }

    ConfigSnapshot config() {
        HubSettings defaults = HubSettings.DEFAULTS;
        HubSettings settings = new HubSettings(
                defaults.http(),
                defaults.broker(),
                defaults.tls(),
                new HubSettings.IngestRules(null, rules),
                new HubSettings.Queueing(1, heldRowsPerInstance, BackpressureMode.WAIT),
                reserveBytes,
                retention,
                historian,
                sparkplug);
        return new ConfigSnapshot(
                settings, List.copyOf(sources.values()), List.copyOf(destinations.values()), recordsKnown, List.of());
    }

    void apply() {
        if (engine != null) {
            engine.apply(config());
        }
    }

    void restart() throws IOException {
        engine.close();
        start();
    }

    /** Stops, flips a byte in every commit of the state store that has this text, and starts. */
    void restartWithDamageTo(String key) throws IOException {
        engine.close();
        for (Path file : disk.list(Path.of("/data/state"))) {
            String content = file.toString().endsWith(".log") ? new String(disk.content(file), ISO_8859_1) : "";
            for (int at = content.indexOf(key); at >= 0; at = content.indexOf(key, at + 1)) {
                disk.flipByte(file, at);
            }
        }
        start();
    }

    void cutPower() throws IOException {
        disk.cutPower();
        try {
            engine.close();
        } catch (IOException expected) {
            // Nothing can be written any more.
        }
        disk = disk.restart();
        start();
    }

    static Selection rows(String filter) {
        return new Selection(TopicFilter.parse(filter), false, false, false);
    }

    static Selection fullRows(String filter) {
        return new Selection(TopicFilter.parse(filter), false, true, false);
    }

    static Selection raw(String filter) {
        return new Selection(TopicFilter.parse(filter), true, false, false);
    }

    static BoundSettings settings(Map<String, String> values) {
        return SettingsBinder.bind(List.of(ADDRESS), new ObjectMapper().valueToTree(values), "", new ProblemList());
    }

    void destination(String id, Sink sink, Selection selection) {
        destination(id, sink, "all", selection, "out/[topic.path]", BackpressureMode.WAIT);
    }

    /** A null sink is an absent plugin. */
    void destination(String id, Sink sink, String name, Selection selection, String address, BackpressureMode mode) {
        BoundSettings settings = settings(Map.of("Address", address));
        DestinationConfig.Binding binding = sink == null
                ? null
                : new DestinationConfig.Binding(
                        sink,
                        settings,
                        List.of(new BoundSubscription(name, selection, settings, settings.templates())));
        destinations.put(
                id,
                new DestinationConfig(
                        id,
                        id,
                        "Test",
                        true,
                        mode,
                        maxBacklogBytes,
                        List.of(new DestinationConfig.Entry(name, selection)),
                        binding,
                        null,
                        List.of()));
        apply();
    }

    Optional<String> publish(String topic, String payload) throws IOException {
        byte[] bytes = payload.getBytes(UTF_8);
        return engine.publish(Origin.REST, new Message(topic, bytes, Qos.AT_LEAST_ONCE, false), bytes.length);
    }

    /** Publishes {@code {"n": i}} for each i, pipelined, and waits until all are stored. */
    void publishNumbers(String topic, int from, int to) {
        Inlet inlet = engine.ingest().inlet(Origin.REST);
        Answers answers = new Answers();
        for (int n = from; n < to; n++) {
            inlet.accept(new Message(topic, ("{\"n\":" + n + "}").getBytes(UTF_8), Qos.AT_LEAST_ONCE, false), answers);
        }
        eventually(() -> answers.stored.get() == to - from);
    }

    static final class Answers implements Outcome {
        final AtomicInteger stored = new AtomicInteger();
        final AtomicInteger failed = new AtomicInteger();

        @Override
        public void stored() {
            stored.incrementAndGet();
        }

        @Override
        public void refused(String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void failed(IOException cause) {
            failed.incrementAndGet();
        }
    }

    /** Returns once only the segment being written is left as it was. */
    void sealAndAwaitThinning() throws IOException {
        engine.seal();
        eventually(() -> disk.list(Path.of("/data/journal")).stream()
                        .filter(file -> file.toString().matches(".*-\\p{XDigit}{16}\\.log"))
                        .count()
                == 1);
    }

    DestinationStatus status(String id) throws IOException {
        return engine.deliveries().status(id).orElseThrow();
    }

    CurrentValue current(String topic, String field) throws IOException {
        return engine.series().topic(topic).find(field).current();
    }

    /** Each sample as its value, with its quality unless that is good. */
    List<String> history(String topic, String field, boolean all) throws IOException {
        Topic known = engine.series().topic(topic);
        Series series = known == null ? null : known.find(field);
        List<String> samples = new ArrayList<>();
        if (series != null) {
            try (SampleCursor cursor =
                    engine.historian().read(new int[] {series.id()}, Long.MIN_VALUE, Long.MAX_VALUE, all)) {
                while (cursor.next()) {
                    samples.add(cursor.value() + (cursor.quality() == Quality.GOOD ? "" : "@" + cursor.quality()));
                }
            }
        }
        return samples;
    }

    /** A decoder's backlog counts only what has been routed. */
    void awaitDecoder() {
        eventually(() -> {
            engine.router().awaitTail();
            return engine.decoders().status().get(0).backlog() == 0;
        });
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(60))
                .until(condition);
    }

    static List<String> numbered(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "n=" + n).toList();
    }

    @Override
    public void close() throws IOException {
        disk.releaseSyncs();
        engine.close();
    }
}
