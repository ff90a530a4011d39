package io.tagwell.store.history;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a trend needs to know of some consecutive samples of a series. A sample <em>counts</em> if it is a finite number
 * and its quality is neither bad (below 64) nor stale. One that counts <em>holds</em> until the next sample of any kind.
 *
 * @param startMicros the time of the first sample, whether it counts or not
 * @param endMicros the time of the last sample, whether it counts or not
 * @param gapMicros the time of the first sample that does not count
 * @param numbers null if no sample counts
 */
public record Summary(
        long startMicros,
        long endMicros,
        OptionalLong gapMicros,
        @Nullable Numbers numbers) {
    /**
     * The samples that count. Of equal values, the earliest is the minimum or maximum.
     *
     * @param heldMicros for how much of the time from the summary's start to its end a value held
     * @param heldMean the mean over that time, or 0 if there was none
     */
    public record Numbers(
            long count, Point first, Point min, Point max, Point last, double mean, long heldMicros, double heldMean) {}

    /** Whether the last sample counts, and so holds past the end. */
    public boolean holds() {
        return numbers != null && numbers.last.timeMicros() == endMicros;
    }
}
