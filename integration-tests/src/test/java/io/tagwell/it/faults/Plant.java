package io.tagwell.it.faults;

import static io.tagwell.it.faults.Tally.Promise.IN_ORDER;
import static io.tagwell.it.faults.Tally.Promise.ONCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionFactory;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** A hub between its devices and its destinations, and the check that every acknowledged value is everywhere. */
final class Plant implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("tagwell.patience", 180));
    private static final Duration SLOW = Duration.ofSeconds(20);
    private static final String MODEL = """
            {"types": [{"uri": "urn:c:Counter", "properties": [
               {"uri": "urn:c:n", "type": "xsd:long"}, {"uri": "urn:c:revision%d", "type": "xsd:int"}]}],
             "instances": [{"uri": "urn:c:stamped", "type": "urn:c:Counter", "topic": "plant/stamped"},
                           {"uri": "urn:c:exact", "type": "urn:c:Counter", "topic": "plant/exact"}]}
            """;

    final Hub hub;
    final Destinations destinations = new Destinations();
    final Map<Signal, Device> devices = new EnumMap<>(Signal.class);

    /** Of the stamped signal: the values whose only copy the campaign has destroyed, and those asked for again. */
    final BitSet destroyed = new BitSet();

    final BitSet backfilled = new BitSet();

    /** What history has lost to a damaged file or a restore, as the hub said it would. */
    final Map<Signal, BitSet> goneFromHistory = new EnumMap<>(Signal.class);

    private final Map<Signal, Tally> session = new EnumMap<>(Signal.class);
    private Listener listener;
    private boolean clockWentBack;
    private String slowest = "";

    Plant() throws IOException {
        hub = Hub.create();
        session.putAll(destinations.tally(List.of(Signal.STAMPED, Signal.SPARKPLUG), "The saved session", IN_ORDER));
        session.putAll(destinations.tally(List.of(Signal.EXACT), "The saved session", IN_ORDER, ONCE));
    }

    /** @param perSecond the messages of each device */
    void start(Path folder, int perSecond) throws Exception {
        destinations.start(folder);
        hub.settings("{\"Broker\": {\"Anonymous\": {\"Publish\": [\"#\"], \"Subscribe\": [\"#\"]}}}")
                .bridge(destinations.bridges(0))
                .write("config/model/main/default.json", model(0).getBytes(UTF_8));
        startHub();
        listener = new Listener(hub.brokerPort(), "#", this::receive);
        for (Signal signal : Signal.values()) {
            devices.put(signal, new Device(signal, hub.brokerPort(), perSecond));
            goneFromHistory.put(signal, new BitSet());
        }
        until("the subscribers", () -> listener.isSubscribed() && destinations.isListening());
        Destinations.IDS.forEach(id -> hub.awaitStatus(id, "Running"));
        pause(false);
        flow();
    }

    static String model(int revision) {
        return MODEL.formatted(revision);
    }

    void startHub() {
        hub.launch();
        patiently("a healthy hub")
                .failFast("The hub exited", () -> !hub.isRunning())
                .until(hub::isHealthy);
    }

    private void receive(String topic, byte[] payload) throws IOException {
        if (topic.startsWith("plant/")) {
            session.get(Signal.named(topic))
                    .add(Json.parse(new String(payload, UTF_8)).path("n").asInt());
        } else if (topic.matches("spBv1.0/line/N(BIRTH|DATA)/node")) {
            session.get(Signal.SPARKPLUG)
                    .add((int) Payload.parseFrom(payload).getMetrics(0).getLongValue());
        }
    }

    static ConditionFactory patiently(String what) {
        return await(what)
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(PATIENCE);
    }

    static void until(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    /** Waits until each device has had some new values acknowledged. */
    void flow() {
        Map<Signal, Integer> before = new EnumMap<>(Signal.class);
        devices.forEach((signal, device) -> before.put(signal, device.sent()));
        devices.forEach((signal, device) -> until(
                "acknowledgments of " + signal.topic,
                () -> device.acknowledged().length() > before.get(signal) + 5));
    }

    void pause(boolean pause) {
        devices.values().forEach(device -> device.pause(pause));
        if (pause) {
            until("the last acknowledgments", () -> devices.values().stream().allMatch(Device::isIdle));
        }
    }

    void clockWentBack() {
        clockWentBack = true;
    }

    /** A restored hub sends again what its session had not acknowledged at the backup. */
    void wentBackToBackup() {
        session.values().forEach(Tally::allowReplay);
    }

    /** Checks history and every destination against what is acknowledged by now. The traffic goes on. */
    void check() {
        slowest = "";
        Map<Signal, BitSet> expected = decoded();
        List<String> breaches = new ArrayList<>();
        expected.forEach((signal, numbers) -> {
            BitSet kept = (BitSet) numbers.clone();
            kept.andNot(goneFromHistory.get(signal));
            breaches.addAll(history(signal).breaches(kept, devices.get(signal).sent()));
        });
        assertThat(breaches).as("broken promises").isEmpty();
        long start = System.nanoTime();
        patiently("delivery").untilAsserted(() -> {
            List<String> waiting = deliveryBreaches(expected);
            if (!waiting.isEmpty() && System.nanoTime() - start > SLOW.toNanos()) {
                slowest = waiting.toString();
            }
            assertThat(waiting).as("broken promises").isEmpty();
        });
    }

    /** What the last check waited long for, if anything. */
    String slowest() {
        return slowest;
    }

    Map<Signal, BitSet> missingFromHistory() {
        Map<Signal, BitSet> missing = decoded();
        missing.replaceAll((signal, numbers) -> history(signal).missing(numbers));
        missing.forEach((signal, numbers) -> numbers.andNot(goneFromHistory.get(signal)));
        return missing;
    }

    /** The values that are acknowledged by now, once history can have them. */
    private Map<Signal, BitSet> decoded() {
        Map<Signal, BitSet> expected = new EnumMap<>(Signal.class);
        devices.keySet().forEach(signal -> expected.put(signal, expected(signal)));
        // The Sparkplug decoder follows the journal, so its samples come some time after the acknowledgment.
        String last = "/api/history?topic=%s&field=n&limit=1000&from=%s"
                .formatted(
                        Signal.SPARKPLUG.topic,
                        Signal.time(expected.get(Signal.SPARKPLUG).length() - 1));
        until(
                "the decoder",
                () -> hub.rest()
                        .call("GET", last)
                        .json()
                        .path("samples")
                        .valueStream()
                        .anyMatch(sample -> sample.path("quality").asInt() == 192));
        return expected;
    }

    BitSet expected(Signal signal) {
        BitSet expected = devices.get(signal).acknowledged();
        if (signal == Signal.STAMPED) {
            expected.andNot(destroyed);
        }
        return expected;
    }

    /** History is in order of time, which for arrival times is that of the numbers only while the clock goes forward. */
    Tally history(Signal signal) {
        String place = "History: " + signal.topic;
        Tally tally =
                signal == Signal.EXACT && clockWentBack ? new Tally(place, ONCE) : new Tally(place, IN_ORDER, ONCE);
        for (JsonNode sample : hub.rest().history(signal.topic, "n")) {
            if (sample.path("quality").asInt() == 192) {
                tally.add(sample.path("value").asInt());
            }
        }
        return tally;
    }

    private List<String> deliveryBreaches(Map<Signal, BitSet> expected) {
        List<String> breaches = new ArrayList<>(destinations.backfilled.breaches(
                backfilled, devices.get(Signal.STAMPED).sent()));
        destinations.tallies.forEach((signal, tallies) -> tallies.forEach(tally -> breaches.addAll(
                tally.breaches(expected.get(signal), devices.get(signal).sent()))));
        return breaches;
    }

    /** With the traffic paused, the hub's own counts must agree that nothing waits. */
    void awaitNoBacklog() {
        patiently("the backlogs to empty").untilAsserted(() -> {
            JsonNode status = hub.rest().get("/api/status");
            assertThat(status.findValuesAsText("backlog")).containsOnly("0");
            assertThat(status.findValuesAsText("deadLetters")).containsOnly("0");
        });
    }

    int acknowledged() {
        return devices.values().stream()
                .mapToInt(device -> device.acknowledged().cardinality())
                .sum();
    }

    @Override
    public void close() throws IOException {
        devices.values().forEach(Device::close);
        if (listener != null) {
            listener.close();
        }
        try (destinations) {
            hub.close();
        }
    }
}
