package io.tagwell.engine.series;

import io.tagwell.api.value.Value;

/** Counts the memory that long texts and bytes take. Short ones are part of what every series costs. One thread. */
public final class ValueBudget {
    private static final int SHORT_BYTES = 128;

    private final long limit;
    private long used;

    ValueBudget(long limit) {
        this.limit = limit;
    }

    /** Counts one value in place of another, and tells whether there is room for it. */
    public boolean replace(Value old, Value next) {
        int cost = costOf(next);
        used += cost - costOf(old);
        return cost == 0 || used <= limit;
    }

    static int costOf(Value value) {
        int weight = value.weight();
        return weight > SHORT_BYTES ? weight : 0;
    }
}
