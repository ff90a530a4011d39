package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DeclaredWorld;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.BuiltInBroker;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.records.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the host does for a decoder besides storing its samples. */
class DecoderServicesTest {

    /** Obeys one-word messages, and counts its snapshots. */
    private static final class Script implements DecoderFactory {
        final AtomicInteger snapshots = new AtomicInteger();
        final List<String> interruptions = new CopyOnWriteArrayList<>();
        final List<String> heard = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> released = new CompletableFuture<>();
        String format = "Script";
        volatile DecoderContext context;
        int snapshotBytes;

        @Override
        public String format() {
            return format;
        }

        @Override
        public Decoder open(byte[] snapshot, DecoderContext given) {
            context = given;
            return new Decoder() {
                int born;

                @Override
                public void decode(ReceivedMessage message, SampleSink samples) {
                    String word = new String(message.message().payload(), UTF_8);
                    long now = message.arrivalMicros();
                    given.count(word);
                    heard.add(word);
                    switch (word) {
                        case "blink" ->
                            samples.add("dev", "blink", now, Value.TRUE, Quality.GOOD, SampleSink.Timing.TRANSIENT);
                        case "stall" -> released.join();
                        case "half" -> samples.refuse("Half of it is missing");
                        case "release" -> {
                            for (String held : List.of("first", "second")) {
                                SampleSink own =
                                        samples.forEarlier(new Message(held, new byte[1], Qos.AT_MOST_ONCE, false));
                                for (int n = 0; n < 60_000; n++) {
                                    own.add("dev", held, n, Value.TRUE, Quality.GOOD, SampleSink.Timing.HISTORICAL);
                                }
                                own.refuse("Part of " + held + " is missing");
                            }
                        }
                        case "birth" -> {
                            born++;
                            samples.worldChanged();
                        }
                        default -> {}
                    }
                    samples.add("dev", "word", now, Value.of(word), Quality.GOOD, SampleSink.Timing.CURRENT);
                }

                @Override
                public void interrupted(String origin, long timeMicros, SampleSink samples) {
                    interruptions.add(origin);
                    samples.mark("dev", "word", timeMicros, Quality.STALE, true);
                    samples.mark("dev", "blink", timeMicros, Quality.STALE, false);
                    samples.mark("dev", "never", timeMicros, Quality.STALE, true);
                }

                @Override
                public byte[] snapshot() {
                    snapshots.incrementAndGet();
                    return new byte[snapshotBytes];
                }

                @Override
                public Optional<DeclaredWorld> world() {
                    String instances = IntStream.range(0, born)
                            .mapToObj(n -> "{\"uri\":\"urn:d" + n + "\",\"type\":\"urn:T\"}")
                            .collect(Collectors.joining(","));
                    return born == 0
                            ? Optional.empty()
                            : Optional.of(new DeclaredWorld(
                                    "scripted", "{\"types\":[{\"uri\":\"urn:T\"}],\"instances\":[" + instances + "]}"));
                }

                @Override
                public Optional<Command> command(String topic, String field, Value value) {
                    heard.add("command");
                    return Optional.empty();
                }

                @Override
                public Optional<String> describe(String topic) {
                    return Optional.of("{\"born\":" + born + "}");
                }
            };
        }
    }

    private final Script script = new Script();

    private Rig rig() throws IOException {
        Rig rig = new Rig(1);
        rig.rules = List.of(new DecoderRule(TopicFilter.parse("in"), "Script", null, null, null, false, null));
        rig.plugins.addDecoder(script, 1);
        return rig.start();
    }

    private static void drain(Rig rig) throws IOException {
        rig.engine.series();
        rig.awaitDecoder();
    }

    @Test
    void aRestartIsAnInterruptionAndTransientSamplesStayOutOfHistory() throws IOException {
        try (Rig rig = rig()) {
            rig.publish("in", "blink");
            drain(rig);
            rig.restart();
            rig.restart();
            drain(rig);
            assertThat(script.interruptions).containsOnly("built-in");
            assertThat(rig.history("dev", "word", true)).containsExactly("blink", "blink@500");
            assertThat(rig.current("dev", "blink").quality()).isEqualTo(Quality.STALE);
            assertThat(rig.history("dev", "blink", true)).isEmpty();
            assertThat(rig.engine.series().topic("dev").find("never")).isNull();
        }
    }

