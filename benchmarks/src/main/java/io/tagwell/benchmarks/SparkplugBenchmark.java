package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Edge nodes with one device of 100 aliased Double metrics each, on the built-in broker, decoded into history. */
final class SparkplugBenchmark implements Benchmark {
    private static final int METRICS = 100;
    private static final int STREAMS = 10;
    private static final int WARM_UP = 3_000;
    private static final int MESSAGES = 5_000;
    private static final int NODES = 1_000;
    private static final int WINDOW = 100;

    private final long t0 = System.currentTimeMillis() - Duration.ofHours(1).toMillis();

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            try (MqttWire client = new MqttWire(hub.brokerPort(), "nodes")) {
                stream(hub, client, "warm", data(WARM_UP));
                List<byte[]> data = data(MESSAGES);
                long start = System.nanoTime();
                stream(hub, client, "line", data);
                figures.addRate(
                        "Sparkplug DDATA of 100 metrics into history",
                        (long) STREAMS * MESSAGES * METRICS,
                        start,
                        "metrics");
                int stored = hub.rest().history("sparkplug/line/n0/d", "m99").size();
                if (stored != 1 + MESSAGES) {
                    throw new IllegalStateException(
                            "History has " + stored + " samples of a metric, not " + (1 + MESSAGES));
                }
            }
            figures.add("1,000 Sparkplug nodes of 100 metrics born at once, with their model", storm(hub, 1), "s");
            figures.add("The same nodes reborn at once", storm(hub, 2), "s");
        }
    }

    private void stream(Hub hub, MqttWire client, String group, List<byte[]> data) throws IOException {
        for (int node = 0; node < STREAMS; node++) {
            beBorn(client, group, node, 0);
            client.publish("spBv1.0/" + group + "/DDATA/n" + node + "/d", data.size(), WINDOW, data::get);
        }
        awaitSample(hub, "sparkplug/" + group + "/n" + (STREAMS - 1) + "/d", data.size());
    }

    private double storm(Hub hub, int round) throws Exception {
        long start = System.nanoTime();
        Load.together(IntStream.range(0, STREAMS)
                .<Load.Job>mapToObj(first -> () -> {
                    try (MqttWire client = new MqttWire(hub.brokerPort(), "storm-" + first)) {
                        for (int node = first; node < NODES; node += STREAMS) {
                            beBorn(client, "storm", node, round);
                        }
                    }
                })
                .toList());
        for (int node = NODES - STREAMS; node < NODES; node++) {
            awaitSample(hub, "sparkplug/storm/n" + node + "/d", round);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private void beBorn(MqttWire client, String group, int node, int tick) throws IOException {
        Payload.Builder device = Payload.newBuilder().setSeq(1).setTimestamp(t0 + tick);
        for (int metric = 0; metric < METRICS; metric++) {
            device.addMetrics(metric(metric, tick).setName("m" + metric).setDatatype(DataType.Double_VALUE));
        }
        Payload birth = Payload.newBuilder()
                .setSeq(0)
                .setTimestamp(t0 + tick)
                .addMetrics(Metric.newBuilder()
                        .setName("bdSeq")
                        .setDatatype(DataType.Int64_VALUE)
                        .setLongValue(tick))
                .build();
        client.publish("spBv1.0/" + group + "/NBIRTH/n" + node, 1, 1, n -> birth.toByteArray());
        client.publish(
                "spBv1.0/" + group + "/DBIRTH/n" + node + "/d",
                1,
                1,
                n -> device.build().toByteArray());
    }

    private List<byte[]> data(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(tick -> {
                    Payload.Builder payload =
                            Payload.newBuilder().setSeq((tick + 1) & 0xFF).setTimestamp(t0 + tick);
                    IntStream.range(0, METRICS).forEach(metric -> payload.addMetrics(metric(metric, tick)));
                    return payload.build().toByteArray();
                })
                .toList();
    }

    private Metric.Builder metric(int alias, int tick) {
        return Metric.newBuilder()
                .setAlias(alias)
                .setTimestamp(t0 + tick)
                .setDoubleValue((200 + (tick * 7 + alias) % 90) / 10.0);
    }

    /** Messages are decoded in order, so with this sample all before it are in history. */
    private void awaitSample(Hub hub, String topic, int tick) {
        String query = "/api/history?field=m99&topic=" + topic + "&from=" + Instant.ofEpochMilli(t0 + tick);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(5))
                .until(() ->
                        !hub.rest().call("GET", query).json().path("samples").isEmpty());
    }
}
