package io.tagwell.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** One figure over several runs. */
public record Spread(double median, double least, double most) {
    public static Spread of(List<Double> runs) {
        List<Double> sorted = runs.stream().sorted().toList();
        double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        return new Spread(median, sorted.get(0), sorted.get(sorted.size() - 1));
    }

    /** Three digits are as many as repeat. */
    public static String format(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    public String range() {
        return format(least) + " to " + format(most);
    }

    @Override
    public String toString() {
        return format(median) + " (" + range() + ")";
    }
}
