package io.tagwell.runtime.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.settings.Escaping;
import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Makes a token's value legal where it lands. */
public final class Escaper {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Escaper() {}

    /** @param keepSlashes for a topic's path, whose slashes separate a URL's segments too */
    public static String escape(String value, Escaping escaping, boolean keepSlashes) {
        return switch (escaping) {
            case NONE -> value;
            case MQTT_TOPIC -> encode(value, '%', c -> "/+#%".indexOf(c) < 0 && !Character.isISOControl(c));
            case NAME -> encode(value, '_', c -> isAlphanumeric(c) || "._-".indexOf(c) >= 0);
            case URL_PATH ->
                encode(
                        value,
                        '%',
                        c -> isAlphanumeric(c) || "-._~!$&'()*+,;=:@".indexOf(c) >= 0 || (keepSlashes && c == '/'));
            case LINE_PROTOCOL ->
                value.replace("\\", "\\\\").replace(",", "\\,").replace(" ", "\\ ");
        };
    }

    private static boolean isAlphanumeric(int c) {
        return c < 128 && Character.isLetterOrDigit(c);
    }

    private static String encode(String value, char mark, IntPredicate legal) {
        StringBuilder result = new StringBuilder(value.length());
        value.codePoints().forEach(c -> {
            if (legal.test(c)) {
                result.appendCodePoint(c);
            } else {
                for (byte part : Character.toString(c).getBytes(UTF_8)) {
                    result.append(mark).append(HEX.toHexDigits(part));
                }
            }
        });
        return result.toString();
    }
}
