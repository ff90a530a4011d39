package io.tagwell.benchmarks;

import java.nio.file.Path;

/** One thing to measure. */
interface Benchmark {
    /** Makes one run, in processes of its own, and adds its figures. Files go in {@code scratch}. */
    void run(Figures figures, Path scratch) throws Exception;
}
