package io.tagwell.engine.transfer;

import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.series.ImportedValues;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.locks.Lock;

/**
 * Makes an import's samples and their showing one step, although history and the state store commit apart. What is to
 * be shown is noted first. If a crash or a failure follows, history says whether the import is in it.
 */
final class ImportCommits {
    /** How many series are looked up to decide that. */
    private static final int WITNESSES = 32;

    private final Historian historian;
    private final CurrentValues values;

    /** A deleted topic must not be purged between the commit and its return. */
    private final Lock purging;

    private volatile boolean unsettled = true;

    ImportCommits(Historian historian, CurrentValues values, Cleanup cleanup) {
        this.historian = historian;
        this.values = values;
        purging = cleanup.purging();
    }

    /**
     * @param newest of each series
     * @return how many samples were new
     */
    long commit(HistoryImport staged, Map<Series, CurrentValue> newest) throws IOException {
        // An import's versions follow those that are sealed, and only those are known to be repeats.
        historian.seal();
        purging.lock();
        try {
            settleInterrupted();
            unsettled = true;
            values.imported().expect(newest);
            long added = staged.commit();
            settle(newest);
            return added;
        } finally {
            purging.unlock();
        }
    }

    void settleInterrupted() throws IOException {
        if (unsettled && purging.tryLock()) {
            try {
                Map<Series, CurrentValue> expected = values.imported().expected();
                if (!expected.isEmpty()) {
                    settle(isInHistory(expected) ? expected : Map.of());
                }
                unsettled = false;
            } finally {
                purging.unlock();
            }
        }
    }

    private void settle(Map<Series, CurrentValue> committed) throws IOException {
        for (Topic topic :
                committed.keySet().stream().map(Series::topic).distinct().toList()) {
            values.restore(topic);
        }
        values.imported().settle(committed);
        unsettled = false;
    }

    private boolean isInHistory(Map<Series, CurrentValue> newest) throws IOException {
        // What is shown already may be from an earlier file, and proves nothing of this one.
        Comparator<Map.Entry<Series, CurrentValue>> newsFirst =
                Comparator.comparing(entry -> !ImportedValues.isNews(entry.getKey(), entry.getValue()));
        for (var witness :
                newest.entrySet().stream().sorted(newsFirst).limit(WITNESSES).toList()) {
            if (!isInHistory(witness.getKey(), witness.getValue())) {
                return false;
            }
        }
        return true;
    }

    private boolean isInHistory(Series series, CurrentValue sample) throws IOException {
        long time = sample.timeMicros();
        try (SampleCursor versions = historian.read(new int[] {series.id()}, time, time + 1, true, Pace.HUB)) {
            while (versions.next()) {
                if (sample.equals(ImportedValues.sample(time, versions.value(), versions.quality()))) {
                    return true;
                }
            }
            return false;
        }
    }
}