    @Test
    void aLargeSnapshotIsWrittenRarelyAndAReplayRepeatsNothing() throws IOException {
        script.snapshotBytes = 2 << 20;
        try (Rig rig = rig()) {
            for (String word : List.of("first", "half")) {
                rig.publish("in", word);
                drain(rig);
            }
            assertThat(script.snapshots).hasValue(1);
            rig.cutPower();
            drain(rig);
            assertThat(rig.history("dev", "word", true)).containsExactly("first", "half", "half@500");
            assertThat(rig.engine.rejects().list(Long.MAX_VALUE, 10)).hasSize(1);
            assertThat(rig.engine.decoders().status().get(0).counters()).isEmpty();
        }
    }

    @Test
    void birthsInARowShareAGenerationThatPrecedesTheirSamples() throws Exception {
        WorldId id = new WorldId("main", "scripted");
        try (Rig rig = rig()) {
            rig.plugins.remove(script);
            rig.apply();
            for (int n = 0; n < 300; n++) {
                rig.publish("in", "birth");
            }
            rig.plugins.addDecoder(script, 1);
            rig.apply();
            drain(rig);
            long lastSample = rig.current("dev", "word").sequence();
            assertThat(rig.engine.models().at(id, lastSample).orElseThrow().instancesNamed("urn:d299"))
                    .hasSize(1);
            assertThat(rig.events.stream().filter(event -> event.contains("main/scripted")))
                    .hasSizeLessThanOrEqualTo(3);
            assertThat(rig.engine.decoders().describe("Script", null)).hasValue("{\"born\":300}");
        }
    }

    @Test
    void sparkplugMessagesThatPrecedeThePluginOnTheFirstStartAreDecoded(@TempDir Path home) throws IOException {
        script.format = SparkplugSettings.FORMAT;
        Message early = new Message("spBv1.0/g/NDATA/n", "early".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false);
        try (Hub hub = Hub.start(home, Map.of())) {
            assertThat(hub.engine().publish(Origin.REST, early, 5)).isEmpty();
            hub.engine().series();
            hub.plugins().addDecoder(script, 1);
            eventually(() -> script.heard.contains("early"));
        }
    }

    @Test
    void anExpectedFormatThatIsDiscardedStaysSoUntilItsPluginComes() throws IOException {
        try (Rig rig = new Rig(1).start()) {
            rig.engine.expectDecoder("Script");
            assertThat(rig.engine.decoders().discard("Script")).isTrue();
            rig.restart();
            rig.engine.expectDecoder("Script");
            assertThat(rig.engine.decoders().status()).isEmpty();
            rig.plugins.addDecoder(script, 1);
            rig.apply();
            eventually(() -> script.context != null);
        }
    }

    @Test
    void noCommandIsMadeByADecoderThatIsBehind() throws IOException {
        try (Rig rig = rig()) {
            rig.publish("in", "stall");
            eventually(() -> script.heard.contains("stall"));
            rig.publish("in", "death");
            try {
                assertThatThrownBy(() -> rig.engine.decoders().command("Script", "dev", "word", Value.TRUE))
                        .hasMessageContaining("is behind");
            } finally {
                script.released.complete(null);
            }
            drain(rig);
            eventually(() -> rig.engine
                    .decoders()
                    .command("Script", "dev", "word", Value.TRUE)
                    .isEmpty());
            assertThat(script.heard).containsExactly("stall", "death", "command");
        }
    }

    @Test
    void aDecoderCanStillPublishWhileTheHubTakesNothing() throws IOException {
        try (Rig rig = rig()) {
            eventually(() -> script.context != null);
            rig.reserveBytes = Long.MAX_VALUE;
            rig.apply();
            assertThat(script.context.storageFault()).isPresent();
            assertThat(script.context
                            .builtInBroker()
                            .publish(new Message("state", new byte[1], Qos.AT_LEAST_ONCE, true)))
                    .succeedsWithin(Duration.ofMinutes(1));
            eventually(() -> script.interruptions.contains("built-in"));
        }
    }

