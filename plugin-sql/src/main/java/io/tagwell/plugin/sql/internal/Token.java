package io.tagwell.plugin.sql.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, name or sign of an SQL text. Comments and spaces are no tokens.
 *
 * @param text a name's without its quotes
 */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        SOURCE,
        LITERAL,
        QUOTED,
        /** A quote that nothing closes, with all that follows: looking again from each later one would be quadratic. */
        UNCLOSED,
        WORD,
        SIGN
    }

    private static final String STANDARD_TEXT = "'[^']*+'";
    private static final String ESCAPED_TEXT = "'(?:[^'\\\\]++|\\\\.|'')*+'";
    private static final String DOLLAR_QUOTE = "\\$\\w*+\\$";
    private static final String DOLLAR_TEXT = "\\$(?<tag>\\w*)\\$.*?\\$\\k<tag>\\$";
    private static final String DOUBLE_QUOTED = "\"(?:[^\"]++|\"\")*+\"";
    private static final String BACKTICKED = "`(?:[^`]++|``)*+`";

    private static Pattern pattern(Vendor vendor) {
        return switch (vendor) {
            case POSTGRESQL ->
                pattern(
                        "--",
                        "[eE]" + ESCAPED_TEXT + "|" + STANDARD_TEXT + "|" + DOLLAR_TEXT,
                        DOUBLE_QUOTED,
                        "[eE]'|" + DOLLAR_QUOTE);
            case MYSQL -> pattern("--(?=\\s)|#", ESCAPED_TEXT + "|" + ESCAPED_TEXT.replace('\'', '"'), BACKTICKED, "`");
            case SQL_SERVER -> pattern("--", STANDARD_TEXT, DOUBLE_QUOTED + "|\\[(?:[^\\]]++|]])*+]", "\\[");
            case H2 -> pattern("--|//", STANDARD_TEXT + "|" + DOLLAR_TEXT, DOUBLE_QUOTED, DOLLAR_QUOTE);
        };
    }

    private static Pattern pattern(String lineComment, String literal, String quoted, String otherOpenings) {
        return Pattern.compile(
                "[\\s\\h]++|(?:" + lineComment
                        + ")[^\\r\\n]*+|(?<comment>/\\*)|(?<SOURCE>\\{\\{\\s*(?i:source)\\s*}})|(?<LITERAL>" + literal
                        + "|\\d[\\w.]*+)|(?<QUOTED>" + quoted + ")|(?<UNCLOSED>(?:['\"]|" + otherOpenings
                        + ").*+)|(?<WORD>[\\p{L}_@#][\\p{L}\\p{N}_@#$]*+)|(?<SIGN>.)",
                Pattern.DOTALL);
    }

    static List<Token> scan(String sql, Vendor vendor) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = pattern(vendor).matcher(sql);
        int at = 0;
        while (next.region(at, sql.length()).lookingAt()) {
            at = next.group("comment") == null ? next.end() : endOfComment(sql, next.end(), vendor != Vendor.MYSQL);
            for (Kind kind : Kind.values()) {
                String text = next.group(kind.name());
                if (text != null) {
                    tokens.add(new Token(kind, kind == Kind.QUOTED ? unquote(text) : text, next.start(), at));
                }
            }
        }
        return tokens;
    }

    private static int endOfComment(String sql, int from, boolean nests) {
        int depth = 1;
        int at = from;
        while (depth > 0 && at < sql.length()) {
            int change = sql.startsWith("*/", at) ? -1 : nests && sql.startsWith("/*", at) ? 1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        }
        return at;
    }

    private static String unquote(String quoted) {
        String closing = quoted.substring(quoted.length() - 1);
        return quoted.substring(1, quoted.length() - 1).replace(closing + closing, closing);
    }

    /** Whether it is one of these keywords or signs. */
    boolean is(String... any) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && Arrays.stream(any).anyMatch(text::equalsIgnoreCase);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    /** The name as the database takes it. */
    String name(Vendor vendor) {
        return kind == Kind.QUOTED ? text : vendor.fold(text);
    }
}
