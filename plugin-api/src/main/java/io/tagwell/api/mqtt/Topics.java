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
        if (hasLoneSurrogate(text)) {
            return Optional.of("it contains half of a surrogate pair, which UTF-8 cannot hold");
        }
        if (text.length() > MAX_BYTES / 3 && text.getBytes(UTF_8).length > MAX_BYTES) {
            return Optional.of("it is longer than 65,535 bytes");
        }
        return Optional.empty();
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return !UTF_8.newEncoder().canEncode(text);
            }
        }
        return false;
    }
}
