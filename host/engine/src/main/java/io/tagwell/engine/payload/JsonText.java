package io.tagwell.engine.payload;

import java.nio.CharBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is done to JSON as text, each in one pass: a number that is never parsed is never rounded. */
final class JsonText {
    private static final Pattern NON_NUMBER = Pattern.compile("[+-]?(nan|inf|infinity)", Pattern.CASE_INSENSITIVE);
    private static final Pattern LITERAL = Pattern.compile("true|false|null");
    private static final int LONGEST_WORD = "-Infinity".length();

    /** A surrogate pair, half of one (the group), or any other escape. */
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\ud[89ab]..\\\\ud[c-f]..|(\\\\ud[89a-f]..)|\\\\.", Pattern.CASE_INSENSITIVE);

    private JsonText() {}

    static boolean isSpace(char next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }

    /** Spares most plain text the cost of a failed parse. */
    static boolean mayBeJson(CharBuffer text) {
        return "{[\"-0123456789".indexOf(text.get(0)) >= 0
                || (text.length() <= LONGEST_WORD
                        && (LITERAL.matcher(text).matches()
                                || NON_NUMBER.matcher(text).matches()));
    }

    /**
     * A copy that spells in the parser's way what it would refuse: each bare nan, inf and infinity as NaN, and half a
     * surrogate pair in a key as the text of its escape. Nothing if there is no such thing.
     */
    static Optional<CharBuffer> respell(CharBuffer text) {
        char[] chars = text.array();
        StringBuilder respelt = new StringBuilder(text.length());
        Matcher nonNumber = NON_NUMBER.matcher(text);
        int at = 0;
        while (at < text.length()) {
            int end = tokenEnd(chars, at, text.length());
            if (end - at > 2 && nonNumber.region(at, end).matches()) {
                respelt.append("NaN");
            } else if (chars[at] == '"' && colonFollows(text, end)) {
                respelt.append(ESCAPE.matcher(text.subSequence(at, end))
                        .replaceAll(escape -> escape.group(1) == null ? "$0" : "\\\\$0"));
            } else {
                respelt.append(chars, at, end - at);
            }
            at = end;
        }
        return CharSequence.compare(respelt, text) == 0
                ? Optional.empty()
                : Optional.of(CharBuffer.wrap(respelt.toString().toCharArray()));
    }

    private static boolean colonFollows(CharBuffer text, int from) {
        int at = from;
        while (at < text.length() && isSpace(text.get(at))) {
            at++;
        }
        return at < text.length() && text.get(at) == ':';
    }

    /**
     * Appends a stretch that the parser has accepted, without its spaces and with null for NaN and Infinity.
     *
     * @return whether it had any of those
     */
    static boolean appendCompact(char[] chars, int from, int to, StringBuilder out) {
        boolean nonNumbers = false;
        int at = from;
        while (at < to) {
            int end = tokenEnd(chars, at, to);
            char lead = chars[chars[at] == '-' || chars[at] == '+' ? at + 1 : at];
            if (lead == 'N' || lead == 'I') {
                out.append("null");
                nonNumbers = true;
            } else if (!isSpace(lead)) {
                out.append(chars, at, end - at);
            }
            at = end;
        }
        return nonNumbers;
    }

    /** The end of the string, the bare word or number, or else the one character that starts here. */
    private static int tokenEnd(char[] chars, int start, int limit) {
        int at = start + 1;
        if (chars[start] == '"') {
            while (at < limit && chars[at] != '"') {
                at += chars[at] == '\\' ? 2 : 1;
            }
            return Math.min(at + 1, limit);
        }
        if (isWordPart(chars[start])) {
            while (at < limit && isWordPart(chars[at])) {
                at++;
            }
        }
        return at;
    }

    private static boolean isWordPart(char next) {
        return next == '-' || next == '+' || next == '.' || Character.isLetterOrDigit(next);
    }

    /** JSON can escape half of a surrogate pair, which UTF-8 cannot hold. */
    static boolean hasLoneSurrogate(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return text.codePoints().anyMatch(JsonText::isSurrogate);
            }
        }
        return false;
    }

    /** The text, with each half of a surrogate pair that stands alone spelt as its JSON escape. */
    static String escapeLoneSurrogates(String text) {
        if (!hasLoneSurrogate(text)) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (isSurrogate(point)) {
                escaped.append("\\u").append(Integer.toHexString(point));
            } else {
                escaped.appendCodePoint(point);
            }
        });
        return escaped.toString();
    }

    private static boolean isSurrogate(int point) {
        return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    }
}
