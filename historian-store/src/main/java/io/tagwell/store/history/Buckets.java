package io.tagwell.store.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of {@link History#summarize} while a store fills it, in order of time. */
public final class Buckets {
    private final long[] boundaries;
    private final List<Summary> ended = new ArrayList<>();
    private @Nullable Summarizer open;
    private int index;

    public Buckets(long[] boundaries) {
        if (boundaries.length < 2
                || IntStream.range(1, boundaries.length).anyMatch(i -> boundaries[i - 1] >= boundaries[i])) {
            throw new IllegalArgumentException("Buckets need at least two boundaries, ascending");
        }
        this.boundaries = boundaries;
    }

    /** Inclusive. */
    public long from() {
        return boundaries[0];
    }

    /** Exclusive. */
    public long to() {
        return boundaries[boundaries.length - 1];
    }

    /** Whether a boundary between two buckets falls inside a period of this length. */
    public boolean cut(Resolution periods) {
        return IntStream.range(1, boundaries.length - 1).anyMatch(i -> boundaries[i] % periods.micros() != 0);
    }

    /** Whether it starts and ends in the same bucket. */
    public boolean fitsOne(Summarizer summary) {
        int found = Arrays.binarySearch(boundaries, summary.startMicros());
        int next = found < 0 ? -found - 1 : found + 1;
        return next > 0 && next < boundaries.length && summary.endMicros() < boundaries[next];
    }

    /** The bucket of a time in the range. Those before it end. */
    public Summarizer at(long time) {
        while (time >= boundaries[index + 1]) {
            end();
            index++;
        }
        if (open == null) {
            open = new Summarizer();
        }
        return open;
    }

    /** Counts it whole, in the bucket in which it starts. */
    public void add(Summarizer summary) {
        at(summary.startMicros()).add(summary);
    }

    /** Those that have a sample. */
    public List<Summary> finish() {
        end();
        return ended;
    }

    private void end() {
        if (open != null) {
            ended.add(open.toSummary());
            open = null;
        }
    }
}
