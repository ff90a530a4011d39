package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.plugin.sparkplug.internal.wire.HostState;

/** What STATE messages say of the primary host. */
final class PrimaryHost {
    /** What one message means for the node. */
    enum News {
        NONE,
        /** An older message than one that is known. */
        OUTDATED,
        /** It was online, and is not. */
        LEFT,
        /** It has a new session, and the end of the one before went unseen. */
        RESTARTED
    }

    private static final long UNKNOWN = Long.MIN_VALUE;

    private boolean online;
    private long timestamp = UNKNOWN;

    /** When a 2.2 ONLINE, which has no time of its own, was heard. */
    private long onlineSince = UNKNOWN;

    /** Once it has been online in the 3.0 form, a retained message in the other is a leftover. */
    private boolean stamps;

    boolean online() {
        return online;
    }

    /** Each broker has its own STATE, with its own times. */
    void newConnection() {
        online = false;
        timestamp = UNKNOWN;
        onlineSince = UNKNOWN;
    }

    News hear(HostState state, boolean retained, long nowMillis) {
        boolean was = online;
        if (state.timestampMillis().isEmpty()) {
            if (retained && stamps && timestamp != UNKNOWN) {
                return News.NONE;
            }
            onlineSince = was ? onlineSince : nowMillis;
            online = state.online();
            return was && !online ? News.LEFT : News.NONE;
        }
        long time = state.timestampMillis().getAsLong();
        boolean byLegacy = was && onlineSince != UNKNOWN;
        if (time < timestamp || (byLegacy && !state.online() && time < onlineSince)) {
            return News.OUTDATED;
        }
        boolean restarted = was && !byLegacy && time > timestamp;
        timestamp = time;
        onlineSince = UNKNOWN;
        online = state.online();
        stamps |= online;
        if (!online) {
            return was ? News.LEFT : News.NONE;
        }
        return restarted ? News.RESTARTED : News.NONE;
    }
}
