package io.tagwell.plugin.sparkplug.internal.host;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.SetupException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import io.tagwell.testkit.RecordingContext;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** A decoder with a stand-in for the hub around it, and a clock that the test moves. */
final class Bench extends RecordingContext implements DecoderContext, SampleSink {
    private record Received(Message message, long arrivalMicros, String origin, boolean live)
            implements ReceivedMessage {}

    private record Current(Value value, int quality, long newest) {}

    final List<String> emitted = new ArrayList<>();
    final List<String> refusals = new ArrayList<>();
    final List<Command> sent = new ArrayList<>();
    final Map<String, Integer> counts = new HashMap<>();
    private final Map<String, List<String>> history = new HashMap<>();
    private final Map<String, Current> current = new HashMap<>();
    private Settings settings;
    SparkplugDecoder decoder;
    long nowMillis = Wire.T0;
    long maxMetrics = 100_000;
    String origin = "source:plant";
    String storageFault;
    boolean live = true;
    int worldChanges;

    Bench() {
        super(SparkplugSettings.FORMAT);
        configure(Map.of());
        open(new byte[0]);
    }

    void configure(Map<String, Object> values) {
        settings = SettingsBinder.bind(
                SparkplugSettings.ALL, new ObjectMapper().valueToTree(values), "", new ProblemList());
    }

    void open(byte[] snapshot) {
        InstantSource time = () -> Instant.ofEpochMilli(nowMillis);
        try {
            decoder = new SparkplugDecoder(snapshot, this, time.withZone(ZoneOffset.UTC), maxMetrics);
        } catch (IOException | SetupException | WireException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    void restart() throws IOException {
        open(decoder.snapshot());
    }

    /** @param path such as {@code DDATA/n/d}, in the group {@code g} */
    void receive(String path, Payload payload) {
        receive("spBv1.0/g/" + path, payload.toByteArray());
    }

    void receive(String topic, byte[] payload) {
        try {
            decoder.decode(
                    new Received(new Message(topic, payload, Qos.AT_MOST_ONCE, false), nowMillis * 1000, origin, live),
                    this);
        } catch (WireException e) {
            refusals.add(e.getMessage());
        }
    }

    void pass(long millis) {
        nowMillis += millis;
        decoder.idle(nowMillis * 1000, this);
    }

    void interrupt(String from) {
        decoder.interrupted(from, nowMillis * 1000, this);
    }

    /** The value, with its quality unless that is good, of a series such as {@code n/d:speed}. */
    String current(String series) {
        Current now = current.get("sparkplug/g/" + series);
        return now == null ? null : shown(now.value(), now.quality());
    }

    /** In the order of arrival. */
    List<String> history(String series) {
        return history.getOrDefault("sparkplug/g/" + series, List.of());
    }

    JsonNode describe(String topic) throws IOException {
        return new ObjectMapper().readTree(decoder.describe(topic).orElseThrow());
    }

    private static String shown(Value value, int quality) {
        return value + (quality == Quality.GOOD ? "" : "@" + quality);
    }

    @Override
    public void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing) {
        String series = topic + ":" + field;
        emitted.add(series + " " + timeMicros + " " + shown(value, quality) + " " + timing);
        if (timing != Timing.TRANSIENT) {
            history.computeIfAbsent(series, unused -> new ArrayList<>()).add(shown(value, quality));
        }
        Current before = current.get(series);
        if (timing != Timing.HISTORICAL
                && (timing != Timing.BY_TIME || before == null || timeMicros >= before.newest())) {
            current.put(series, new Current(value, quality, timeMicros));
        }
    }

    @Override
    public void mark(String topic, String field, long timeMicros, int quality, boolean archived) {
        String series = topic + ":" + field;
        emitted.add(series + " " + timeMicros + " mark " + quality);
        Current before = current.get(series);
        if (before != null && before.quality() != quality) {
            current.put(series, new Current(before.value(), quality, before.newest()));
            if (archived) {
                history.get(series).add(shown(before.value(), quality));
            }
        }
    }

    @Override
    public void refuse(String reason) {
        refusals.add(reason);
    }

    @Override
    public SampleSink forEarlier(Message message) {
        return this;
    }

    @Override
    public void worldChanged() {
        worldChanges++;
    }

    @Override
    public CompletionStage<Void> send(Command command) {
        sent.add(command);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Optional<String> storageFault() {
        return Optional.ofNullable(storageFault);
    }

    @Override
    public void count(String counter) {
        counts.merge(counter, 1, Integer::sum);
    }
}
