package io.tagwell.demo.plant;

import static io.tagwell.demo.plant.Signals.MINUTE;

import java.util.List;

/**
 * A moment of the hour in which a line is cleaned in place.
 *
 * @param conductivity of what comes back, in mS/cm
 */
record Cleaning(String step, double temperature, double conductivity) {
    static final Cleaning IDLE = new Cleaning("Idle", 20, 0.4);

    private record Step(long minutes, Cleaning settled) {}

    private static final List<Step> STEPS = List.of(
            new Step(8, new Cleaning("Pre-rinse", 35, 1.2)),
            new Step(20, new Cleaning("Caustic", 78, 62)),
            new Step(7, new Cleaning("Rinse", 30, 0.9)),
            new Step(13, new Cleaning("Acid", 62, 34)),
            new Step(12, new Cleaning("Final rinse", 20, 0.4)));

    static Cleaning after(long seconds) {
        Cleaning before = IDLE;
        long into = seconds;
        for (Step step : STEPS) {
            Cleaning settled = step.settled();
            if (into >= 0 && into < step.minutes() * MINUTE) {
                return new Cleaning(
                        settled.step(),
                        Signals.settling(before.temperature(), settled.temperature(), into, 80),
                        Signals.settling(before.conductivity(), settled.conductivity(), into, 45));
            }
            into -= step.minutes() * MINUTE;
            before = settled;
        }
        return IDLE;
    }
}