    @Test
    void aWillIsPublishedEvenWithAFullDiskAndAfterACrash() throws Exception {
        try (Rig rig = rig()) {
            eventually(() -> script.context != null);
            BuiltInBroker broker = script.context.builtInBroker();
            broker.subscribe(TopicFilter.parse("will/#"), will -> script.heard.add(will.topic()));
            broker.setWill(new Message("will/first", new byte[1], Qos.AT_LEAST_ONCE, false));
            rig.reserveBytes = Long.MAX_VALUE;
            rig.apply();
            broker.setWill(new Message("will/second", new byte[1], Qos.AT_LEAST_ONCE, false));
            eventually(() -> !script.heard.isEmpty());
            assertThat(script.heard).containsExactly("will/first");
            assertThat(rig.engine.series().topic("will/second")).isNull();
            rig.cutPower();
            eventually(() -> rig.engine.series().topic("will/second") != null);
        }
    }

    @Test
    void messagesThatWereHeldBackHaveLimitsAndRefusalsOfTheirOwn() throws IOException {
        try (Rig rig = rig()) {
            rig.publish("in", "release");
            drain(rig);
            assertThat(rig.history("dev", "second", true)).hasSize(60_000);
            assertThat(rig.history("dev", "word", true)).containsExactly("release");
            assertThat(rig.engine.rejects().list(Long.MAX_VALUE, 10).toString())
                    .contains("Part of first is missing", "Part of second is missing");
        }
    }

    @Test
    void onlyARebirthPassesUntilCommandsAreAllowedAndNoneIsRetained() throws IOException {
        String name = "0a14" + HexFormat.of().formatHex("Node Control/Rebirth".getBytes(UTF_8));
        String rebirth = "0801" + "121a" + name + "200b7001";
        try (Rig rig = rig()) {
            assertThat(command(rig, rebirth, false)).isEmpty();
            for (String other : List.of(rebirth + "12050a01787001", "121a" + name + "10077001", "1220" + name, "")) {
                assertThat(command(rig, other, false)).get().asString().contains("Sparkplug:AllowCommands");
            }
            rig.sparkplug = HubSettings.parse("{\"Sparkplug\":{\"AllowCommands\":true}}")
                    .sparkplug();
            rig.apply();
            assertThat(command(rig, "12050a01787001", false)).isEmpty();
            assertThat(command(rig, rebirth, true)).get().asString().contains("never retained");
        }
    }

    @Test
    void aDestinationForwardsACommandOnlyIfItIsAllowedAndFresh() throws IOException {
        Sink sink = new Sink();
        try (Rig rig = rig()) {
            rig.clockStoppedAt = Instant.now();
            rig.destination("d", sink, Rig.raw("spBv1.0/g/#"));
            fromDevice(rig, "DCMD", "forbidden");
            fromDevice(rig, "DDATA", "data");
            sink.awaitRows(1);
            rig.sparkplug = HubSettings.parse("{\"Sparkplug\":{\"AllowCommands\":true}}")
                    .sparkplug();
            rig.apply();
            fromDevice(rig, "DCMD", "fresh");
            sink.awaitRows(2);
            eventually(() -> rig.status("d").backlog() == 0);

            rig.destination("d", null, Rig.raw("spBv1.0/g/#"));
            fromDevice(rig, "DCMD", "old");
            fromDevice(rig, "DDATA", "more");
            rig.clockAhead = Duration.ofSeconds(2);
            rig.destination("d", sink, Rig.raw("spBv1.0/g/#"));
            sink.awaitRows(3);
            assertThat(sink.rows()).containsExactly("data", "fresh", "more");
        }
    }

    private static void fromDevice(Rig rig, String type, String text) throws IOException {
        Message message = new Message("spBv1.0/g/" + type + "/n/d", text.getBytes(UTF_8), Qos.AT_MOST_ONCE, false);
        rig.engine.publish(new Origin(Origin.Kind.DEVICE, "scada"), message, text.length());
    }

    private static Optional<String> command(Rig rig, String hex, boolean retained) throws IOException {
        byte[] payload = HexFormat.of().parseHex(hex);
        return rig.engine.publish(
                Origin.REST, new Message("spBv1.0/g/NCMD/n", payload, Qos.AT_MOST_ONCE, retained), payload.length);
    }
}
