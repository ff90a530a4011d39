package io.tagwell.store.journal;

/**
 * How a {@link SegmentedJournal} is opened.
 *
 * @param segmentBytes the size at which a segment is closed
 * @param recentBytes about how much of the tail stays in memory, by encoded size
 * @param knownSequence the highest sequence that other stores have seen. A journal that ends below it has lost records:
 *     it says so, and goes on in a new epoch, far past that sequence.
 */
public record JournalOptions(long segmentBytes, long recentBytes, long knownSequence) {
    public static final JournalOptions DEFAULT = new JournalOptions(64 << 20, 8 << 20, 0);

    public JournalOptions {
        if (segmentBytes < 1 || recentBytes < 0 || knownSequence < 0) {
            throw new IllegalArgumentException(
                    "A journal's segment size must be positive, and its other options not negative");
        }
    }

    public JournalOptions withSegmentBytes(long bytes) {
        return new JournalOptions(bytes, recentBytes, knownSequence);
    }

    public JournalOptions withRecentBytes(long bytes) {
        return new JournalOptions(segmentBytes, bytes, knownSequence);
    }

    public JournalOptions withKnownSequence(long sequence) {
        return new JournalOptions(segmentBytes, recentBytes, sequence);
    }
}
