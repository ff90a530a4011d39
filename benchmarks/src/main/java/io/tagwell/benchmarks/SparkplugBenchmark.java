package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Edge nodes with one device of 100 aliased Double metrics each, on the built-in broker, decoded into history. */
final class SparkplugBenchmark implements Benchmark {
    private static final int METRICS = 100;
    private static final int STREAMS = 10;
    private static final int NODES = 1_000;
    private static final int WINDOW = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(5);
    private static final Duration SUSTAINED = Duration.ofSeconds(30);

    /** How many messages each node sends in its turn. */
    private static final int ROUND = 250;

    /** The broker takes messages faster than they are decoded, so the publisher stays only this far ahead of history. */
    private static final int ROUNDS_AHEAD = 4;

    private final long t0 = System.currentTimeMillis() - Duration.ofHours(1).toMillis();

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            try (MqttWire client = new MqttWire(hub.brokerPort(), "nodes")) {
                stream(hub, client, "warm", WARM_UP);
                long sealedBefore = sealedSamples(hub);
                long start = System.nanoTime();
                int messages = stream(hub, client, "line", SUSTAINED);
                long metrics = (long) STREAMS * messages * METRICS;
                figures.addRate(
                        "Sparkplug DDATA of 100 metrics into sealed history, for 30 s", metrics, start, "metrics");
                require(sealedSamples(hub) - sealedBefore >= metrics, "Not every metric is in a sealed file");
                require(
                        hub.rest().history("sparkplug/line/n0/d", "m99").size() == 1 + messages,
                        "History does not have each sample of a metric once");
            }
            storms(hub, figures);
        }
    }

    /** Returns how many messages each node has sent, once all are in sealed files. */
    private int stream(Hub hub, MqttWire client, String group, Duration time) throws IOException {
        long start = System.nanoTime();
        for (int node = 0; node < STREAMS; node++) {
            beBorn(client, group, node, births(0));
        }
        String last = "sparkplug/" + group + "/n" + (STREAMS - 1) + "/d";
        int sent = 0;
        while (System.nanoTime() - start < time.toNanos()) {
            List<byte[]> data = data(sent + 1, sent + ROUND);
            for (int node = 0; node < STREAMS; node++) {
                client.publish("spBv1.0/" + group + "/DDATA/n" + node + "/d", ROUND, WINDOW, data::get);
            }
            sent += ROUND;
            if (sent > ROUNDS_AHEAD * ROUND) {
                awaitSample(hub, last, sent - ROUNDS_AHEAD * ROUND);
            }
        }
        awaitSample(hub, last, sent);
        hub.rest().call("POST", "/api/historian/seal").expect(204);
        return sent;
    }

    private static long sealedSamples(Hub hub) {
        return hub.rest().get("/api/status").at("/historian/sealedSamples").asLong();
    }

    private void storms(Hub hub, Figures figures) throws Exception {
        List<MqttWire> nodes = new ArrayList<>();
        try {
            for (int node = 0; node < NODES; node++) {
                nodes.add(new MqttWire(hub.brokerPort(), "storm-" + node, 4096));
            }
            figures.add(
                    "1,000 Sparkplug nodes of 100 metrics born at once, with their model", storm(hub, nodes, 1), "s");
            figures.add("The same nodes reborn at once", storm(hub, nodes, 2), "s");
        } finally {
            for (MqttWire node : nodes) {
                node.close();
            }
        }
    }

    /** Each node has a connection and a thread of its own. A last birth, behind them all, shows when they are through. */
    private double storm(Hub hub, List<MqttWire> nodes, int round) throws Exception {
        List<byte[]> births = births(round);
        long start = System.nanoTime();
        Load.together(IntStream.range(0, NODES)
                .<Load.Job>mapToObj(node -> () -> beBorn(nodes.get(node), "storm", node, births))
                .toList());
        beBorn(nodes.get(0), "last", 0, births);
        awaitSample(hub, "sparkplug/last/n0/d", round);
        double seconds = (System.nanoTime() - start) / 1e9;
        long online = hub.rest()
                .get("/api/sparkplug/nodes")
                .path("nodes")
                .valueStream()
                .filter(node -> node.path("group").asText().equals("storm")
                        && node.path("bdSeq").asInt() == round
                        && node.at("/devices/0/online").asBoolean())
                .count();
        require(online == NODES, "Only " + online + " nodes are born");
        return seconds;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    private static void beBorn(MqttWire client, String group, int node, List<byte[]> births) throws IOException {
        List<String> topics =
                List.of("spBv1.0/" + group + "/NBIRTH/n" + node, "spBv1.0/" + group + "/DBIRTH/n" + node + "/d");
        client.publish(topics::get, 2, 2, births::get);
    }

    /** A node's and its device's. */
    private List<byte[]> births(int tick) {
        Payload.Builder device = Payload.newBuilder().setSeq(1).setTimestamp(t0 + tick);
        for (int metric = 0; metric < METRICS; metric++) {
            device.addMetrics(metric(metric, tick).setName("m" + metric).setDatatype(DataType.Double_VALUE));
        }
        Payload node = Payload.newBuilder()
                .setSeq(0)
                .setTimestamp(t0 + tick)
                .addMetrics(Metric.newBuilder()
                        .setName("bdSeq")
                        .setDatatype(DataType.Int64_VALUE)
                        .setLongValue(tick))
                .build();
        return List.of(node.toByteArray(), device.build().toByteArray());
    }

    private List<byte[]> data(int first, int last) {
        return IntStream.rangeClosed(first, last)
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
        String query = "/api/history?limit=1&field=m99&topic=" + topic + "&from=" + Instant.ofEpochMilli(t0 + tick);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(5))
                .until(() ->
                        !hub.rest().call("GET", query).json().path("samples").isEmpty());
    }
}
