package io.tagwell.api.destination;

/**
 * A stream of rows whose positions rise and survive a restart. Order holds per instance within a lane.
 *
 * @param id at most 36 ASCII characters, never used for another lane by any hub
 */
public record Lane(String id, Kind kind) {
    /** Where a lane's rows come from. */
    public enum Kind {
        /** A subscription's changes, as they were stored. */
        LIVE,
        /** Current values, sent before the changes that follow them. */
        SNAPSHOT,
        /** The gap of an outage, for a destination that takes the present first. */
        CATCH_UP,
        /** History that the operator asked for. */
        BACKFILL,
        /** Dead letters, sent again. */
        REPLAY,
        /** Rows that had waited for a token's value. */
        RELEASE
    }
}
