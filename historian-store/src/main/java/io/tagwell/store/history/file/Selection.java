package io.tagwell.store.history.file;

/** The rows that a reader wants: a range of time for each series. */
public interface Selection {
    /** False only if no wanted row can lie within the extent. */
    boolean overlaps(Extent extent);

    /** Inclusive. */
    long from(int series);

    /** Exclusive. A series that is not wanted has an empty range. */
    long to(int series);

    /** What the decoded rows have in place of the series. */
    default int rank(int series) {
        return series;
    }
}
