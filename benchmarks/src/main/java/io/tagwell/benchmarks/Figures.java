package io.tagwell.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of several runs, printed as a table of medians with their range. */
final class Figures {
    private record Name(String what, String unit) {}

    private final Map<Name, List<Double>> runs = new LinkedHashMap<>();

    void add(String what, double value, String unit) {
        runs.computeIfAbsent(new Name(what, unit), unused -> new ArrayList<>()).add(value);
        System.err.println(what + ": " + format(value) + " " + unit);
    }

    /** The rate of work that began at {@code startNanos} and has just ended. */
    void addRate(String what, long count, long startNanos, String unit) {
        add(what, count * 1e9 / (System.nanoTime() - startNanos), unit + "/s");
    }

    String table() {
        StringBuilder table = new StringBuilder("| Figure | Median | Range |\n|---|---|---|\n");
        runs.forEach((name, values) -> {
            List<Double> sorted = values.stream().sorted().toList();
            double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
            table.append("| %s | %s %s | %s to %s |\n"
                    .formatted(
                            name.what(),
                            format(median),
                            name.unit(),
                            format(sorted.get(0)),
                            format(sorted.get(sorted.size() - 1))));
        });
        return table.toString();
    }

    /** Three digits are as many as repeat. */
    private static String format(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
