package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import io.tagwell.benchmarks.discard.DiscardFactory;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Full rows of a type with 100,000 instances, from a backlog to a destination that discards them; and what a model costs. */
final class RowsBenchmark implements Benchmark {
    private static final int INSTANCES = 100_000;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER)
                    .deploy("discard.jar", PluginJars.build("discard", "1.0.0", DiscardFactory.class))
                    .start();
            putModel(hub, 1000);
            double empty = Load.liveMegabytes(hub);
            for (int instances : List.of(INSTANCES / 10, INSTANCES)) {
                String of = String.format(Locale.ROOT, "Model of %,d instances: ", instances);
                figures.add(of + "compiled and stored in", putModel(hub, instances), "s");
                figures.add(of + "heap beyond one of 1,000", Load.liveMegabytes(hub) - empty, "MB");
            }
            hub.bridge(bridge(true));
            awaitRows(hub, INSTANCES);
            long delivered = INSTANCES;
            // Every instance reports first, so that what is kept for each is not taken for the backlog's cost.
            report(hub, 2 * INSTANCES);
            delivered += 2L * INSTANCES;
            awaitRows(hub, delivered);
            for (int backlog : List.of(5 * INSTANCES, 15 * INSTANCES)) {
                hub.bridge(bridge(false)).awaitStatus("out", "Stopped");
                report(hub, backlog);
                hub.rest().call("POST", "/api/historian/seal").expect(204);
                String of = String.format(Locale.ROOT, "Backlog of %,d full rows: ", backlog);
                figures.add(of + "heap while it waits", Load.liveMegabytes(hub), "MB");
                long start = System.nanoTime();
                hub.bridge(bridge(true));
                delivered += backlog;
                awaitRows(hub, delivered);
                figures.addRate(of + "drained at", backlog, start, "rows");
            }
        }
    }

    private static void report(Hub hub, int messages) throws IOException {
        try (MqttWire device = new MqttWire(hub.brokerPort(), "device")) {
            device.publish(n -> "plant/" + n % INSTANCES, messages, 1000, Load::message);
        }
    }

    /** Returns how many seconds it took. */
    private static double putModel(Hub hub, int instances) {
        String model = IntStream.range(0, instances)
                .mapToObj(n ->
                        "{\"uri\":\"urn:b:P%d\",\"type\":\"urn:b:Pump\",\"topic\":\"plant/%d\",\"values\":{\"urn:b:size\":%d}}"
                                .formatted(n, n, n))
                .collect(Collectors.joining(",", """
                        {"types": [{"uri": "urn:b:Pump", "properties": [
                          {"uri": "urn:b:n", "type": "xsd:long"}, {"uri": "urn:b:temperature", "type": "xsd:double"},
                          {"uri": "urn:b:running", "type": "xsd:boolean"}, {"uri": "urn:b:size", "type": "xsd:int"}]}],
                         "instances": [""", "]}"));
        long start = System.nanoTime();
        int status = hub.rest().call("PUT", "/api/model/main/default", model).status();
        if (status / 100 != 2) {
            throw new IllegalStateException("The model was answered with " + status);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static String bridge(boolean enabled) {
        return """
                {"bridges": {"out": {"name": "out", "type": "Discard", "enabled": %b, "config": {
                  "Subscriptions": {"pumps": {"Mode": "Type", "TypeUri": "urn:b:Pump", "EmitFullRow": true}}}}}}
                """.formatted(enabled);
    }

    private static void awaitRows(Hub hub, long rows) {
        await().pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(3))
                .until(() -> hub.rest().status("out").path("deliveredRows").asLong() >= rows);
    }
}
