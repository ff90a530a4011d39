package io.tagwell.api.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;

/** The rules for MQTT topic names. */
public final class Topics {
    private static final int MAX_BYTES = 65_535;

    private Topics() {}

    /** Why nobody can publish to this topic, or nothing if it is legal. */
    public static Optional<String> fault(String topic) {
        if (topic.indexOf('+') >= 0 || topic.indexOf('#') >= 0) {
            return Optional.of("a topic cannot contain the wildcards + and #");
        }
        return textFault(topic);
    }

    static Optional<String> textFault(String text) {
        if (text.isEmpty()) {
            return Optional.of("it is empty");
        }
        if (text.indexOf('\0') >= 0) {
            return Optional.of("it contains a NUL character");
        }
        if (text.length() > MAX_BYTES / 3 && text.getBytes(UTF_8).length > MAX_BYTES) {
            return Optional.of("it is longer than 65,535 bytes");
        }
        return Optional.empty();
    }
}
