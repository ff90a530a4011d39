package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Values by topic, which a filter walks in order without meeting the branches that it cannot match. */
final class TopicTree<T> {
    private static final class Node<T> {
        @Nullable
        NavigableMap<String, Node<T>> children;

        @Nullable
        T value;

        @Nullable
        Node<T> child(String level) {
            return children == null ? null : children.get(level);
        }
    }

    private final Node<T> root = new Node<>();

    @Nullable
    T get(String topic) {
        Node<T> node = root;
        for (String level : topic.split("/", -1)) {
            node = node.child(level);
            if (node == null) {
                return null;
            }
        }
        return node.value;
    }

    void put(String topic, T value) {
        Node<T> node = root;
        for (String level : topic.split("/", -1)) {
            if (node.children == null) {
                node.children = new TreeMap<>();
            }
            node = node.children.computeIfAbsent(level, unused -> new Node<>());
        }
        node.value = value;
    }

    void remove(String topic) {
        remove(root, topic.split("/", -1), 0);
    }

    private void remove(Node<T> node, String[] levels, int depth) {
        if (depth == levels.length) {
            node.value = null;
            return;
        }
        Node<T> child = node.child(levels[depth]);
        if (child != null && node.children != null) {
            remove(child, levels, depth + 1);
            if (child.value == null && (child.children == null || child.children.isEmpty())) {
                node.children.remove(levels[depth]);
            }
        }
    }

    /** Up to so many matches, in order of their levels, that follow a topic; or the first ones, if that is empty. */
    List<T> matches(TopicFilter filter, String after, int limit) {
        Walk<T> walk = new Walk<>(
                filter.levels(), after.isEmpty() ? List.of() : List.of(after.split("/", -1)), limit, new ArrayList<>());
        walk.visit(root, 0, true);
        return walk.found();
    }

    private record Walk<T>(List<String> filter, List<String> after, int limit, List<T> found) {
        /** @param onPath whether the node is {@code after} itself or above it, and so has been passed */
        void visit(Node<T> node, int depth, boolean onPath) {
            boolean endless = filter.get(filter.size() - 1).equals("#");
            boolean everything = endless && depth >= filter.size() - 1;
            if (node.value != null && !onPath && (everything || depth == filter.size())) {
                found.add(node.value);
            }
            if (node.children == null || (!everything && depth == filter.size())) {
                return;
            }
            String from = onPath && depth < after.size() ? after.get(depth) : null;
            NavigableMap<String, Node<T>> left = from == null ? node.children : node.children.tailMap(from, true);
            if (everything || filter.get(depth).equals("+")) {
                Iterator<Map.Entry<String, Node<T>>> children = left.entrySet().iterator();
                while (found.size() < limit && children.hasNext()) {
                    Map.Entry<String, Node<T>> child = children.next();
                    visit(child.getValue(), depth + 1, child.getKey().equals(from));
                }
            } else {
                Node<T> child = left.get(filter.get(depth));
                if (child != null) {
                    visit(child, depth + 1, filter.get(depth).equals(from));
                }
            }
        }
    }
}
