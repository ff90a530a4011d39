package io.tagwell.benchmarks;

import java.util.Arrays;
import java.util.concurrent.Callable;

/** Times requests. */
final class Timing {
    private Timing() {}

    static double millis(Callable<?> request) throws Exception {
        long start = System.nanoTime();
        request.call();
        return (System.nanoTime() - start) / 1e6;
    }

    /** The median of this many, after as many to warm up. */
    static double warmMillis(int times, Callable<?> request) throws Exception {
        double[] millis = new double[2 * times];
        for (int i = 0; i < millis.length; i++) {
            millis[i] = millis(request);
        }
        return median(Arrays.copyOfRange(millis, times, millis.length));
    }

    static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
