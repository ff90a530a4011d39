package io.tagwell.runtime.settings;

import io.tagwell.api.settings.Problems;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps problems in the order they were reported, each once. Thread-safe. */
public final class ProblemList implements Problems {
    private final Set<Problem> problems = new LinkedHashSet<>();

    @Override
    public void error(String path, String message) {
        add(new Problem(path, message, true));
    }

    @Override
    public void warning(String path, String message) {
        add(new Problem(path, message, false));
    }

    public synchronized void add(Problem problem) {
        problems.add(problem);
    }

    public synchronized List<Problem> all() {
        return List.copyOf(problems);
    }

    public List<Problem> errors() {
        return all().stream().filter(Problem::error).toList();
    }

    public List<Problem> warnings() {
        return all().stream().filter(problem -> !problem.error()).toList();
    }

    public boolean hasErrors() {
        return !errors().isEmpty();
    }

    /** Every error in one line, or null if there is none. */
    public @Nullable String errorText() {
        return hasErrors() ? errors().stream().map(Problem::toString).collect(Collectors.joining("; ")) : null;
    }

    @Override
    public String toString() {
        return all().toString();
    }
}
