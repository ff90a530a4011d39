package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.file.Samples;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns the stored versions into what a reader sees: no repeats, and only the last version unless all are wanted. */
final class VersionCursor implements SampleCursor {
    private static final Samples NONE = new Samples(0);

    private final Merge merge;
    private final Query query;
    private final boolean allVersions;
    private boolean started;
    private @Nullable Run ahead;
    private @Nullable IOException failure;
    private Samples samples = NONE;
    private int row;

    VersionCursor(Merge merge, Query query, boolean allVersions) {
        this.merge = merge;
        this.query = query;
        this.allVersions = allVersions;
    }

    @Override
    public boolean next() throws IOException {
        // Going on after a failure would pass off a result with a hole in it as whole.
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
        try {
            return move();
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    private boolean move() throws IOException {
        Run run = started ? ahead : merge.next();
        started = true;
        if (run == null) {
            return false;
        }
        do {
            samples = run.samples();
            row = run.row();
            run = merge.next();
        } while (run != null && replacesCurrent(run));
        ahead = run;
        return true;
    }

    private boolean replacesCurrent(Run run) {
        return samples.sameSeriesAndTime(row, run.samples(), run.row())
                && (!allVersions || samples.sameValueAndQuality(row, run.samples(), run.row()));
    }

    @Override
    public void rewind() throws IOException {
        started = false;
        merge.rewind();
    }

    @Override
    public int series() {
        return query.series(samples.series(row));
    }

    @Override
    public long timeMicros() {
        return samples.time(row);
    }

    @Override
    public Value value() {
        return samples.value(row);
    }

    @Override
    public int quality() {
        return samples.quality(row);
    }

    @Override
    public void close() throws IOException {
        ahead = null;
        merge.close();
    }
}
