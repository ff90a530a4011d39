package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Spread;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One run of one contest: its clock and its figures. Everything is given the same time, not the same count, so a fast
 * product is timed as long as a slow one, and a comparison takes as long on any machine.
 */
final class Run {
    static final String CPU = ", CPU";
    static final String SEALED = ", sealed";

    private static final int FIRST_STEPS = 1000;
    private static final double STILL_RISING = 1.3;
    private static final int PROBES = 20;

    final double seconds;
    final Path scratch;
    final Map<String, Double> figures = new LinkedHashMap<>();
    final Map<String, String> versions = new LinkedHashMap<>();

    Run(double seconds, Path scratch) {
        this.seconds = seconds;
        this.scratch = scratch;
    }

    void add(String figure, double value) {
        figures.put(figure, value);
        System.err.println(figure + ": " + Spread.format(value));
    }

    /**
     * Warms a contender up, times it on each disk, and verifies it.
     *
     * @param warmUp as a multiple of the run's seconds
     * @param timed the same
     */
    void race(String name, Contender contender, int unitsPerStep, double warmUp, double timed, Disk... disks)
            throws Exception {
        double pace = warm(contender, warmUp);
        try {
            for (Disk disk : disks) {
                if (disk == Disk.SLOW) {
                    disk.use();
                    requireWaitsForSync(name, contender);
                    pace = time(contender, steps(pace, 0.1));
                }
                int steps = steps(pace, timed);
                double units = (double) steps * unitsPerStep;
                long sealed = contender.sealedSamples();
                double cpu = Cpu.ofChildren();
                pace = time(contender, steps);
                add(disk.of(name) + CPU, (Cpu.ofChildren() - cpu) * 1e6 / units);
                add(disk.of(name), pace * unitsPerStep);
                sealed = contender.sealedSamples() - sealed;
                if (contender.sealedSamples() > 0) {
                    add(disk.of(name) + SEALED, (double) sealed);
                }
            }
        } finally {
            Disk.FAST.use();
        }
        contender.verify();
    }

    /** Works for this multiple of the timed seconds, and on while its pace still climbs. Gives the steps a second. */
    double warm(Work work, double multiple) throws Exception {
        long end = System.nanoTime() + (long) (multiple * seconds * 1e9);
        double pace = time(work, FIRST_STEPS);
        boolean rising = true;
        while (rising || System.nanoTime() < end) {
            double before = pace;
            pace = time(work, steps(pace, 0.15));
            rising = pace > STILL_RISING * before;
        }
        return pace;
    }

    /** As many as take this multiple of the timed seconds. */
    int steps(double pace, double multiple) {
        return (int) Math.max(FIRST_STEPS, pace * multiple * seconds);
    }

    /** Gives steps a second. */
    static double time(Work work, int steps) throws Exception {
        long start = System.nanoTime();
        work.pass(steps);
        return steps * 1e9 / (System.nanoTime() - start);
    }

    /** Shows both that the delay reaches the product, and that the product is set to sync before it answers. */
    private static void requireWaitsForSync(String name, Contender contender) throws Exception {
        long start = System.nanoTime();
        for (int i = 0; i < PROBES; i++) {
            contender.writeOne();
        }
        long micros = (System.nanoTime() - start) / 1000;
        // InfluxDB syncs by a timer, which may be running already when the first write comes.
        if (micros < (PROBES - 1L) * Disk.SLOW.addedMicros) {
            throw new IllegalStateException(
                    name + " answered " + PROBES + " writes in " + micros + " microseconds, so not after a sync each");
        }
    }
}
