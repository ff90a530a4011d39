package io.tagwell.store.history;

/** What history keeps at one moment. It lets go of whole UTC days. */
public record Retention(long nowMicros, Rules rules) {
    public static final long FOR_EVER = Long.MAX_VALUE;

    /** How long samples are kept. The answers of one instance never change, so a store may remember them. */
    public interface Rules {
        /** Positive, or {@link Retention#FOR_EVER}. */
        long keepMicros(int series);

        /** No series is kept for less. */
        long shortestMicros();
    }

    /** The series' samples before this time go. */
    public long horizon(int series) {
        return horizonFor(rules.keepMicros(series));
    }

    /** The summaries of expired samples before this time go. */
    public long horizon(Resolution resolution) {
        return horizonFor(resolution.keepMicros());
    }

    /** No series' horizon is later. */
    public long latestHorizon() {
        return horizonFor(rules.shortestMicros());
    }

    private long horizonFor(long keepMicros) {
        return keepMicros > Long.MAX_VALUE / 2 ? Long.MIN_VALUE : Resolution.DAY.floor(nowMicros - keepMicros);
    }
}
