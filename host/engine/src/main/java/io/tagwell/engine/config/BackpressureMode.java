package io.tagwell.engine.config;

/** What happens when a destination falls behind. */
public enum BackpressureMode {
    /** The backlog waits on disk. */
    WAIT,
    /** What is more than {@code Queue:ChannelCapacity} thousand messages behind is skipped, and counted. */
    DROP_OLDEST
}
