package io.tagwell.engine.history;

import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;

/**
 * Finds the versions that one store has and another lacks. Adding just those makes any step of a move safe to repeat,
 * and a move back to a store that has an older copy double nothing.
 */
final class Difference {
    /** A transaction locks each chunk that it writes, and a server has room for only some thousand locks. */
    static final int DAYS_AT_ONCE = 64;

    /** @param nextMicros where it stopped: the end of the range, unless that held too many */
    record Result(long samples, long firstMicros, long nextMicros) {}

    private Difference() {}

    /** @param series ascending */
    static Result copy(History source, History target, HistoryImport into, int[] series, long from, long to, long limit)
            throws IOException {
        try (SampleCursor wanted = source.read(series, from, to, true)) {
            if (!wanted.next()) {
                return new Result(0, from, to);
            }
            try (SampleCursor present = target.read(series, wanted.timeMicros(), to, true)) {
                return copy(wanted, present, into, to, limit);
            }
        }
    }

    private static Result copy(SampleCursor wanted, SampleCursor present, HistoryImport into, long to, long limit)
            throws IOException {
        long first = wanted.timeMicros();
        long time = first;
        int series = -1;
        long samples = 0;
        int days = 0;
        boolean morePresent = present.next();
        boolean parted = false;
        do {
            days += Resolution.DAY.period(wanted.timeMicros()) == Resolution.DAY.period(time) ? 0 : 1;
            if (wanted.timeMicros() != time && (samples >= limit || days == DAYS_AT_ONCE)) {
                return new Result(samples, first, wanted.timeMicros());
            }
            parted &= wanted.timeMicros() == time && wanted.series() == series;
            time = wanted.timeMicros();
            series = wanted.series();
            samples++;
            // Each version must be found after the one before it. From the first that is not, all are added.
            boolean found = false;
            while (!parted && !found && morePresent && compare(present, wanted) <= 0) {
                found = compare(present, wanted) == 0
                        && present.quality() == wanted.quality()
                        && present.value().equals(wanted.value());
                morePresent = present.next();
            }
            if (!found) {
                parted = true;
                into.add(series, time, wanted.value(), wanted.quality());
            }
        } while (wanted.next());
        return new Result(samples, first, to);
    }

    private static int compare(SampleCursor one, SampleCursor other) {
        int order = Long.compare(one.timeMicros(), other.timeMicros());
        return order != 0 ? order : Integer.compare(one.series(), other.series());
    }
}
