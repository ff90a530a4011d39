package io.tagwell.store.history;

/**
 * The samples of one series that retention would take.
 *
 * @param samples every stored version
 */
public record Expiring(int series, long samples, long firstMicros, long lastMicros) {
    /** Adds more of the same series. */
    public Expiring plus(Expiring other) {
        return new Expiring(
                series,
                samples + other.samples,
                Math.min(firstMicros, other.firstMicros),
                Math.max(lastMicros, other.lastMicros));
    }
}
