package io.tagwell.engine.routing;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what is filed under the filters that match a topic, in time that follows the topic's levels. Not thread-safe. */
public final class FilterIndex<T> {
    private static final class Node<T> {
        final Map<String, Node<T>> children = new HashMap<>(2);
        final Set<T> values = new LinkedHashSet<>(2);
    }

    private final Node<T> root = new Node<>();

    public void add(TopicFilter filter, T value) {
        Node<T> node = root;
        for (String level : filter.levels()) {
            node = node.children.computeIfAbsent(level, unused -> new Node<>());
        }
        node.values.add(value);
    }

    public void remove(TopicFilter filter, T value) {
        List<String> levels = filter.levels();
        List<Node<T>> path = new ArrayList<>(List.of(root));
        for (String level : levels) {
            Node<T> child = path.get(path.size() - 1).children.get(level);
            if (child == null) {
                return;
            }
            path.add(child);
        }
        path.get(levels.size()).values.remove(value);
        for (int depth = levels.size();
                depth > 0
                        && path.get(depth).values.isEmpty()
                        && path.get(depth).children.isEmpty();
                depth--) {
            path.get(depth - 1).children.remove(levels.get(depth - 1));
        }
    }

    /** A value is there once for each of its filters that matches. */
    public List<T> match(String topic) {
        if (root.children.isEmpty()) {
            return List.of();
        }
        List<T> found = new ArrayList<>();
        List<Node<T>> reached = List.of(root);
        boolean wildcards = !topic.startsWith("$");
        for (String level : topic.split("/", -1)) {
            List<Node<T>> next = new ArrayList<>();
            for (Node<T> node : reached) {
                addIfPresent(next, node.children.get(level));
                if (wildcards) {
                    addIfPresent(next, node.children.get("+"));
                    collect(node.children.get("#"), found);
                }
            }
            reached = next;
            wildcards = true;
        }
        for (Node<T> node : reached) {
            collect(node, found);
            collect(node.children.get("#"), found);
        }
        return found;
    }

    private void addIfPresent(List<Node<T>> nodes, @Nullable Node<T> node) {
        if (node != null) {
            nodes.add(node);
        }
    }

    private void collect(@Nullable Node<T> node, List<T> found) {
        if (node != null) {
            found.addAll(node.values);
        }
    }
}
