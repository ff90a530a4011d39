package io.tagwell.runtime.row;

import io.tagwell.api.value.Value;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row's cells, column by column. Nobody changes the arrays. */
public record Cells(String[] fields, Value[] values, int[] qualities, long[] times) {
    public static final Cells NONE = ofSize(0);

    /** Empty arrays, for the caller to fill before it shares them. */
    public static Cells ofSize(int size) {
        return new Cells(new String[size], new Value[size], new int[size], new long[size]);
    }

    public void set(int cell, String field, Value value, int quality, long timeMicros) {
        fields[cell] = field;
        values[cell] = value;
        qualities[cell] = quality;
        times[cell] = timeMicros;
    }

    public int size() {
        return fields.length;
    }

    public @Nullable Value valueOf(String field) {
        for (int cell = 0; cell < fields.length; cell++) {
            if (fields[cell].equals(field)) {
                return values[cell];
            }
        }
        return null;
    }

    /** These cells with the changes applied. Fields keep their order, and new ones follow. */
    public Cells with(Cells changes) {
        if (size() == 0 || Arrays.equals(fields, changes.fields)) {
            return changes;
        }
        Map<String, Integer> unplaced = new LinkedHashMap<>();
        for (int cell = 0; cell < changes.size(); cell++) {
            unplaced.put(changes.fields[cell], cell);
        }
        int[] replacements = new int[size()];
        for (int cell = 0; cell < size(); cell++) {
            replacements[cell] = Objects.requireNonNullElse(unplaced.remove(fields[cell]), -1);
        }
        Cells merged = ofSize(size() + unplaced.size());
        int next = 0;
        for (int replacement : replacements) {
            merged.copy(next, replacement < 0 ? this : changes, replacement < 0 ? next : replacement);
            next++;
        }
        for (int added : unplaced.values()) {
            merged.copy(next++, changes, added);
        }
        return merged;
    }

    private void copy(int cell, Cells from, int fromCell) {
        set(cell, from.fields[fromCell], from.values[fromCell], from.qualities[fromCell], from.times[fromCell]);
    }
}
