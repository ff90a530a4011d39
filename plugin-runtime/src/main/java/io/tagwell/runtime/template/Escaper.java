package io.tagwell.runtime.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.settings.Escaping;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Makes a token's value legal where it lands. */
public final class Escaper {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?<![^/])\\.{1,2}(?![^/;])");

    private Escaper() {}

    /** @param keepSlashes for a topic's path, whose slashes separate a URL's segments too, and are dots in a device id */
    public static String escape(String value, Escaping escaping, boolean keepSlashes) {
        return switch (escaping) {
            case NONE -> value;
            case MQTT_TOPIC -> encode(value, '%', Escaper::fitsATopicLevel);
            case DEVICE_ID -> encode(keepSlashes ? value.replace('/', '.') : value, '%', Escaper::fitsATopicLevel);
            case NAME -> encode(value, '_', c -> isAlphanumeric(c) || "._-".indexOf(c) >= 0);
            case URL_PATH -> urlPath(value, keepSlashes);
            case LINE_PROTOCOL ->
                value.replace("\\", "\\\\")
                        .replace(",", "\\,")
                        .replace(" ", "\\ ")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
        };
    }

    /** MQTT lets a broker close the connection for a control character, or for one of Unicode's noncharacters. */
    private static boolean fitsATopicLevel(int c) {
        boolean noncharacter = (c >= 0xFDD0 && c <= 0xFDEF) || (c & 0xFFFE) == 0xFFFE;
        return "/+#%".indexOf(c) < 0 && !Character.isISOControl(c) && !noncharacter;
    }

    private static String urlPath(String value, boolean keepSlashes) {
        String encoded = encode(
                value, '%', c -> isAlphanumeric(c) || "-._~!$&'()*+,;=:@".indexOf(c) >= 0 || (keepSlashes && c == '/'));
        // A server would take .. for the path above, and %2E%2E too, so these dots are encoded twice.
        return DOT_SEGMENT
                .matcher(encoded)
                .replaceAll(dots -> "%252E".repeat(dots.group().length()));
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
