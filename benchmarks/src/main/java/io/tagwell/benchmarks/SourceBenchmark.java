package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.nio.file.Path;
import java.time.Duration;

/** QoS 1 from one publisher, through Mosquitto and the MQTT source, into history. */
final class SourceBenchmark implements Benchmark {
    private static final int WARM_UP = 150_000;
    private static final int MESSAGES = 300_000;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        measure(figures, scratch, "Mosquitto into history, its default 20 in flight", 20);
        measure(figures, scratch, "Mosquitto into history, 1,000 in flight", 1000);
    }

    private static void measure(Figures figures, Path scratch, String what, int inFlight) throws Exception {
        try (Mosquitto broker = Mosquitto.start(scratch, "persistence false", "max_inflight_messages " + inFlight);
                Hub hub = Hub.create()) {
            hub.bridge("""
                    {"sources": {"in": {"name": "in", "type": "MQTT", "enabled": true, "config": {
                      "Host": "127.0.0.1", "Port": %d, "Subscriptions": [{"TopicFilter": "plant/#"}]}}}}
                    """.formatted(broker.port())).start().awaitStatus("in", "Running");
            pass(hub, broker, "plant/warm", WARM_UP, WARM_UP);
            long start = System.nanoTime();
            pass(hub, broker, "plant/line", MESSAGES, WARM_UP + MESSAGES);
            figures.addRate(what, MESSAGES, start, "messages");
            Load.verify(hub, "plant/line", MESSAGES);
        }
    }

    private static void pass(Hub hub, Mosquitto broker, String topic, int count, int total) throws Exception {
        Load.publisher(broker.port(), topic, count, 100).run();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(5))
                .until(() ->
                        hub.rest().status("in").path("counters").path("stored").asLong() >= total);
        Load.awaitHistory(hub, topic);
    }
}
