package io.tagwell.plugin.kafka.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.net.ssl.SSLContext;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.apache.kafka.common.errors.UnsupportedForMessageFormatException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The way to a cluster that has answered: makes its clients, and puts their failures into words. */
final class Cluster implements AutoCloseable {
    /** Connecting and then asking must both fit in the minute that the host allows a call. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(20);

    private static final long SMALLEST_BATCH_BYTES = 16 << 10;

    private final Target target;
    private final Server server;
    private final Duration patience;
    private final @Nullable SaslSession sasl;
    private final Map<String, Object> common = new HashMap<>();

    Cluster(Target target, PluginContext context) throws SetupException, UnavailableException {
        Handshake.limitVersion();
        this.target = target;
        patience = Collections.min(List.of(target.timeout(), LONGEST_STEP));
        SSLContext tls = context.tls(target.tls());
        server = Greeting.firstToAnswer(target.servers(), target.encrypted() ? tls : null, patience);
        sasl = target.signIn().map(signIn -> new SaslSession(signIn, tls)).orElse(null);
        common.put("bootstrap.servers", server.toString());
        common.put("client.id", target.properties().getOrDefault("client.id", "tagwell-" + context.id()));
        common.put("metric.reporters", List.of());
        common.put("enable.metrics.push", false);
        common.put("security.protocol", (sasl == null ? "" : "SASL_") + (target.encrypted() ? "SSL" : "PLAINTEXT"));
        if (target.encrypted()) {
            common.put("ssl.engine.factory.class", HubTls.class);
            common.put(HubTls.CONTEXT, tls);
        }
        if (sasl != null) {
            common.putAll(sasl.clientProperties());
        }
    }

    /** Signs in, and counts each topic's partitions: none if it is missing. A producer would create it by asking. */
    Map<String, Integer> survey(Set<String> topics) throws Exception {
        Map<String, Object> properties = new HashMap<>(common);
        properties.put("allow.auto.create.topics", false);
        Map<String, Integer> partitions = new TreeMap<>();
        try (KafkaConsumer<byte[], byte[]> asker =
                new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            leaveJmx("kafka.consumer");
            if (topics.isEmpty()) {
                asker.listTopics(patience);
            }
            for (String topic : topics) {
                partitions.put(topic, asker.partitionsFor(topic, patience).size());
            }
        } catch (org.apache.kafka.common.errors.TimeoutException e) {
            throw new UnavailableException(
                    server + " is a Kafka broker, but does not list its topics. "
                            + (sasl == null ? "Does it need a sign-in?" : "Does that port take a sign-in?"),
                    e);
        } catch (KafkaException e) {
            throw explain(e, String.join(", ", topics));
        }
        return partitions;
    }

    /** @param partitions how many it is expected to write to */
    KafkaProducer<byte[], byte[]> producer(int partitions) throws Exception {
        Codecs.load(requireNonNull(target.properties().get("compression.type")));
        Map<String, Object> properties = new HashMap<>(target.properties());
        properties.putAll(common);
        properties.put("acks", "all");
        // With more, a request can land after an earlier one has failed, and idempotence does not always prevent it.
        properties.put("max.in.flight.requests.per.connection", 1);
        properties.put("max.block.ms", target.timeout().toMillis());
        properties.put("delivery.timeout.ms", Long.toString(deliveryTimeout().toMillis()));
        // Each partition's batch is allocated whole, so the buffer must hold a few for every one.
        long share = Math.max(SMALLEST_BATCH_BYTES, target.number("buffer.memory") / 4 / Math.max(1, partitions));
        long limit = Math.min(target.number("max.request.size"), target.number("buffer.memory"));
        properties.put("batch.size", Long.toString(Math.min(Math.min(share, limit), target.number("batch.size"))));
        try {
            KafkaProducer<byte[], byte[]> producer = SteadyTime.producer(properties);
            leaveJmx("kafka.producer");
            return producer;
        } catch (KafkaException e) {
            throw explain(e, "");
        }
    }

    /** The client refuses one that is shorter than a request's timeout and the linger together. */
    Duration deliveryTimeout() {
        return Duration.ofMillis(Math.max(target.timeout().toMillis(), target.number("request.timeout.ms"))
                + target.number("linger.ms"));
    }

    /** A {@link SetupException} if the operator has something to mend, otherwise an {@link UnavailableException}. */
    Exception explain(Exception failure, String topic) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String said = cause.getMessage();
            if (cause instanceof AuthenticationException) {
                return Optional.ofNullable(sasl)
                        .flatMap(SaslSession::tokenFailure)
                        .orElseGet(() -> new SetupException("The sign-in was refused: " + said, failure));
            } else if (cause instanceof TopicAuthorizationException) {
                return new SetupException(target.service().denied(topic), failure);
            } else if (cause instanceof UnknownTopicOrPartitionException) {
                return new SetupException(target.service().missing(topic), failure);
            } else if (refusesOurClock(cause)) {
                return new SetupException(
                        "The hub's clock and the cluster's are too far apart for " + topic + ": " + said, failure);
            } else if (cause instanceof PolicyViolationException) {
                return new UnavailableException(target.service().policy() + ": " + said, failure);
            } else if (cause instanceof ConfigException) {
                return new SetupException("ProducerProperties: " + said, failure);
            } else if (cause instanceof AuthorizationException
                    || cause instanceof InvalidTopicException
                    || cause instanceof RecordBatchTooLargeException
                    || cause instanceof UnsupportedVersionException
                    || cause instanceof UnsupportedCompressionTypeException
                    || cause instanceof UnsupportedForMessageFormatException) {
                return new SetupException("The cluster refuses the write: " + said, failure);
            } else if (cause instanceof org.apache.kafka.common.errors.TimeoutException && cause.getCause() == null) {
                return new UnavailableException(
                        "No acknowledgment in time. " + target.service().silent() + " " + said, failure);
            }
        }
        return new UnavailableException("Writing to " + topic + " failed: " + failure.getMessage(), failure);
    }

    /**
     * A record's timestamp is the time of sending, so its row is not to blame. Where the broker refuses several records
     * of a request, the client drops the error's code and keeps only its text.
     */
    static boolean refusesOurClock(Throwable failure) {
        return failure instanceof InvalidTimestampException
                || (failure instanceof InvalidRecordException
                        && String.valueOf(failure.getMessage()).contains("The timestamp should be within"));
    }

    /** Each client registers its version with JMX, and has no setting against it. */
    private static synchronized void leaveJmx(String domain) {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        try {
            for (ObjectName name : beans.queryNames(new ObjectName(domain + ":type=app-info,*"), null)) {
                if (Objects.equals(beans.getClassLoaderFor(name), KafkaProducer.class.getClassLoader())) {
                    beans.unregisterMBean(name);
                }
            }
        } catch (JMException gone) {
            // Its client has closed meanwhile, and any other goes when its own does.
        }
    }

    @Override
    public void close() {
        if (sasl != null) {
            sasl.close();
        }
    }
}
