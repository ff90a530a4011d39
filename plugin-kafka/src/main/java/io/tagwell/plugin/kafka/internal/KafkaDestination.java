package io.tagwell.plugin.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.destination.WriteResult;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Sends each row as one record, and confirms a batch when the brokers have acknowledged all of it. */
final class KafkaDestination implements Destination {
    static final String ID_HEADER = "tagwell-id";
    static final String HISTORICAL_HEADER = "tagwell-historical";

    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final int PARTITIONS_ASSUMED_FOR_TOKENS = 128;
    private static final int BATCH_ROWS = 1000;
    private static final int BATCH_BYTES = 256 << 10;

    private final Target target;
    private final Cluster cluster;
    private final KafkaProducer<byte[], byte[]> producer;
    private final DestinationContext context;
    private final RefusedRows refused;

    /** Why the producer was stopped with records still in it. */
    private final AtomicReference<@Nullable Exception> stopped = new AtomicReference<>();

    /** Why a batch was not handed over whole. Those before it may still land, but none after it. */
    private @Nullable Exception broken;

    private KafkaDestination(
            Target target,
            Cluster cluster,
            KafkaProducer<byte[], byte[]> producer,
            DestinationContext context,
            RefusedRows refused) {
        this.target = target;
        this.cluster = cluster;
        this.producer = producer;
        this.context = context;
        this.refused = refused;
    }

    /** A missing topic is no fault yet: the cluster may create it for its first record. */
    static Destination open(
            Target target, List<Subscription> subscriptions, DestinationContext context, RefusedRows refused)
            throws Exception {
        Cluster cluster = new Cluster(target, context);
        try {
            int partitions = cluster.survey(fixedTopics(target, subscriptions)).values().stream()
                    .mapToInt(count -> count == 0 ? PARTITIONS_ASSUMED_FOR_TOKENS : count)
                    .sum();
            if (subscriptions.stream().map(target.addressing()::fixedTopicOf).anyMatch(Optional::isEmpty)) {
                partitions += PARTITIONS_ASSUMED_FOR_TOKENS;
            }
            return new KafkaDestination(target, cluster, cluster.producer(partitions), context, refused);
        } catch (Exception | Error e) {
            cluster.close();
            throw e;
        }
    }

    static void check(Target target, List<Subscription> subscriptions, DestinationContext context) throws Exception {
        try (Cluster cluster = new Cluster(target, context)) {
            Map<String, Integer> partitions = cluster.survey(fixedTopics(target, subscriptions));
            cluster.producer(1).close(Duration.ZERO);
            for (Map.Entry<String, Integer> topic : partitions.entrySet()) {
                if (topic.getValue() == 0) {
                    throw new SetupException("Connected. " + target.service().missing(topic.getKey()));
                }
            }
        }
    }

    private static Set<String> fixedTopics(Target target, List<Subscription> subscriptions) {
        return subscriptions.stream()
                .flatMap(each -> target.addressing().fixedTopicOf(each).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public DeliveryOptions options() {
        return DeliveryOptions.DEFAULT
                .withMaxInFlight(target.service().batchesInFlight())
                .withMaxBatch(BATCH_ROWS, BATCH_BYTES)
                // Longer than the client's own limits, whose failures say more.
                .withWriteTimeout(cluster.deliveryTimeout().multipliedBy(2).plusMinutes(1))
                .withHeartbeats();
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) throws Exception {
        if (broken != null) {
            throw broken;
        }
        try {
            // Every topic first: if one is missing, each new try must not repeat the rows before it.
            Map<String, Integer> partitions = new HashMap<>();
            for (Row row : batch) {
                String topic = target.addressing().topicOf(row);
                if (!partitions.containsKey(topic)) {
                    partitions.put(topic, partitionsOf(topic));
                }
            }
            PendingWrite write = new PendingWrite(batch.size());
            for (int index = 0; index < batch.size(); index++) {
                send(batch, index, partitions, write);
            }
            return write.result();
        } catch (Exception e) {
            broken = Objects.requireNonNullElse(stopped.get(), e);
            throw broken;
        }
    }

    /** None if no topic can have that name. */
    private int partitionsOf(String topic) throws Exception {
        try {
            return topic.isEmpty() ? 0 : producer.partitionsFor(topic).size();
        } catch (InvalidTopicException e) {
            return 0;
        } catch (KafkaException e) {
            throw cluster.explain(e, topic);
        }
    }

    private void send(Batch batch, int index, Map<String, Integer> partitionsByTopic, PendingWrite write)
            throws Exception {
        Row row = batch.row(index);
        String topic = target.addressing().topicOf(row);
        String id = batch.lane().id() + '/' + row.position();
        int partitions = partitionsByTopic.getOrDefault(topic, 0);
        if (partitions == 0) {
            write.reject(index, "'" + topic + "' cannot be a topic's name, or differs from another's only by . and _");
            return;
        }
        String refusal = refused.reason(id, topic);
        if (refusal != null) {
            rejectInvalid(write, index, id, topic, refusal);
            return;
        }
        Thread writer = Thread.currentThread();
        var unused = producer.send(record(row, id, topic, partitions), (landed, failure) -> {
            if (failure == null) {
                write.answered();
            } else if (failure instanceof RecordTooLargeException) {
                write.reject(index, "Too large for " + topic + ": " + failure.getMessage());
            } else if (failure instanceof InvalidRecordException && !Cluster.refusesOurClock(failure)) {
                rejectInvalid(write, index, id, topic, "Refused by " + topic + ": " + failure.getMessage());
            } else if (Thread.currentThread().equals(writer)) {
                broken = cluster.explain(failure, topic);
            } else {
                write.fail(stop(failure, topic));
            }
        });
        if (broken != null) {
            throw broken;
        }
    }

    private ProducerRecord<byte[], byte[]> record(Row row, String id, String topic, int partitions) {
        byte[] key = row.key(target.addressing().recordKey())
                .map(text -> text.getBytes(UTF_8))
                .orElse(null);
        // Left to the client, an instance's rows without a key would be spread over the partitions, and lose their
        // order.
        Integer partition = key == null ? Math.floorMod(row.instance().hashCode(), partitions) : null;
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, partition, System.currentTimeMillis(), key, context.json(row));
        record.headers().add(ID_HEADER, id.getBytes(UTF_8));
        if (row.historical()) {
            record.headers().add(HISTORICAL_HEADER, TRUE);
        }
        return record;
    }

    private void rejectInvalid(PendingWrite write, int index, String id, String topic, String reason) {
        refused.remember(id, topic, reason);
        var unused = write.result().thenRun(() -> refused.forget(id, topic));
        write.reject(index, reason);
    }

    /** On the producer's own thread, which would otherwise go on to send the records that follow the failed one. */
    private Exception stop(Exception failure, String topic) {
        if (stopped.get() == null && stopped.compareAndSet(null, cluster.explain(failure, topic))) {
            producer.close(Duration.ZERO);
        }
        return requireNonNull(stopped.get());
    }

    @Override
    public void close() {
        stopped.compareAndSet(null, new UnavailableException("The destination was closed"));
        // An interrupted thread would not wait for the producer's to end.
        boolean interrupted = Thread.interrupted();
        try (cluster) {
            producer.close(Duration.ZERO);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
