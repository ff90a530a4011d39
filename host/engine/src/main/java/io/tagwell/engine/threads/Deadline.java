package io.tagwell.engine.threads;

import java.time.Duration;

/** A moment on the clock that does not jump. */
public record Deadline(long nanos) {
    public static Deadline in(Duration wait) {
        return new Deadline(System.nanoTime() + wait.toNanos());
    }

    public boolean passed() {
        return System.nanoTime() - nanos >= 0;
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }
}
