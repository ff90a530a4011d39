package io.tagwell.engine.series;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics that have a value, as one reader sees them by levels. It keeps no index: a call goes once over its branch. */
public final class TopicTree {
    /**
     * A topic, a branch, or both.
     *
     * @param name the last level of its path
     * @param topics how many are at or below it
     */
    public record Node(String name, String path, int topics, int children, boolean isTopic) {}

    /** @param next the path that the following page starts after, or null if this is the last */
    public record Children(List<Node> nodes, @Nullable String next) {}

    /** @param total the matches on all pages */
    public record Found(List<Node> nodes, @Nullable String next, int total) {}

    private final SeriesDictionary dictionary;
    private final Predicate<String> readable;

    public TopicTree(SeriesDictionary dictionary, Predicate<String> readable) {
        this.dictionary = dictionary;
        this.readable = readable;
    }

    /** @param branch null for the root. An empty one is a level like any other, that of {@code /a}. */
    public Children children(@Nullable String branch, @Nullable String after, int limit) {
        String prefix = branch == null ? "" : branch + "/";
        // A branch's topics need not be neighbours: a-1 sorts between a and a/b.
        NavigableMap<String, Tally> first = new TreeMap<>();
        startingWith(prefix).forEach(topic -> {
            String path = topic.substring(0, endOfLevel(topic, prefix.length()));
            boolean onPage = (after == null || path.compareTo(after) > 0)
                    && (first.size() <= limit || path.compareTo(first.lastKey()) <= 0);
            if (onPage) {
                first.computeIfAbsent(path, Tally::new).add(topic);
                if (first.size() > limit + 1) {
                    first.pollLastEntry();
                }
            }
        });
        List<Node> nodes = first.values().stream().limit(limit).map(Tally::node).toList();
        return new Children(nodes, first.size() > limit ? nodes.get(limit - 1).path() : null);
    }

    /** The topics below the branch whose path holds the text, in any letter case. */
    public Found search(@Nullable String branch, String text, @Nullable String after, int limit) {
        String wanted = fold(text);
        Iterator<String> matches = startingWith(branch == null ? "" : branch + "/")
                .filter(topic -> fold(topic).contains(wanted))
                .iterator();
        List<Node> nodes = new ArrayList<>();
        int total = 0;
        int fromHere = 0;
        while (matches.hasNext()) {
            String topic = matches.next();
            total++;
            if ((after == null || topic.compareTo(after) > 0) && ++fromHere <= limit) {
                Tally tally = new Tally(topic);
                tally.add(topic);
                startingWith(topic + "/").forEach(tally::add);
                nodes.add(tally.node());
            }
        }
        return new Found(nodes, fromHere > limit ? nodes.get(limit - 1).path() : null, total);
    }

    private static String fold(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private Stream<String> startingWith(String prefix) {
        return dictionary
                .startingWith(prefix)
                .filter(Topic::hasValue)
                .map(Topic::name)
                .filter(readable);
    }

    private static int endOfLevel(String topic, int start) {
        int slash = topic.indexOf('/', start);
        return slash < 0 ? topic.length() : slash;
    }

    private static final class Tally {
        private final String path;
        private final Set<String> children = new HashSet<>();
        private int topics;
        private boolean isTopic;

        Tally(String path) {
            this.path = path;
        }

        void add(String topic) {
            topics++;
            if (topic.length() == path.length()) {
                isTopic = true;
            } else {
                children.add(topic.substring(path.length() + 1, endOfLevel(topic, path.length() + 1)));
            }
        }

        Node node() {
            return new Node(path.substring(path.lastIndexOf('/') + 1), path, topics, children.size(), isTopic);
        }
    }
}
