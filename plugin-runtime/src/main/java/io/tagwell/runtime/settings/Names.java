package io.tagwell.runtime.settings;

import io.tagwell.api.settings.Spelled;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How keys and choices are spelt, joined and guessed at. */
public final class Names {
    private static final Pattern SEPARATORS = Pattern.compile("[_. ]");
    private static final int LONGEST_COMPARED = 64;

    private Names() {}

    /** The path of a key within a parent, which may be empty. */
    public static String join(String parent, String key) {
        return parent.isEmpty() || key.isEmpty() ? parent + key : parent + ":" + key;
    }

    /** How a constant is typed and shown: {@code DROP_OLDEST} is {@code DropOldest}. */
    public static String of(Enum<?> option) {
        if (option instanceof Spelled spelled) {
            return spelled.spellings().get(0);
        }
        return Arrays.stream(option.name().split("_", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    static boolean means(String typed, Enum<?> option) {
        String plain = plain(typed);
        return plain.equals(plain(option.name()))
                || (option instanceof Spelled spelled
                        && spelled.spellings().stream().anyMatch(spelling -> plain.equals(plain(spelling))));
    }

    /** Says that a name is unknown, and which known one was probably meant. */
    public static String unknown(String what, String typed, Collection<String> known) {
        return "Unknown " + what
                + nearest(typed, known)
                        .map(name -> ". The nearest known one is " + name)
                        .orElse(", and none is defined");
    }

    private static Optional<String> nearest(String typed, Collection<String> known) {
        String plain = plainStart(typed);
        return known.stream().min(Comparator.comparingDouble(name -> unlikeness(plain, plainStart(name))));
    }

    /** Comparing takes the product of the two lengths, in time and in memory. */
    private static String plainStart(String name) {
        return plain(name.substring(0, Math.min(name.length(), LONGEST_COMPARED)));
    }

    /** A name that holds the other, as HostName holds Host, is nearer than its count of edits says. */
    private static double unlikeness(String a, String b) {
        double share = (double) edits(a, b) / Math.max(1, Math.max(a.length(), b.length()));
        return a.contains(b) || b.contains(a) ? share / 2 : share;
    }

    /** Insertions, deletions, changes and swaps of neighbours. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    private static String plain(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
