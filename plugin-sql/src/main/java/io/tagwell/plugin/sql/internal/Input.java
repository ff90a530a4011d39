package io.tagwell.plugin.sql.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of one statement, column by column, each converted to its column's type. */
final class Input {
    /** @param name for messages */
    record Vector(String name, SqlType type, Object[] values) {}

    private final List<Line> lines;
    private final List<Vector> vectors = new ArrayList<>();

    Input(List<Line> lines) {
        this.lines = lines;
    }

    /** Adds a column, and gives its number. */
    int add(String name, SqlType type, Function<Line, @Nullable Object> cell) throws RefusedException {
        Object[] values = new Object[lines.size()];
        for (int at = 0; at < values.length; at++) {
            Object value = cell.apply(lines.get(at));
            if (value != null) {
                values[at] = type.convert(value, name);
                if (value instanceof String text && hasLoneSurrogate(text)) {
                    throw new RefusedException("The text for " + name + " is not valid Unicode");
                }
            }
        }
        vectors.add(new Vector(name, type, values));
        return vectors.size() - 1;
    }

    /** A driver would send it as a question mark. */
    private static boolean hasLoneSurrogate(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
                return true;
            }
        }
        return false;
    }

    List<Vector> vectors() {
        return vectors;
    }

    int size() {
        return lines.size();
    }

    /** Something for each column, with commas between. */
    String describe(BiFunction<String, SqlType, String> column) {
        return IntStream.range(0, vectors.size())
                .mapToObj(at -> column.apply(column(at), vectors.get(at).type()))
                .collect(Collectors.joining(", "));
    }

    /** What a column is called on its way to the database. */
    static String column(int number) {
        return "c" + number;
    }
}
