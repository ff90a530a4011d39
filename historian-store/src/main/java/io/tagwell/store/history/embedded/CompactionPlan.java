package io.tagwell.store.history.embedded;

import java.util.Arrays;
import java.util.Optional;

/**
 * Chooses neighbouring files to join. Only sizes and the order of sealing count, never the samples' times, so late data
 * and corrections cannot make it keep more files or write more.
 *
 * <p>A full file is left alone. The others fall into tiers, each {@link #FAN_IN} times the size of the one below, and
 * that many in one tier are joined. A file counts as no smaller than those after it, so that none is stranded.
 */
final class CompactionPlan {
    static final int FAN_IN = 6;

    /** A join holds a row group of each of its files in memory. */
    private static final int MAX_FAN_IN = 32;

    /** All files below this share of a full one are in the lowest tier. */
    private static final int SMALLEST_TIER = FAN_IN * FAN_IN * FAN_IN * FAN_IN;

    /** The files from one index up to, and without, another. */
    record Join(int from, int to) {
        /** Whether more files could not make it any larger. */
        boolean isComplete(long[] sizes, long fullSize) {
            return to < sizes.length
                    || to - from == MAX_FAN_IN
                    || Arrays.stream(sizes, from, to).sum() >= fullSize;
        }
    }

    private CompactionPlan() {}

    /** Takes the files' sizes, oldest first. */
    static Optional<Join> next(long[] sizes, long fullSize) {
        int end = sizes.length;
        while (end > 0) {
            boolean newest = end == sizes.length;
            int start = end;
            if (newest) {
                for (int tier = -1; start > 0 && sizes[start - 1] < fullSize; start--) {
                    int own = tier(sizes[start - 1], fullSize);
                    if (own > tier) {
                        if (end - start >= FAN_IN) {
                            break;
                        }
                        tier = own;
                        end = start;
                    }
                }
            } else {
                while (start > 0 && sizes[start - 1] < fullSize) {
                    start--;
                }
            }
            // Nothing more will come to stand before a full file, so there two are worth joining.
            if (end - start >= (newest ? FAN_IN : 2)) {
                return Optional.of(upToFull(sizes, start, end, fullSize));
            }
            end = start - 1;
        }
        return Optional.empty();
    }

    private static Join upToFull(long[] sizes, int start, int end, long fullSize) {
        int to = start;
        for (long total = 0; to < end && to - start < MAX_FAN_IN && total < fullSize; to++) {
            total += sizes[to];
        }
        return new Join(start, to);
    }

    private static int tier(long size, long fullSize) {
        int tier = 0;
        for (long bound = Math.max(1, fullSize / SMALLEST_TIER); size >= bound; bound *= FAN_IN) {
            tier++;
        }
        return tier;
    }
}
