package io.tagwell.launcher.text;

import java.util.HexFormat;

/** Makes text from outside safe for a terminal or a log, where it could otherwise start a line or move the cursor. */
public final class Printable {
    private Printable() {}

    /** Spells each control character as JSON would, so compact JSON stays the same JSON. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (Character.isISOControl(c) || breaksOrReordersLine(c)) {
                        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        escaped.append(c);
                    }
                }
            }
        }
        return escaped.toString();
    }

    private static boolean breaksOrReordersLine(char c) {
        return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
