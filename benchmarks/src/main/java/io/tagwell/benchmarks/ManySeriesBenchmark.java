package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A million series within a heap of 1 GB, through seals and a restart: as fields of devices, and a topic each. */
final class ManySeriesBenchmark implements Benchmark {
    private static final int SERIES = 1_000_000;
    private static final int ROUNDS = 2;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        for (int fields : List.of(10, 1)) {
            try (Hub hub = Hub.create()) {
                hub.environment("JAVA_OPTS", "-Xmx1g")
                        .settings(Load.OPEN_BROKER)
                        .start();
                for (int round = 0; round < ROUNDS; round++) {
                    report(hub, fields, round);
                }
                String of = String.format(Locale.ROOT, "A million series in %,d topics: ", SERIES / fields);
                figures.add(of + "heap", Load.liveMegabytes(hub), "MB");
                hub.rest().call("POST", "/api/historian/seal").expect(204);
                hub.stop();
                figures.add(of + "start, until healthy", StartBenchmark.secondsUntilHealthy(hub), "s");
                verify(hub, fields);
            }
        }
    }

    private static String topic(int number) {
        return "site/area-" + number / 10_000 + "/line-" + number / 100 % 100 + "/device-" + number % 100;
    }

    private static void report(Hub hub, int fields, int round) throws IOException {
        try (MqttWire device = new MqttWire(hub.brokerPort(), "device")) {
            device.publish(ManySeriesBenchmark::topic, SERIES / fields, 1000, number -> {
                StringBuilder json = new StringBuilder();
                for (int field = 0; field < fields; field++) {
                    json.append(field == 0 ? "{" : ",")
                            .append("\"sensor")
                            .append(field)
                            .append("\":");
                    json.append(number + round).append(".5");
                }
                return json.append('}').toString().getBytes(UTF_8);
            });
        }
    }

    private static void verify(Hub hub, int fields) {
        JsonNode status = hub.rest().get("/api/status");
        if (status.at("/host/counts/series").asInt() != SERIES
                || status.at("/historian/sealedSamples").asInt() != ROUNDS * SERIES) {
            throw new IllegalStateException("Not every sample is stored: " + status);
        }
        for (int number = SERIES / fields - 1; number >= 0; number -= 9973) {
            int first = number;
            List<Double> stored = hub.rest().history(topic(number), "sensor" + (fields - 1)).stream()
                    .map(sample -> sample.path("value").asDouble())
                    .toList();
            if (!stored.equals(IntStream.range(0, ROUNDS)
                    .mapToObj(round -> first + round + 0.5)
                    .toList())) {
                throw new IllegalStateException(topic(number) + " has " + stored);
            }
        }
    }
}
