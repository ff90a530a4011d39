package io.tagwell.plugin.kafka.internal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A shared access policy's connection string.
 *
 * @param entityPath the one event hub that it reaches, or empty
 * @param text in the portal's spelling, which is the password of the Kafka endpoint
 */
record ConnectionString(String endpoint, String entityPath, String text) {
    private static final List<String> REQUIRED = List.of("Endpoint", "SharedAccessKeyName", "SharedAccessKey");
    private static final String ENTITY_PATH = "EntityPath";

    /** @throws IllegalArgumentException with a message for the operator that repeats nothing of the string */
    static ConnectionString parse(String typed) {
        Map<String, String> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String part : typed.split(";")) {
            String[] pair = part.split("=", 2);
            if (pair.length == 2 && !pair[1].isBlank()) {
                parts.put(pair[0].strip(), pair[1].strip());
            }
        }
        if (parts.containsKey("SharedAccessSignature")) {
            throw new IllegalArgumentException(
                    "The Kafka endpoint takes no SharedAccessSignature. Use a string with SharedAccessKeyName and SharedAccessKey.");
        }
        if (Boolean.parseBoolean(parts.get("UseDevelopmentEmulator"))) {
            throw new IllegalArgumentException(
                    "The emulator has no TLS. Reach it with the type Apache.Kafka and SaslPlaintext.");
        }
        List<String> missing =
                REQUIRED.stream().filter(key -> !parts.containsKey(key)).toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("The connection string lacks " + String.join(", ", missing));
        }
        String text = Stream.concat(REQUIRED.stream(), Stream.of(ENTITY_PATH))
                .filter(parts::containsKey)
                .map(key -> key + "=" + parts.get(key))
                .collect(Collectors.joining(";"));
        return new ConnectionString(requireNonNull(parts.get("Endpoint")), parts.getOrDefault(ENTITY_PATH, ""), text);
    }

    @Override
    public String toString() {
        return endpoint;
    }
}
