package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A backlog drained into Kafka with the default settings, and the same records from a bare producer. */
final class KafkaBenchmark implements Benchmark {
    private static final int ROWS = 500_000;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (KafkaBroker broker = new KafkaBroker(false, "-Xmx512m")) {
            String topic = broker.newTopic();
            drain(figures, broker, topic);
            List<ConsumerRecord<byte[], byte[]>> records = broker.records(topic).subList(ROWS, 2 * ROWS);
            for (int n = 0; n < ROWS; n++) {
                if (Json.parse(new String(records.get(n).value(), UTF_8))
                                .path("n")
                                .asInt()
                        != n) {
                    throw new IllegalStateException("Row " + n + " is not in its place in Kafka");
                }
            }
            produce(figures, broker, records);
        }
    }

    /** The first backlog warms the hub and the broker up. The clock starts when the destination is enabled. */
    private static void drain(Figures figures, KafkaBroker broker, String topic)
            throws IOException, InterruptedException {
        try (Hub hub = Hub.create();
                KafkaConsumer<byte[], byte[]> reader = broker.reader()) {
            hub.settings(Load.OPEN_BROKER)
                    .bridge(bridge(broker, topic, true))
                    .start()
                    .awaitStatus("out", "Running");
            TopicPartition partition = new TopicPartition(topic, 0);
            for (int pass = 1; pass <= 2; pass++) {
                hub.bridge(bridge(broker, topic, false)).awaitStatus("out", "Stopped");
                Load.publisher(hub.brokerPort(), "plant/line", ROWS, 1000).run();
                Load.awaitHistory(hub, "plant/line");
                hub.bridge(bridge(broker, topic, true));
                poll(() -> !hub.rest().status("out").path("status").asText().equals("Stopped"));
                long start = System.nanoTime();
                long expected = (long) pass * ROWS;
                poll(() -> reader.endOffsets(List.of(partition)).getOrDefault(partition, 0L) >= expected);
                figures.addRate(
                        "Backlog to Kafka, " + (pass == 1 ? "first after a start" : "warm"), ROWS, start, "rows");
            }
        }
    }

    private static void produce(Figures figures, KafkaBroker broker, List<ConsumerRecord<byte[], byte[]>> records)
            throws Exception {
        String topic = broker.newTopic();
        Map<String, Object> properties = Map.of(
                "bootstrap.servers",
                broker.address(KafkaBroker.Listener.OPEN),
                "linger.ms",
                20,
                "batch.size",
                1_000_000,
                "compression.type",
                "lz4",
                "enable.metrics.push",
                false);
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
            sendAll(producer, topic, records);
            long start = System.nanoTime();
            sendAll(producer, topic, records);
            figures.addRate("The same records from a bare producer, warm", ROWS, start, "rows");
        }
    }

    private static void sendAll(
            KafkaProducer<byte[], byte[]> producer, String topic, List<ConsumerRecord<byte[], byte[]>> records) {
        AtomicInteger landed = new AtomicInteger();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            var unused = producer.send(
                    new ProducerRecord<>(topic, null, record.key(), record.value(), record.headers()),
                    (place, failure) -> landed.addAndGet(failure == null ? 1 : 0));
        }
        producer.flush();
        if (landed.get() != records.size()) {
            throw new IllegalStateException("The bare producer landed only " + landed + " records");
        }
    }

    private static void poll(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(5))
                .until(condition);
    }

    private static String bridge(KafkaBroker broker, String topic, boolean enabled) {
        return """
                {"bridges": {"out": {"name": "out", "type": "Apache.Kafka", "enabled": %s, "config": {"BootstrapServers": "%s",
                  "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "Topic": "%s"}}}}}}
                """.formatted(enabled, broker.address(KafkaBroker.Listener.OPEN), topic);
    }
}
