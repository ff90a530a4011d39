package io.tagwell.benchmarks.compare;

import static java.util.Objects.requireNonNull;

import io.tagwell.benchmarks.SyncDelay;
import java.io.IOException;
import java.nio.file.Path;

/** How long a sync takes, for this process and all that it starts. */
enum Disk {
    FAST(0, ""),
    SLOW(SyncDelay.SLOW_MICROS, ", slow syncs");

    final int addedMicros;
    private final String suffix;

    Disk(int addedMicros, String suffix) {
        this.addedMicros = addedMicros;
        this.suffix = suffix;
    }

    void use() throws IOException {
        String file = requireNonNull(System.getenv(SyncDelay.VARIABLE), "Start this with benchmarks/compare");
        SyncDelay.set(Path.of(file), addedMicros);
    }

    /** The name of a figure that was taken on this disk. */
    String of(String figure) {
        return figure + suffix;
    }
}
