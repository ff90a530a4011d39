package io.tagwell.mqtt;

import io.tagwell.api.mqtt.Topics;
import java.util.Optional;

/** What a broker takes in a topic or filter. MQTT lets it hang up on more than it strictly forbids. */
public final class WireText {
    /** Mosquitto hangs up past this. */
    private static final int MAX_SLASHES = 200;

    private WireText() {}

    /** Why a message cannot be published to this topic, or nothing if it can. */
    public static Optional<String> topicFault(String topic) {
        return Topics.fault(topic).or(() -> fault(topic));
    }

    /** Why a broker would hang up on this otherwise legal topic or filter. */
    public static Optional<String> fault(String text) {
        if (text.length() > MAX_SLASHES && text.chars().filter(c -> c == '/').count() > MAX_SLASHES) {
            return Optional.of("it has more than 201 levels");
        }
        return characterFault(text);
    }

    static Optional<String> characterFault(String text) {
        int at = 0;
        while (at < text.length()) {
            int c = text.codePointAt(at);
            boolean halfOfPair = c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
            boolean nonCharacter = (c >= 0xFDD0 && c <= 0xFDEF) || (c & 0xFFFE) == 0xFFFE;
            if (Character.isISOControl(c) || halfOfPair || nonCharacter) {
                return Optional.of(String.format("it contains U+%04X, a control character or non-character", c));
            }
            at += Character.charCount(c);
        }
        return Optional.empty();
    }
}
