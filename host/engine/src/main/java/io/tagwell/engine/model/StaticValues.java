package io.tagwell.engine.model;

import io.tagwell.api.value.Value;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An instance's own values, by the index of their leaves. Sparse, since a wide type's instances have few. */
public final class StaticValues {
    public static final StaticValues NONE = new StaticValues(Map.of());

    private final int[] leaves;
    private final Value[] values;

    private StaticValues(Map<Integer, Value> byLeaf) {
        leaves = byLeaf.keySet().stream().mapToInt(Integer::intValue).sorted().toArray();
        values = Arrays.stream(leaves).mapToObj(byLeaf::get).toArray(Value[]::new);
    }

    public static StaticValues of(Map<Integer, Value> byLeaf) {
        return byLeaf.isEmpty() ? NONE : new StaticValues(byLeaf);
    }

    public @Nullable Value get(int leaf) {
        int at = Arrays.binarySearch(leaves, leaf);
        return at < 0 ? null : values[at];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StaticValues that
                && Arrays.equals(leaves, that.leaves)
                && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }
}
