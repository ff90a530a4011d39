package io.tagwell.store.history.file;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Summarizes stretches: consecutive row groups of one series. Each gets the finest resolution that is much smaller than
 * its samples, and coarser ones for as long as they save a reader work.
 */
final class StretchWriter {
    private final FileOutput out;
    private final Layout layout;
    private List<Summarizer> summaries = new ArrayList<>();
    private @Nullable Resolution resolution;
    private int series;
    private int firstGroup;
    private int groups;
    private long rows;
    private long lastTime;

    StretchWriter(FileOutput out, Layout layout) {
        this.out = out;
        this.layout = layout;
    }

    /** Takes every row group, just before it is written. */
    void add(Samples group) throws IOException {
        int size = group.size();
        boolean oneSeries = group.series(0) == group.series(size - 1);
        Resolution finest = oneSeries ? finestAffordable(group) : null;
        // Versions of one sample in two groups end the stretch, since the first is in its summaries already.
        boolean follows = oneSeries && group.series(0) == series && group.time(0) > lastTime;
        boolean tail = size < layout.ownGroupRows();
        if (resolution == null
                || !follows
                || (finest != resolution && !tail)
                || summaries.size() >= layout.blockSummaries()) {
            end();
            resolution = finest;
            series = group.series(0);
            firstGroup = out.groups();
        }
        if (resolution != null) {
            for (int row = 0; row < size; row++) {
                long time = group.time(row);
                if (row + 1 == size || group.time(row + 1) != time) {
                    group.addTo(Summaries.at(summaries, resolution, time), row);
                }
            }
            groups++;
            rows += size;
            lastTime = group.time(size - 1);
        }
    }

    private @Nullable Resolution finestAffordable(Samples group) {
        int affordable = group.size() / layout.samplesPerSummary();
        for (Resolution candidate : Resolution.ALL) {
            int periods = 0;
            for (int row = 0; row < group.size() && periods <= affordable; periods++) {
                long period = candidate.period(group.time(row));
                row = RowSort.firstWhere(group.size(), i -> candidate.period(group.time(i)) > period);
            }
            if (periods <= affordable) {
                return candidate;
            }
        }
        return null;
    }

    /** Less than a full row group is read so quickly that it needs no summaries. */
    void end() throws IOException {
        if (resolution != null && rows >= layout.groupRows()) {
            write(resolution);
            for (Resolution coarser : Resolution.ALL) {
                if (coarser.micros() > resolution.micros()
                        && summaries.size() > Math.max(1, layout.blockSummaries() / 32)) {
                    summaries = Summaries.rollUp(summaries, coarser);
                    write(coarser);
                }
            }
        }
        summaries = new ArrayList<>();
        resolution = null;
        groups = 0;
        rows = 0;
    }

    private void write(Resolution level) throws IOException {
        Summaries block = new Summaries();
        summaries.forEach(summary -> block.add(series, summary));
        out.addBlock(level, block, firstGroup, groups);
    }
}
