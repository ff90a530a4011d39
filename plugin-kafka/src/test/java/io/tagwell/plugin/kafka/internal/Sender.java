package io.tagwell.plugin.kafka.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** An open destination, with a lane to feed it from. */
final class Sender implements AutoCloseable {
    static final String OVEN = "plant/oven";

    final TestLane lane;
    private final DestinationFactory factory;
    private final DestinationSetup setup;
    private Destination destination;

    Sender(DestinationFactory factory, String config) throws Exception {
        this(factory, config, TestType.named(""));
    }

    Sender(DestinationFactory factory, String config, TestType type) throws Exception {
        this.factory = factory;
        setup = Setups.destination(factory, config);
        lane = TestLane.of(setup, type);
        destination = factory.open(setup, new RecordingDestinationContext());
    }

    /** A Kafka record with one subscription to every topic. Each group of further keys starts with a comma. */
    static String config(String servers, String keys, String topic, String subscriptionKeys) {
        return "{'BootstrapServers': '%s' %s, 'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#', 'Topic': '%s' %s}}}"
                .formatted(servers, keys, topic, subscriptionKeys);
    }

    static Sender kafka(String servers, String keys, String topic) throws Exception {
        return new Sender(new KafkaDestinationFactory(), config(servers, keys, topic, ""));
    }

    static String key(String name, String text) {
        return ", '" + name + "': " + new TextNode(text);
    }

    static RowContent row(String topic, long number) {
        return TestLane.row(topic, Map.of("n", Value.of(number)));
    }

    /** Its text hardly compresses. */
    static RowContent rowOfSize(int bytes) {
        byte[] noise = new byte[bytes / 4 * 3];
        new Random(bytes).nextBytes(noise);
        return TestLane.row(OVEN, Map.of("text", Value.of(Base64.getEncoder().encodeToString(noise))));
    }

    static List<RowContent> rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(number -> row(OVEN, number))
                .toList();
    }

    static List<Long> upTo(int last) {
        return LongStream.rangeClosed(1, last).boxed().toList();
    }

    static JsonNode json(ConsumerRecord<byte[], byte[]> record) {
        try {
            return Json.MAPPER.readTree(record.value());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Long> numbers(String topic) {
        return KafkaBroker.shared().records(topic).stream()
                .map(record -> json(record).path("n").asLong())
                .toList();
    }

    CompletableFuture<WriteResult> start(Batch batch) {
        try {
            return destination.write(batch).toCompletableFuture();
        } catch (Exception e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    WriteResult write(List<RowContent> rows) throws Exception {
        return write(lane.batch(lane.place(rows)));
    }

    WriteResult write(Batch batch) throws Exception {
        try {
            return start(batch).get(1, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }

    void reopen() throws Exception {
        destination.close();
        destination = factory.open(setup, new RecordingDestinationContext());
    }

    @Override
    public void close() {
        try {
            destination.close();
        } catch (Exception e) {
            throw new AssertionError("close() failed", e);
        }
    }

    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }
}
