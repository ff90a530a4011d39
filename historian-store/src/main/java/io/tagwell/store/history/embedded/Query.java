package io.tagwell.store.history.embedded;

import io.tagwell.store.history.file.Extent;
import io.tagwell.store.history.file.RowSort;
import io.tagwell.store.history.file.Selection;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What a read asks for. A series' rank is its first place in the caller's array. */
final class Query implements Selection {
    static final int UNWANTED = -1;

    private final int[] byRank;
    private final int[] ascending;
    private final int[] ranks;
    private final long from;
    private final long to;

    Query(int[] series, long from, long to) {
        int[] ids = series.clone();
        int[] places = new int[ids.length];
        Arrays.setAll(places, place -> place);
        RowSort.sort(places, (a, b) -> Integer.compare(ids[a], ids[b]));
        this.byRank = ids;
        this.ranks = IntStream.range(0, places.length)
                .filter(i -> i == 0 || ids[places[i]] != ids[places[i - 1]])
                .map(i -> places[i])
                .toArray();
        this.ascending = Arrays.stream(ranks).map(rank -> ids[rank]).toArray();
        this.from = from;
        this.to = to;
    }

    /** Each series once. The array is not a copy. */
    int[] ascendingSeries() {
        return ascending;
    }

    int series(int rank) {
        return byRank[rank];
    }

    @Override
    public long from(int series) {
        return from;
    }

    @Override
    public long to(int series) {
        return rank(series) == UNWANTED ? from : to;
    }

    @Override
    public int rank(int series) {
        int found = Arrays.binarySearch(ascending, series);
        return found < 0 ? UNWANTED : ranks[found];
    }

    boolean includes(long time) {
        return time >= from && time < to;
    }

    boolean overlaps(long minTime, long maxTime) {
        return maxTime >= from && minTime < to;
    }

    @Override
    public boolean overlaps(Extent extent) {
        if (!overlaps(extent.minTime(), extent.maxTime())) {
            return false;
        }
        int found = Arrays.binarySearch(ascending, extent.minSeries());
        int next = found < 0 ? -found - 1 : found;
        return next < ascending.length && ascending[next] <= extent.maxSeries();
    }
}
