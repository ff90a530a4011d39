package io.tagwell.engine.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Rewrites a file's text to hold another tree, touching only the values that differ. Comments and layout stay. */
final class Splicer {
    private static final String STEP = "  ";

    /** @param comma where the comma after it is, or -1 */
    private record Member(String key, int start, int valueStart, int end, int comma) {}

    private record Edit(int from, int to, String text) {}

    private final String text;
    private final char[] chars;
    private final String newline;
    private final List<Edit> edits = new ArrayList<>();

    private Splicer(String text) {
        this.text = text;
        this.chars = text.toCharArray();
        this.newline = text.contains("\r\n") ? "\r\n" : "\n";
    }

    /** @param before what the text parses to */
    static String rewrite(String text, JsonNode before, JsonNode after) throws IOException {
        Splicer splicer = new Splicer(text);
        splicer.object(splicer.nextToken(text.startsWith("\uFEFF") ? 1 : 0), before, after);
        splicer.edits.sort(Comparator.comparingInt(Edit::from));
        StringBuilder result = new StringBuilder();
        int at = 0;
        for (Edit edit : splicer.edits) {
            result.append(text, at, Math.max(at, edit.from())).append(edit.text());
            at = Math.max(at, edit.to());
        }
        return result.append(text, at, text.length()).toString();
    }

    private void object(int open, JsonNode before, JsonNode after) throws IOException {
        List<Member> members = new ArrayList<>();
        int close = readMembers(open, members);
        Member lastKept = null;
        for (Member member : members) {
            JsonNode was = before.get(member.key());
            JsonNode now = after.get(member.key());
            if (now == null) {
                remove(member);
                continue;
            }
            lastKept = member;
            if (now.equals(was)) {
                continue;
            }
            if (now.isObject() && was.isObject()) {
                object(member.valueStart(), was, now);
            } else {
                edits.add(new Edit(member.valueStart(), member.end(), format(now, indentAt(member.start()))));
            }
        }
        boolean adds = after.propertyStream().anyMatch(member -> !before.has(member.getKey()));
        if (lastKept != null && adds && lastKept.comma() < 0) {
            edits.add(new Edit(lastKept.end(), lastKept.end(), ","));
        } else if (lastKept != null
                && !adds
                && lastKept.comma() >= 0
                && members.get(members.size() - 1).comma() < 0) {
            edits.add(new Edit(lastKept.comma(), lastKept.comma() + 1, ""));
        }
        if (adds) {
            boolean ownLines = !members.isEmpty() && lineStart(members.get(0).start()) > open;
            add(before, after, open, close, ownLines ? indentAt(members.get(0).start()) : indentAt(open) + STEP);
        }
    }

    /** Gives the place of the closing bracket. */
    private int readMembers(int open, List<Member> members) throws IOException {
        try (JsonParser parser = Document.JSON.createParser(chars, open, chars.length - open)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                int start = open + (int) parser.currentTokenLocation().getCharOffset();
                parser.nextToken();
                int valueStart = open + (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                int end = open + (int) parser.currentLocation().getCharOffset();
                int next = nextToken(end);
                members.add(new Member(key, start, valueStart, end, chars[next] == ',' ? next : -1));
            }
            return open + (int) parser.currentTokenLocation().getCharOffset();
        }
    }

    private void remove(Member member) {
        int end = member.comma() == member.end() ? member.end() + 1 : member.end();
        int from = member.start();
        int line = lineStart(from);
        if (line > 0 && text.substring(line, from).isBlank() && text.startsWith(newline, end)) {
            from = line - (text.startsWith("\r\n", line - 2) ? 2 : 1);
        }
        edits.add(new Edit(from, end, ""));
        if (member.comma() >= end) {
            edits.add(new Edit(member.comma(), member.comma() + 1, ""));
        }
    }

    private void add(JsonNode before, JsonNode after, int open, int close, String indent) throws IOException {
        List<String> added = new ArrayList<>();
        for (Map.Entry<String, JsonNode> member : after.properties()) {
            if (!before.has(member.getKey())) {
                added.add(newline + indent + Document.JSON.writeValueAsString(member.getKey()) + ": "
                        + format(member.getValue(), indent));
            }
        }
        int at = close;
        while (chars[at - 1] <= ' ') {
            at--;
        }
        String beforeClose = lineStart(close) > at ? "" : newline + indentAt(open);
        edits.add(new Edit(at, beforeClose.isEmpty() ? at : close, String.join(",", added) + beforeClose));
    }

    private String format(JsonNode value, String indent) throws IOException {
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(new DefaultIndenter(STEP, newline + indent));
        return Document.JSON.writer(printer).writeValueAsString(value);
    }

    /** Skips space and comments. Jackson gives no place for a comma. */
    private int nextToken(int from) {
        int at = from;
        while (true) {
            if (chars[at] <= ' ') {
                at++;
            } else if (text.startsWith("/*", at)) {
                at = text.indexOf("*/", at + 2) + 2;
            } else if (chars[at] == '/' || chars[at] == '#') {
                while (chars[at] != '\n' && chars[at] != '\r') {
                    at++;
                }
            } else {
                return at;
            }
        }
    }

    private int lineStart(int at) {
        return text.lastIndexOf('\n', at) + 1;
    }

    private String indentAt(int at) {
        int start = lineStart(at);
        int end = start;
        while (chars[end] == ' ' || chars[end] == '\t') {
            end++;
        }
        return text.substring(start, end);
    }
}
