package io.tagwell.engine.history;

import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.history.Retention;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Retention by branch: the nearest one at or above a series' topic decides. */
final class BranchRules implements Retention.Rules {
    private final Map<String, Duration> byBranch;
    private final SeriesDictionary dictionary;

    BranchRules(Map<String, Duration> byBranch, SeriesDictionary dictionary) {
        this.byBranch = byBranch;
        this.dictionary = dictionary;
    }

    Map<String, Duration> byBranch() {
        return byBranch;
    }

    /** A series whose name was lost to damage may belong to any branch, so it is kept. */
    @Override
    public long keepMicros(int series) {
        Series known = dictionary.seriesById(series);
        if (known == null) {
            return Retention.FOR_EVER;
        }
        String branch = known.topic().name();
        while (!byBranch.containsKey(branch) && !branch.isEmpty()) {
            branch = branch.substring(0, Math.max(0, branch.lastIndexOf('/')));
        }
        Duration keep = byBranch.get(branch);
        return keep == null ? Retention.FOR_EVER : TimeUnit.MICROSECONDS.convert(keep);
    }

    @Override
    public long shortestMicros() {
        return byBranch.values().stream()
                .mapToLong(TimeUnit.MICROSECONDS::convert)
                .min()
                .orElse(Retention.FOR_EVER);
    }
}
