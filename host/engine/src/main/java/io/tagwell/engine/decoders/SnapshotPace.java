package io.tagwell.engine.decoders;

import io.tagwell.engine.threads.Deadline;
import java.time.Duration;

/**
 * When a decoder's snapshot is worth writing again: a small one at every save, and a large one once a minute, or sooner
 * if replaying the messages since would take much longer than writing it.
 */
final class SnapshotPace {
    private static final long BYTES_PER_SECOND = 32 << 10;
    private static final long LONGEST_SECONDS = 60;
    private static final int REPLAY_FACTOR = 32;

    private long snapshotBytes;
    private long messageBytes;
    private boolean changed;
    private Deadline due = Deadline.in(Duration.ZERO);

    SnapshotPace(int snapshotBytes) {
        written(snapshotBytes);
    }

    /** The decoder may remember something new, from this much of the journal. */
    void changed(long bytes) {
        changed = true;
        messageBytes += bytes;
    }

    boolean hasChanged() {
        return changed;
    }

    boolean isDue() {
        return changed && (due.passed() || messageBytes >= snapshotBytes * REPLAY_FACTOR);
    }

    void written(int bytes) {
        snapshotBytes = bytes;
        messageBytes = 0;
        changed = false;
        due = Deadline.in(Duration.ofSeconds(Math.min(LONGEST_SECONDS, bytes / BYTES_PER_SECOND)));
    }
}
