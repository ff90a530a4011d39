package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Footprint;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.plugin.kafka.fixture.KafkaBroker.Listener;
import io.tagwell.plugin.kafka.fixture.TokenEndpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The Kafka bundle inside the hub, with every compression and way to sign in, against a real broker. */
class KafkaIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int REPLACEMENTS = Integer.getInteger("tagwell.replacements", 3);
    private static final int ROWS_A_MESSAGE = 20;
    private static final List<String> DESTINATIONS = List.of("lz4", "zstd", "snappy", "gzip", KafkaBroker.ENTITY);

    @RegisterExtension
    final Hub hub = new Hub();

    private int published;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES) // Long enough for many replacements.
    void replacingTheBundleAndKillingTheHubLoseNoRowAndLeaveNothingBehind(@TempDir Path temporary) throws Exception {
        try (KafkaBroker broker = new KafkaBroker(true, "-Xmx256m", "-XX:TieredStopAtLevel=1");
                TokenEndpoint tokens = new TokenEndpoint(Duration.ofHours(1))) {
            // Soft references would keep a class loader until memory is short.
            hub.environment("JAVA_OPTS", "-XX:SoftRefLRUPolicyMSPerMB=0 -Djava.io.tmpdir=" + temporary);
            hub.bridge(bridges(broker, tokens)).start();
            publish();
            awaitEveryRow(broker);

            broker.link().swallow();
            publish();
            hub.kill();
            broker.link().restore();
            hub.start();
            awaitEveryRow(broker);

            Footprint before = Footprint.of(hub);
            for (int revision = 1; revision <= REPLACEMENTS; revision++) {
                replaceWithRowsPending(broker, "1.0." + revision);
                awaitNoBacklog();
            }
            awaitEveryRow(broker);

            Footprint after = before.awaitNoMore(hub, "io.tagwell.plugin.kafka.internal.Service");
            assertThat(after.threads())
                    .filteredOn(name -> name.startsWith("kafka-"))
                    .hasSameSizeAs(DESTINATIONS);
            try (Stream<Path> files = Files.list(temporary)) {
                assertThat(files.map(file -> file.getFileName().toString()))
                        .noneMatch(name -> name.matches(".*(snappy|zstd|lz4).*"));
            }
            assertThat(hub.log()).doesNotContain(KafkaBroker.PASSWORD, TokenEndpoint.SECRET, "SharedAccessKey=");
            System.out.printf("%d rows at each destination, through %d replacements%n", published, REPLACEMENTS);
        }
    }

    private void replaceWithRowsPending(KafkaBroker broker, String version) throws IOException {
        long swallowed = broker.link().swallowedBytes();
        byte[] jar = PluginJars.shipped("kafka", version);
        broker.link().swallow();
        publish();
        await().atMost(PATIENCE).until(() -> broker.link().swallowedBytes() > swallowed);
        hub.deploy("kafka.jar", jar);
        await("revision " + version).atMost(PATIENCE).until(() -> {
            publish();
            return hub.rest()
                    .get("/api/bundles")
                    .path("bundles")
                    .valueStream()
                    .anyMatch(bundle -> bundle.path("version").asText().equals(version)
                            && bundle.path("state").asText().equals("Active"));
        });
        broker.link().restore();
        publish();
    }

    private void publish() {
        for (int i = 0; i < 3; i++) {
            hub.rest()
                    .publish(
                            "plant/oven",
                            IntStream.rangeClosed(published + 1, published + ROWS_A_MESSAGE)
                                    .mapToObj(n -> "{\"n\":%d}".formatted(n))
                                    .collect(Collectors.joining(",", "[", "]")));
            published += ROWS_A_MESSAGE;
        }
    }

    private void awaitNoBacklog() {
        for (String id : DESTINATIONS) {
            await(id)
                    .atMost(PATIENCE)
                    .until(
                            () -> hub.rest().status(id),
                            status -> status.path("backlog").asLong(-1) == 0);
        }
    }

    /** Each destination has each row, the first deliveries in order, and a repeat under the id of its first. */
    private void awaitEveryRow(KafkaBroker broker) {
        List<Integer> expected = IntStream.rangeClosed(1, published).boxed().toList();
        for (String topic : DESTINATIONS) {
            await(topic).atMost(PATIENCE).untilAsserted(() -> {
                Map<String, Integer> byId = new LinkedHashMap<>();
                broker.records(topic)
                        .forEach(record -> byId.put(
                                new String(
                                        record.headers()
                                                .lastHeader("tagwell-id")
                                                .value(),
                                        UTF_8),
                                Json.parse(new String(record.value(), UTF_8))
                                        .path("n")
                                        .asInt()));
                assertThat(List.copyOf(byId.values()))
                        .as(() -> hub.rest().status(topic).toString())
                        .isEqualTo(expected);
            });
        }
    }

    private String bridges(KafkaBroker broker, TokenEndpoint tokens) {
        hub.write("authority.pem", broker.authority().certificate().getBytes(UTF_8));
        String trust = "'CaCertificate': '" + hub.home().resolve("authority.pem") + "', ";
        String sasl = trust + "'BootstrapServers': '" + broker.address(Listener.SASL) + "', ";
        String user = "'Username': '" + KafkaBroker.USER + "', 'Password': '" + KafkaBroker.PASSWORD + "', ";
        String token = "'TokenUrl': '%s', 'ClientId': '%s', 'ClientSecret': '%s', "
                .formatted(tokens.url(), TokenEndpoint.CLIENT, TokenEndpoint.SECRET);
        return Stream.of(
                        kafka("lz4", "'BootstrapServers': '" + broker.address(Listener.LINKED) + "', "),
                        kafka("zstd", sasl + user + "'SaslMechanism': 'ScramSha512', "),
                        kafka("snappy", sasl + token),
                        kafka("gzip", sasl + user),
                        record(
                                KafkaBroker.ENTITY,
                                "Microsoft.EventHubs",
                                trust + "'ConnectionString': '" + broker.connectionString() + "', ",
                                ""))
                .collect(Collectors.joining(",", "{'bridges': {", "}}"))
                .replace('\'', '"');
    }

    private static String kafka(String compression, String keys) {
        return record(
                compression,
                "Apache.Kafka",
                keys + "'Compression': '" + compression + "', ",
                ", 'Topic': '" + compression + "'");
    }

    private static String record(String id, String type, String keys, String subscriptionKeys) {
        return "'%s': {'type': '%s', 'enabled': true, 'config': {%s 'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': 'plant/#' %s}}}}"
                .formatted(id, type, keys, subscriptionKeys);
    }
}
