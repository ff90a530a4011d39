package io.tagwell.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The figures of several runs, printed as a table of medians with their range. */
final class Figures {
    private record Name(String what, String unit) {}

    private final Map<Name, List<Double>> runs = new LinkedHashMap<>();

    void add(String what, double value, String unit) {
        runs.computeIfAbsent(new Name(what, unit), unused -> new ArrayList<>()).add(value);
        System.err.println(what + ": " + Spread.format(value) + " " + unit);
    }

    /** The rate of work that began at {@code startNanos} and has just ended. */
    void addRate(String what, long count, long startNanos, String unit) {
        add(what, count * 1e9 / (System.nanoTime() - startNanos), unit + "/s");
    }

    String table() {
        StringBuilder table = new StringBuilder("| Figure | Median | Range |\n|---|---|---|\n");
        runs.forEach((name, values) -> {
            Spread spread = Spread.of(values);
            table.append("| %s | %s %s | %s |\n"
                    .formatted(name.what(), Spread.format(spread.median()), name.unit(), spread.range()));
        });
        return table.toString();
    }
}
