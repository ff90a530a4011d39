package io.tagwell.store.history.embedded;

/**
 * How much memory embedded history uses.
 *
 * @param headBytes the size at which the head is sealed. Two heads may be held at once, and a read of many series
 *     holds up to as much again. Cached summaries take up to as much as one head.
 */
public record HistoryOptions(long headBytes) {
    private static final long MAX_HEAD_BYTES = 1L << 30;

    /** 32 MiB, or a sixteenth of the heap if that is less. */
    public static final HistoryOptions DEFAULT =
            new HistoryOptions(Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16));

    public HistoryOptions {
        if (headBytes < 1 || headBytes > MAX_HEAD_BYTES) {
            throw new IllegalArgumentException("The head's size must be from 1 byte to 1 GiB, not " + headBytes);
        }
    }
}
