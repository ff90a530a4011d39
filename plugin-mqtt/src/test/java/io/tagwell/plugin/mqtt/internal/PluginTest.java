package io.tagwell.plugin.mqtt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.Status;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.source.Source;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.RecordingSourceContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Opens sources, destinations and their peers, and closes them all after each test. */
abstract class PluginTest {
    final Wiring wiring = new Wiring();
    final MqttSourceFactory sources = new MqttSourceFactory(wiring);
    final MqttDestinationFactory destinations = new MqttDestinationFactory(wiring);
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final List<ScriptedBroker> scripted = new ArrayList<>();

    @TempDir
    Path folder;

    record In(Source source, RecordingSourceContext context) {
        In running() {
            return reaches(Status.RUNNING);
        }

        In reaches(Status status) {
            soon().untilAsserted(() -> assertThat(context.latest().status())
                    .as("%s", context.latest())
                    .isEqualTo(status));
            return this;
        }

        List<String> texts() {
            return context.stored().stream()
                    .map(message -> new String(message.payload(), UTF_8))
                    .toList();
        }

        void stores(String... texts) {
            soon().untilAsserted(() -> assertThat(texts()).containsExactly(texts));
        }

        /** As the hub stops a source. */
        void stop() {
            context.close();
            try {
                source.close();
            } catch (Exception e) {
                throw new AssertionError("close() failed", e);
            }
        }
    }

    record Out(Destination destination, RecordingDestinationContext context, TestLane lane) {
        CompletableFuture<WriteResult> start(RowContent... rows) throws Exception {
            return destination.write(lane.batch(rows)).toCompletableFuture();
        }

        WriteResult write(RowContent... rows) throws Exception {
            return start(rows).get(30, TimeUnit.SECONDS);
        }
    }

    static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    @AfterEach
    void closeAll() throws Exception {
        // These first, or each client would wait for them to answer its goodbye.
        for (ScriptedBroker broker : scripted) {
            broker.close();
        }
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    Mosquitto mosquitto(String... config) throws IOException {
        return keep(Mosquitto.start(folder, config));
    }

    ScriptedBroker scriptedBroker() throws IOException {
        ScriptedBroker broker = new ScriptedBroker();
        scripted.add(broker);
        return broker;
    }

    static String at(int port, String keys) {
        return "{'Host': '127.0.0.1', 'Port': " + port + ", " + keys + "}";
    }

    static String version(String version) {
        return "'MqttVersion': '" + version + "', ";
    }

    static String reading(String... filters) {
        return Arrays.stream(filters)
                .map(filter -> "{'TopicFilter': '" + filter + "'}")
                .collect(Collectors.joining(", ", "'ReconnectPeriod': '1s', 'Subscriptions': [", "]"));
    }

    static String sending(String filter, String topic, String keys) {
        return "'Subscriptions': {'all': {'TopicFilter': '" + filter + "', 'Topic': '" + topic + "', " + keys + "}}";
    }

    static String forwarding(String keys) {
        return sending("#", "[topic.path]", "'PayloadFormat': 'Raw', " + keys);
    }

    In source(String config) {
        return source(config, new RecordingSourceContext());
    }

    In source(String config, RecordingSourceContext context) {
        In in = new In(sources.open(Setups.source(sources, config), context), context);
        keep(in::stop);
        return in;
    }

    Out destination(String config) throws Exception {
        return destination(config, new RecordingDestinationContext());
    }

    Out destination(String config, RecordingDestinationContext context) throws Exception {
        DestinationSetup setup = Setups.destination(destinations, config);
        return new Out(keep(destinations.open(setup, context)), context, TestLane.of(setup));
    }

    static RowContent raw(String topic, String payload) {
        return RowContent.raw(topic, TestLane.TIME_MICROS, false, payload.getBytes(UTF_8));
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    static RowContent[] rows(String topic, int count) {
        return numbers(count).stream().map(number -> raw(topic, number)).toArray(RowContent[]::new);
    }
}
