package io.tagwell.demo.plant;

import java.util.SplittableRandom;

/** The shapes that the plant's values are made of. Times are in seconds. */
final class Signals {
    static final long MINUTE = 60;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    private Signals() {}

    /** From 0 to 1, and always the same for the same two. */
    static double chance(String what, long number) {
        return new SplittableRandom(((long) what.hashCode() << 32) ^ number).nextDouble();
    }

    /** From -1 to 1: a slow drift, a quicker wander and a little jitter. */
    static double noise(String what, long second) {
        return 0.55 * wander(what, second, 25 * MINUTE)
                + 0.3 * wander(what, second, 45)
                + 0.15 * wander(what, second, 2);
    }

    private static double wander(String what, long second, long period) {
        long step = second / period;
        double eased = (1 - Math.cos(Math.PI * (second % period) / period)) / 2;
        return 2 * between(chance(what, step), chance(what, step + 1), eased) - 1;
    }

    /** @param share kept within 0 and 1 */
    static double between(double from, double to, double share) {
        return from + (to - from) * Math.max(0, Math.min(1, share));
    }

    /** How a temperature follows a step. */
    static double settling(double from, double to, long elapsed, double timeConstant) {
        return to + (from - to) * Math.exp(-elapsed / timeConstant);
    }

    /** 1 at that time of each day, and next to nothing two widths away. */
    static double dailyPeak(long second, long timeOfDay, double width) {
        double away = (second % DAY - timeOfDay) / width;
        return Math.exp(-away * away);
    }

    /** From -1 before dawn to 1 in the afternoon. */
    static double daylight(long second) {
        return Math.sin(2 * Math.PI * (second % DAY - 9 * HOUR) / DAY);
    }
}
