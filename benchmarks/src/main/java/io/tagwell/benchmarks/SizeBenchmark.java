package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.peers.InfluxDb;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The bytes that a sample of real sensor data takes in the hub's sealed files, and in InfluxDB's. */
final class SizeBenchmark implements Benchmark {
    private record Series(String topic, String field) {}

    private final Path folder;

    SizeBenchmark(Path folder) {
        this.folder = folder;
    }

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        List<SensorFile> files = SensorFile.readAll(folder);
        Map<Series, Map<Long, Double>> expected = new HashMap<>();
        for (SensorFile file : files) {
            for (SensorFile.Row row : file.rows()) {
                row.numbers()
                        .forEach((field, number) -> expected.computeIfAbsent(
                                        new Series(file.topic(), field), unused -> new HashMap<>())
                                .put(row.epochSecond(), Double.parseDouble(number)));
            }
        }
        long samples = expected.values().stream().mapToLong(Map::size).sum();
        double ours = inTagwell(files, expected);
        double theirs = inInfluxDb(files, samples, scratch);
        figures.add("Sensor data", (double) samples, "samples");
        figures.add("Sensor data: Tagwell", ours / samples, "bytes a sample");
        figures.add("Sensor data: InfluxDB", theirs / samples, "bytes a sample");
        figures.add("Sensor data: Tagwell's share of InfluxDB's bytes", 100 * ours / theirs, "%");
    }

    private static long inTagwell(List<SensorFile> files, Map<Series, Map<Long, Double>> expected) throws IOException {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            try (MqttWire device = new MqttWire(hub.brokerPort(), "device")) {
                for (SensorFile file : files) {
                    device.publish(
                            file.topic(),
                            file.rows().size(),
                            1000,
                            n -> json(file.rows().get(n)));
                }
            }
            hub.rest().call("POST", "/api/historian/seal").expect(204);
            expected.forEach((series, values) -> {
                if (!values.equals(stored(hub, series))) {
                    throw new IllegalStateException("History does not have the exact values of " + series);
                }
            });
            return hub.rest().get("/api/status").at("/historian/fileBytes").asLong();
        }
    }

    private static byte[] json(SensorFile.Row row) {
        return row.numbers().entrySet().stream()
                .map(cell -> ",\"" + cell.getKey() + "\":" + cell.getValue())
                .collect(Collectors.joining("", "{\"timestamp\":" + row.epochSecond() * 1000, "}"))
                .getBytes(UTF_8);
    }

    private static Map<Long, Double> stored(Hub hub, Series series) {
        return hub.rest().history(series.topic(), series.field()).stream()
                .collect(Collectors.toMap(
                        sample -> Instant.parse(sample.path("time").asText()).getEpochSecond(),
                        sample -> sample.path("value").asDouble()));
    }

    /** Every field is a float, which is line protocol's default. */
    private static long inInfluxDb(List<SensorFile> files, long samples, Path scratch) throws Exception {
        try (InfluxDb influx = InfluxDb.start(scratch)) {
            for (SensorFile file : files) {
                influx.write(file.rows().stream()
                        .map(row -> row.numbers().entrySet().stream()
                                .map(Object::toString)
                                .collect(Collectors.joining(",", file.topic() + " ", " " + row.epochSecond())))
                        .collect(Collectors.joining("\n")));
            }
            long bytes = influx.sealedBytes();
            long stored = influx.query("SELECT count(*) FROM /.*/")
                    .valueStream()
                    .flatMap(series -> series.at("/values/0").valueStream().skip(1))
                    .mapToLong(JsonNode::asLong)
                    .sum();
            if (stored != samples) {
                throw new IllegalStateException("InfluxDB has " + stored + " samples, not " + samples);
            }
            return bytes;
        }
    }
}
