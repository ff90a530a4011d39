package io.tagwell.engine.transfer;

import io.tagwell.engine.series.Series;
import java.util.Arrays;
import java.util.List;

/** Finds a series' place in a list by its id, in 8 bytes a series. */
final class Places {
    /** Each is an id in the upper half, and its place in the lower. */
    private final long[] sorted;

    Places(List<Series> series) {
        sorted = new long[series.size()];
        Arrays.setAll(sorted, place -> ((long) series.get(place).id() << Integer.SIZE) | place);
        Arrays.sort(sorted);
    }

    /** The series must be in the list. */
    int of(int id) {
        int found = Arrays.binarySearch(sorted, (long) id << Integer.SIZE);
        return (int) sorted[found < 0 ? -found - 1 : found];
    }
}
