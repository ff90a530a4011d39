package io.tagwell.plugin.kafka.internal;

import static io.tagwell.plugin.kafka.internal.Sender.OVEN;
import static io.tagwell.plugin.kafka.internal.Sender.numbers;
import static io.tagwell.plugin.kafka.internal.Sender.row;
import static io.tagwell.plugin.kafka.internal.Sender.rows;
import static io.tagwell.plugin.kafka.internal.Sender.upTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaDestinationTest {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final String open = broker.address(KafkaBroker.Listener.OPEN);
    private final String linked = broker.address(KafkaBroker.Listener.LINKED);
    private final DestinationFactory factory = new KafkaDestinationFactory();

    @AfterEach
    void mendTheLink() {
        broker.link().restore();
    }

    private static @Nullable String header(ConsumerRecord<?, ?> record, String name) {
        return record.headers().lastHeader(name) == null
                ? null
                : new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    @Test
    void aRecordHasTheInstanceAsItsKeyAndKeepsItsIdWhenSentAgain() throws Exception {
        String topic = broker.newTopic();
        try (Sender sender = Sender.kafka(open, "", topic)) {
            Batch batch = sender.lane.batch(row(OVEN, 1), row(OVEN, 2).asHistorical());
            sender.write(batch);
            sender.reopen();
            sender.write(batch);

            var records = broker.records(topic);
            String first = batch.lane().id() + "/" + batch.row(0).position();
            String second = batch.lane().id() + "/" + batch.row(1).position();
            assertThat(records)
                    .extracting(record -> header(record, "tagwell-id"))
                    .containsExactly(first, second, first, second);
            assertThat(records)
                    .extracting(record -> header(record, "tagwell-historical"))
                    .containsExactly(null, "true", null, "true");
            assertThat(records)
                    .extracting(record -> new String(record.key(), UTF_8))
                    .containsOnly(OVEN);
            assertThat(Sender.json(records.get(0)).path("instanceUri").asText()).isEqualTo(OVEN);
        }
    }

    @Test
    void tokensAreMadeLegalInTheTopicAndLeftAloneInTheKey() throws Exception {
        String topic = broker.create("site.Pump_201", 1, Map.of());
        try (Sender sender =
                new Sender(factory, Sender.config(open, "", "site.[topic.2]", ", 'MessageKey': 'k/[topic.2]'"))) {
            sender.write(List.of(row("plant/Pump 1", 1)));
        }
        assertThat(broker.records(topic))
                .extracting(record -> new String(record.key(), UTF_8))
                .containsExactly("k/Pump 1");
    }

    @Test
    void aTokenThatGivesNoPossibleNameCostsOneRow() throws Exception {
        String topic = broker.newTopic();
        try (Sender sender = Sender.kafka(open, "", "[topic.2]")) {
            WriteResult result = sender.write(List.of(row("a/" + topic, 1), row("a/..", 9), row("a/" + topic, 2)));
            assertThat(result.rejections()).extracting(Rejection::row).containsExactly(1);
            sender.write(List.of(row("a/" + topic, 3)));
        }
        assertThat(numbers(topic)).isEqualTo(upTo(3));
    }

    @Test
    void modelRowsHeartbeatsDescriptionsAndRawPayloadsAreRecordsToo() throws Exception {
        String topic = broker.newTopic();
        TestType type = TestType.named("urn:demo:Filler").with("urn:demo:flow", DataType.DOUBLE);
        String config =
                "{'BootstrapServers': '%s', 'Subscriptions': {'s': {'Mode': '%s', 'TypeUri': 'urn:demo:Filler', 'Topic': '%s'}}}";
        try (Sender values = new Sender(factory, config.formatted(open, "Type", topic), type);
                Sender descriptions = new Sender(factory, config.formatted(open, "TypeDescription", topic), type);
                Sender raw = new Sender(factory, Sender.config(open, "", topic, ", 'PayloadFormat': 'Raw'"))) {
            values.write(List.of(
                    values.lane.fullRow("urn:demo:F-101", Map.of("flow", Value.of(1.5))),
                    values.lane.heartbeat("urn:demo:F-101")));
            descriptions.write(List.of(type.description(1)));
            raw.write(List.of(
                    RowContent.raw(OVEN, 0, false, new byte[] {0, -1}), RowContent.raw(OVEN, 0, false, new byte[0])));
        }
        var records = broker.records(topic);
        assertThat(records).hasSize(5);
        assertThat(records.get(0).key()).asString(UTF_8).isEqualTo("urn:demo:F-101");
        assertThat(Sender.json(records.get(0)).path("flow").asDouble()).isEqualTo(1.5);
        assertThat(records.get(2).key()).isNull();
        assertThat(records.get(2).value()).asString(UTF_8).contains("urn:demo:Filler");
        assertThat(records.get(3).value()).containsExactly(0, -1);
        assertThat(records.get(4).value())
                .as("an empty payload is no tombstone")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'MessageKey': '[topic.9]'"})
    void eachInstanceKeepsItsOrderOverManyPartitionsWithOrWithoutAKey(String key) throws Exception {
        String topic = broker.newTopic(40, Map.of());
        try (Sender sender = new Sender(factory, Sender.config(open, "", topic, key))) {
            List<CompletableFuture<WriteResult>> writes = new ArrayList<>();
            for (int number = 1; number <= 20; number++) {
                long n = number;
                writes.add(sender.start(sender.lane.batch(IntStream.range(0, 200)
                        .mapToObj(id -> row("plant/" + id, n))
                        .toArray(RowContent[]::new))));
            }
            writes.forEach(CompletableFuture::join);
        }
        var byInstance = broker.records(topic).stream()
                .collect(Collectors.groupingBy(
                        record -> Sender.json(record).path("instanceUri").asText()));
        assertThat(byInstance).hasSize(200).allSatisfy((instance, records) -> {
            assertThat(records)
                    .extracting(ConsumerRecord::partition)
                    .containsOnly(records.get(0).partition());
            assertThat(records)
                    .extracting(record -> Sender.json(record).path("n").asLong())
                    .isEqualTo(upTo(20));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"None", "Gzip", "Snappy", "Lz4", "Zstd"})
    void everyCompressionIsApplied(String compression) throws Exception {
        String topic = broker.newTopic(1, Map.of("max.message.bytes", "10000"));
        try (Sender sender = Sender.kafka(open, Sender.key("Compression", compression), topic)) {
            RowContent repetitive = TestLane.row(OVEN, Map.of("n", Value.of(1), "text", Value.of("ab".repeat(20_000))));
            assertThat(sender.write(List.of(repetitive)).rejections()).hasSize(compression.equals("None") ? 1 : 0);
        }
        assertThat(numbers(topic)).hasSize(compression.equals("None") ? 0 : 1);
    }

    /** The first is over the client's limit, the second over only the topic's, which a whole batch is too. */
    @ParameterizedTest
    @CsvSource({"1100000, 1048588", "60000, 8000"})
    void oneOversizedRecordInABacklogIsOneDeadLetter(int size, String topicLimit) throws Exception {
        String topic = broker.newTopic(1, Map.of("max.message.bytes", topicLimit));
        List<RowContent> backlog = new ArrayList<>(rows(1, 600));
        backlog.add(300, Sender.rowOfSize(size));
        try (Sender sender = Sender.kafka(open, "", topic)) {
            assertThat(sender.write(backlog).rejections()).singleElement().satisfies(rejection -> {
                assertThat(rejection.row()).isEqualTo(300);
                assertThat(rejection.reason()).contains("Too large");
            });
            sender.write(rows(601, 602));
        }
        assertThat(numbers(topic)).isEqualTo(upTo(602));
    }

    @Test
    void aRecordThatTheBrokerFindsInvalidIsRejectedAndItsNeighboursKeepTheirOrder() throws Exception {
        String topic = broker.newTopic(1, Map.of("cleanup.policy", "compact"));
        try (Sender sender =
                new Sender(factory, Sender.config(open, ", 'LingerMs': 500", topic, ", 'MessageKey': '[topic.2]'"))) {
            Batch batch = sender.lane.batch(row(OVEN, 1), row("keyless", 9), row(OVEN, 2));
            assertThatThrownBy(() -> sender.write(batch)).isInstanceOf(UnavailableException.class);
            assertThatThrownBy(() -> sender.write(rows(3, 3))).isInstanceOf(UnavailableException.class);
            sender.reopen();
            assertThat(sender.write(batch).rejections()).singleElement().satisfies(rejection -> {
                assertThat(rejection.row()).isEqualTo(1);
                assertThat(rejection.reason()).contains("without key");
            });
        }
        assertThat(numbers(topic)).isEqualTo(upTo(2));
    }

    @Test
    void rowsWaitWhileTheClusterRefusesTheHubsClock() throws Exception {
        String topic = broker.newTopic(1, Map.of("message.timestamp.before.max.ms", "0"));
        try (Sender sender = new Sender(factory, Sender.config(open, ", 'LingerMs': 100", topic, ""))) {
            for (int last : new int[] {1, 3}) {
                assertThatThrownBy(() -> sender.write(rows(1, last)))
                        .isInstanceOf(SetupException.class)
                        .hasMessageContaining("The hub's clock and the cluster's are too far apart");
                sender.reopen();
            }
        }
    }

    @Test
    void aMissingTopicIsNamedAndNothingAfterItIsSent() throws Exception {
        String there = broker.newTopic();
        try (Sender sender = Sender.kafka(open, ", 'MessageTimeout': '2s'", "[topic.1]")) {
            Batch batch = sender.lane.batch(row(there, 1), row("absent", 1));
            assertThatThrownBy(() -> sender.write(batch))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("The topic absent does not exist");
            assertThatThrownBy(() -> sender.write(List.of(row(there, 2)))).isInstanceOf(SetupException.class);
            assertThat(numbers(there)).isEmpty();

            broker.create("absent", 1, Map.of());
            sender.reopen();
            assertThat(sender.write(batch).rejections()).isEmpty();
        }
        assertThat(numbers("absent")).containsExactly(1L);
    }

    @Test
    void theCheckNamesAMissingTopic() {
        DestinationSetup setup = Setups.destination(factory, Sender.config(open, "", "misspelt", ""));
        assertThatThrownBy(() -> factory.check(setup, new RecordingDestinationContext()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("misspelt does not exist");
    }

    @Test
    void aLostAcknowledgmentMakesNoDuplicate() throws Exception {
        String topic = broker.newTopic();
        try (Sender sender = Sender.kafka(linked, "", topic)) {
            sender.write(rows(1, 1));
            broker.link().swallowReplies();
            CompletableFuture<WriteResult> write = sender.start(sender.lane.batch(row(OVEN, 2)));
            await().until(() -> numbers(topic).size() == 2);
            assertThat(write).isNotDone();
            broker.link().restore();
            write.join();
        }
        assertThat(numbers(topic)).isEqualTo(upTo(2));
    }

    @Test
    void nothingLandsAfterAWriteHasTimedOut() throws Exception {
        String topic = broker.newTopic();
        try (Sender sender =
                Sender.kafka(linked, ", 'MessageTimeout': '2s', 'EnableIdempotence': false, 'BatchSize': 1", topic)) {
            sender.write(rows(1, 1));
            broker.link().down();
            CompletableFuture<WriteResult> first = sender.start(sender.lane.batch(row(OVEN, 2)));
            assertThatThrownBy(() -> first.get(500, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            CompletableFuture<WriteResult> second = sender.start(sender.lane.batch(row(OVEN, 3)));
            assertThatThrownBy(first::join)
                    .hasCauseInstanceOf(UnavailableException.class)
                    .hasMessageContaining("No acknowledgment in time");
            broker.link().restore();
            assertThatThrownBy(second::join).hasCauseInstanceOf(UnavailableException.class);
        }
        assertThat(numbers(topic)).containsExactly(1L);
    }

    @Test
    void writesOutlastARestartOfTheBroker() throws Exception {
        String topic = broker.newTopic();
        try (Sender sender = Sender.kafka(open, ", 'MessageTimeout': '2m'", topic)) {
            sender.write(rows(1, 100));
            broker.kill();
            // A client that has noticed the loss forgets the topic, and a write then waits for the broker.
            CompletableFuture<List<CompletableFuture<WriteResult>>> writes =
                    CompletableFuture.supplyAsync(() -> IntStream.rangeClosed(1, 8)
                            .mapToObj(batch -> sender.start(
                                    sender.lane.batch(sender.lane.place(rows(batch * 100 + 1, batch * 100 + 100)))))
                            .toList());
            broker.start();
            writes.join().forEach(CompletableFuture::join);
        }
        assertThat(numbers(topic)).isEqualTo(upTo(900));
    }

    @Test
    void producerPropertiesApplyAndNothingIsInJmx() throws Exception {
        String topic = broker.newTopic(1, Map.of("max.message.bytes", "3000000"));
        String properties =
                ", 'ProducerProperties': {'Max.Request.Size': '3000000', 'client.id': 'line-4', 'acks': 'all'}";
        try (Sender sender = Sender.kafka(open, properties, topic)) {
            assertThat(sender.write(List.of(Sender.rowOfSize(2_000_000))).rejections())
                    .isEmpty();
            assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("kafka.producer:*"), null))
                    .isEmpty();
        }
        assertThatThrownBy(() -> Sender.kafka(open, ", 'ProducerProperties': {'compression.lz4.level': '99'}", topic))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("compression.lz4.level");
    }
}
