package io.tagwell.plugin.sparkplug.internal.edge;

/** When to compare the node with the hub's current values, and when the differences have stopped coming. */
final class RebirthTimer {
    private static final long FIRST_LOOK_MILLIS = 200;
    private static final long QUIET_MILLIS = 500;
    private static final long LONGEST_WAIT_MILLIS = 5000;
    private static final long SHORTEST_GAP_MILLIS = 2000;
    private static final long IDLE_MILLIS = 2000;

    /** A large node looks less often, so that looking takes no more than this share of its time. */
    private static final int IDLE_SHARE = 100;

    private long lookAt;
    private long earliest = Long.MIN_VALUE;
    private boolean pending;
    private long pendingSince;
    private int differences;

    boolean isLookDue(long now) {
        return now >= lookAt;
    }

    /** A row waits for a birth. */
    void rowWaits(long now) {
        if (!pending) {
            begin(now);
            lookAt = now + FIRST_LOOK_MILLIS;
        }
    }

    /**
     * Takes what a look found, and tells whether to be born again now.
     *
     * @param began when that look began
     */
    boolean looked(int found, long began, long now) {
        if (found == 0) {
            rest(began, now);
            return false;
        }
        if (!pending) {
            begin(now);
        }
        boolean settled = found == differences || now - pendingSince >= LONGEST_WAIT_MILLIS;
        differences = found;
        lookAt = now + QUIET_MILLIS;
        if (!settled || now < earliest) {
            return false;
        }
        earliest = now + SHORTEST_GAP_MILLIS;
        return true;
    }

    /** Nothing is owed, as after a birth. */
    void rest(long began, long now) {
        pending = false;
        lookAt = now + Math.max(IDLE_MILLIS, (now - began) * IDLE_SHARE);
    }

    private void begin(long now) {
        pending = true;
        pendingSince = now;
        differences = 0;
    }
}
