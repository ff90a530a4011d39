package io.tagwell.launcher.migrate;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a migration did, and what it leaves to the operator. Each line is there once. */
public final class Report {
    private final Set<String> done = new LinkedHashSet<>();
    private final Set<String> todo = new LinkedHashSet<>();

    void done(String line) {
        done.add(line);
    }

    void todo(String line) {
        todo.add(line);
    }

    public List<String> done() {
        return List.copyOf(done);
    }

    public List<String> todo() {
        return List.copyOf(todo);
    }
}
