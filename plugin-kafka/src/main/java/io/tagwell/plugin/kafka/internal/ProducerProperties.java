package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.settings.Problems;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The producer's properties that an operator may set. They are listed, because among the others are some that load
 * classes, read files, weaken acknowledgments or reorder records, and each Kafka release adds more.
 */
final class ProducerProperties {
    private static final Set<String> NUMBERS = Set.of(
            "buffer.memory",
            "compression.gzip.level",
            "compression.lz4.level",
            "compression.zstd.level",
            "connections.max.idle.ms",
            "max.request.size",
            "metadata.max.age.ms",
            "metadata.max.idle.ms",
            "receive.buffer.bytes",
            "reconnect.backoff.max.ms",
            "reconnect.backoff.ms",
            "request.timeout.ms",
            "retry.backoff.max.ms",
            "retry.backoff.ms",
            "send.buffer.bytes",
            "socket.connection.setup.timeout.max.ms",
            "socket.connection.setup.timeout.ms");
    private static final Set<String> TEXTS = Set.of("client.dns.lookup", "client.id");
    private static final Map<String, String> OWN_KEYS = Map.of(
            "bootstrap.servers", "BootstrapServers",
            "linger.ms", "LingerMs",
            "batch.size", "BatchSize",
            "compression.type", "Compression",
            "enable.idempotence", "EnableIdempotence",
            "delivery.timeout.ms", "MessageTimeout",
            "security.protocol", "SecurityProtocol",
            "sasl.", "SaslMechanism with Username and Password, or with TokenUrl,",
            "ssl.", "CaCertificate, ClientCertificate or ClientKey");

    private ProducerProperties() {}

    static Map<String, String> normalised(Map<String, String> typed) {
        Map<String, String> properties = new TreeMap<>();
        typed.forEach((name, value) -> properties.put(name.strip().toLowerCase(Locale.ROOT), value.strip()));
        return properties;
    }

    static void validate(Map<String, String> typed, Problems problems) {
        normalised(typed)
                .forEach((name, value) ->
                        fault(name, value).ifPresent(fault -> problems.error("ProducerProperties:" + name, fault)));
    }

    /** It never repeats the value, which may be a secret. */
    private static Optional<String> fault(String name, String value) {
        if (name.equals("acks")) {
            return value.equalsIgnoreCase("all") || value.equals("-1")
                    ? Optional.empty()
                    : Optional.of("Always all: the hub forgets a row once Kafka has acknowledged it");
        }
        if (NUMBERS.contains(name)) {
            return value.matches("-?\\d{1,15}") ? Optional.empty() : Optional.of("Must be a whole number");
        }
        if (TEXTS.contains(name)) {
            return Optional.empty();
        }
        return OWN_KEYS.entrySet().stream()
                .filter(own -> name.startsWith(own.getKey()))
                .map(own -> "Use " + own.getValue() + " instead")
                .findFirst()
                .or(() -> Optional.of("Not a property that may be set. Those are "
                        + Stream.concat(NUMBERS.stream(), TEXTS.stream())
                                .sorted()
                                .collect(Collectors.joining(", "))));
    }
}
