package io.tagwell.it.manual;

import static io.tagwell.it.harness.Distribution.CHECKOUT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual. */
record Page(Path file, String text) {
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *(`{3,}|~{3,}) *([^\\n]*)\\n(.*?)^ *\\1 *$");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    /** Those at the top of the checkout, and all under {@code docs/}. */
    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>();
        try (Stream<Path> top = Files.list(CHECKOUT);
                Stream<Path> docs = Files.walk(CHECKOUT.resolve("docs"))) {
            for (Path file : Stream.concat(top, docs).sorted().toList()) {
                if (file.toString().endsWith(".md")) {
                    pages.add(new Page(file, Files.readString(file)));
                }
            }
        }
        return pages;
    }

    String name() {
        return CHECKOUT.relativize(file).toString();
    }

    List<Block> blocks() {
        return FENCE.matcher(text)
                .results()
                .map(fence -> new Block(name(), lineOf(fence), fence.group(2), fence.group(3)))
                .toList();
    }

    /** The targets of its links and pictures, but for those with a scheme. */
    List<String> relativeLinks() {
        return LINK.matcher(prose().replaceAll("`[^`\\n]*`", ""))
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.matches("[a-z]+:.*"))
                .toList();
    }

    /** The anchors that GitHub gives its headings. */
    Set<String> anchors() {
        Set<String> anchors = new HashSet<>();
        for (MatchResult heading : HEADING.matcher(prose()).results().toList()) {
            String anchor = heading.group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-');
            String unique = anchor;
            for (int repeat = 1; anchors.contains(unique); repeat++) {
                unique = anchor + "-" + repeat;
            }
            anchors.add(unique);
        }
        return anchors;
    }

    private String prose() {
        return FENCE.matcher(text).replaceAll("");
    }

    private int lineOf(MatchResult match) {
        return 1 + (int) text.substring(0, match.start()).lines().count();
    }
}
