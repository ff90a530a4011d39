package io.tagwell.engine.model.compile;

import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The faults of one model, each once. One mistake can repeat for every instance, so past a limit they are counted. */
final class Faults {
    private static final int MAX_LISTED = 1000;
    /** Looking for the nearest name is slow, so only this many names are compared in all. */
    private static final int MAX_COMPARISONS = 200_000;

    private final Set<Problem> listed = new LinkedHashSet<>();
    private int unlisted;
    private long comparisons;

    void add(String path, String message) {
        if (listed.size() < MAX_LISTED) {
            listed.add(new Problem(path, message, true));
        } else {
            unlisted++;
        }
    }

    void unknown(String path, String what, String typed, Collection<String> known) {
        comparisons += known.size();
        String named = what + " " + typed;
        add(path, comparisons > MAX_COMPARISONS ? "Unknown " + named : Names.unknown(named, typed, known));
    }

    void throwIfAny() throws FaultyModelException {
        List<Problem> all = new ArrayList<>(listed);
        if (unlisted > 0) {
            all.add(new Problem("", "There are " + unlisted + " more faults than these " + MAX_LISTED, true));
        }
        if (!all.isEmpty()) {
            throw new FaultyModelException(all);
        }
    }
}
