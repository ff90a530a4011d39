package io.tagwell.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A command line of options, each with a value, and names. */
public final class Arguments {
    private final List<String> words;

    public Arguments(String[] args) {
        words = new ArrayList<>(List.of(args));
    }

    /** Removes an option, and gives its value. */
    public Optional<String> take(String option) {
        int at = words.indexOf(option);
        if (at < 0 || at + 1 == words.size()) {
            return Optional.empty();
        }
        words.remove(at);
        return Optional.of(words.remove(at));
    }

    /** What has not been taken. */
    public List<String> rest() {
        return List.copyOf(words);
    }
}
