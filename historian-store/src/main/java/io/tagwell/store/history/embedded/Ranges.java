package io.tagwell.store.history.embedded;

import io.tagwell.store.history.file.Extent;
import io.tagwell.store.history.file.Selection;
import java.util.function.IntToLongFunction;

/** A selection whose range of time is a function of the series, within bounds that hold for all. */
record Ranges(Extent bounds, IntToLongFunction fromOf, IntToLongFunction toOf) implements Selection {
    static final Ranges ALL = since(series -> Long.MIN_VALUE);

    static Ranges since(IntToLongFunction from) {
        return new Ranges(
                new Extent(0, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE), from, series -> Long.MAX_VALUE);
    }

    /** What is before each series' horizon, and within two times of which the second is exclusive. */
    static Ranges before(IntToLongFunction horizon, long from, long to) {
        return new Ranges(
                new Extent(0, Integer.MAX_VALUE, from, to),
                series -> from,
                series -> Math.min(to, horizon.applyAsLong(series)));
    }

    static Ranges within(Extent extent) {
        return new Ranges(
                extent,
                series -> extent.minTime(),
                series -> extent.maxTime() == Long.MAX_VALUE ? Long.MAX_VALUE : extent.maxTime() + 1);
    }

    @Override
    public boolean overlaps(Extent extent) {
        if (extent.maxSeries() < bounds.minSeries()
                || extent.minSeries() > bounds.maxSeries()
                || extent.maxTime() < bounds.minTime()
                || extent.minTime() > bounds.maxTime()) {
            return false;
        }
        return !extent.isOneSeries()
                || (extent.maxTime() >= from(extent.minSeries()) && extent.minTime() < to(extent.minSeries()));
    }

    @Override
    public long from(int series) {
        return fromOf.applyAsLong(series);
    }

    @Override
    public long to(int series) {
        return toOf.applyAsLong(series);
    }
}
