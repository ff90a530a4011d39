package io.tagwell.engine.delivery.lanes;

import java.io.IOException;
import java.time.Duration;

/** Decides when a subscription's cursors are saved. Its lock guards it. */
final class Saver {
    private static final Duration INTERVAL = Duration.ofMillis(200);
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(10);
    /** Last values are saved with the cursor, so the more have changed, the less often. */
    private static final long NANOS_PER_TOPIC = 50_000;

    private final Cursors cursors;
    private boolean moved;
    private long savedNanos = System.nanoTime();

    Saver(Cursors cursors) {
        this.cursors = cursors;
    }

    void moved() {
        moved = true;
    }

    void saveIfDue() throws IOException {
        Duration interval = moved
                ? INTERVAL.plusNanos(cursors.memory().lastValues().unsavedTopics() * NANOS_PER_TOPIC)
                : IDLE_INTERVAL;
        if (System.nanoTime() - savedNanos >= interval.toNanos()) {
            save();
        }
    }

    void save() throws IOException {
        cursors.save();
        moved = false;
        savedNanos = System.nanoTime();
    }
}
