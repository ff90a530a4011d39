package io.tagwell.demo.plant;

import static io.tagwell.demo.plant.Signals.HOUR;
import static io.tagwell.demo.plant.Signals.MINUTE;
import static io.tagwell.demo.plant.Signals.between;
import static io.tagwell.demo.plant.Signals.noise;
import static io.tagwell.demo.plant.Signals.settling;

import java.util.List;

/** The two lines: tanks take turns to feed a pasteuriser and a filler. A machine's name is its topic. */
public final class Production {
    static final Line ONE = new Line(1, 0, 420);
    static final Line TWO = new Line(2, 3 * HOUR + 10 * MINUTE, 300);

    public static final List<Machine> MACHINES = List.of(
            new Machine("plant/line1/tanks/T-11", second -> tank(ONE, 0, second)),
            new Machine("plant/line1/tanks/T-12", second -> tank(ONE, 1, second)),
            new Machine("plant/line1/pasteurisers/P-1", second -> pasteuriser(ONE, second)),
            new Machine("plant/line1/fillers/F-1", second -> filler(ONE, second)),
            new Machine("plant/line2/tanks/T-21", second -> tank(TWO, 0, second)),
            new Machine("plant/line2/tanks/T-22", second -> tank(TWO, 1, second)),
            new Machine("plant/line2/pasteurisers/P-2", second -> pasteuriser(TWO, second)),
            new Machine("plant/line2/fillers/F-2", second -> filler(TWO, second)),
            new Machine("plant/cleaning/CIP-1", Production::cleaningStation));

    /** Once a day a valve of the first filler sticks. */
    private static final long SPIKE_TIME = 2 * HOUR + 41 * MINUTE;

    private static final long WASHED = 15 * MINUTE;
    private static final long FILLED = 55 * MINUTE;
    private static final long MIXED = 75 * MINUTE;
    private static final double FULL = 92;
    private static final double HEEL = 3;
    private static final double CHILLED = 4.5;
    private static final double PASTEURISING = 92;
    private static final double LEAST_SAFE = 88;
    private static final double LITRES_A_BOTTLE = 0.5;

    private Production() {}

    private static Readings filler(Line line, long second) {
        Line.State state = line.state(second);
        String name = "filler" + line.number();
        double pressure = switch (state) {
            case FILLING -> 2.4;
            case JAMMED -> 2.9;
            case CLEANING -> 1.6;
            case CHANGEOVER -> 0.2;
        };
        double spike = line.equals(ONE) ? 3.8 * Signals.dailyPeak(second, SPIKE_TIME, 40) : 0;
        double temperature = state == Line.State.CLEANING
                ? Cleaning.after(line.intoCleaning(second)).temperature() - 2
                : settling(18, 6, line.intoBatch(second), 240);
        long batch = line.batch(second);
        return new Readings()
                .whole("state", state.key)
                .text("product", line.product(batch).name())
                .text("batch", line.batchName(batch))
                .measured("speed", speed(line, second), 1)
                .whole("bottles", line.bottles(second))
                .measured("pressure", pressure + spike + 0.1 * noise(name + "pressure", second), 2)
                .measured("temperature", temperature + 0.5 * noise(name + "temperature", second), 2);
    }

    /** In bottles a minute. */
    static double speed(Line line, long second) {
        return line.state(second) == Line.State.FILLING
                ? line.bottlesPerMinute() * (1 + 0.025 * noise("speed" + line.number(), second))
                : 0;
    }

    private static Readings pasteuriser(Line line, long second) {
        boolean cleaning = line.intoCleaning(second) >= 0;
        double temperature = cleaning
                ? Cleaning.after(line.intoCleaning(second)).temperature()
                : settling(Cleaning.IDLE.temperature(), PASTEURISING, line.intoBatch(second), 130);
        double shown = temperature + 0.6 * noise("holding" + line.number(), second);
        double flow = cleaning
                ? 18 + 0.4 * noise("cleaning flow", second)
                : speed(line, second) * LITRES_A_BOTTLE * 60 / 1000;
        return new Readings()
                .measured("temperature", shown, 2)
                .measured("flow", flow, 2)
                .flag("diverted", shown < LEAST_SAFE);
    }

    /** @param turn whether it feeds the even batches or the odd */
    private static Readings tank(Line line, int turn, long second) {
        long batch = line.batch(second);
        long into = line.intoBatch(second);
        String name = "tank" + line.number() + turn;
        if (batch % 2 == turn) {
            String phase = into < Line.CHANGEOVER ? "Holding" : into < Line.BATCH ? "Feeding" : "Empty";
            double level = between(FULL, HEEL, line.progress(second));
            return tank(name, second, phase, level, CHILLED, line.product(batch).brix());
        }
        if (into < WASHED) {
            return tank(
                    name, second, "Washing", between(HEEL, 0.3, into / 60.0), settling(CHILLED, 60, into, 120), 0.1);
        }
        // Concentrate goes in first, and water brings it down to strength.
        double strength = line.product(batch + 1).brix();
        return tank(
                name,
                second,
                into < FILLED ? "Filling" : into < MIXED ? "Mixing" : "Holding",
                between(0.3, FULL, (double) (into - WASHED) / (FILLED - WASHED)),
                settling(60, CHILLED, into - WASHED, 300),
                settling(3 * strength, strength, into - WASHED, 600));
    }

    private static Readings tank(
            String name, long second, String phase, double level, double temperature, double brix) {
        return new Readings()
                .text("phase", phase)
                .measured("level", level + 0.2 * noise(name + "level", second), 2)
                .measured("temperature", temperature + 0.4 * noise(name + "temperature", second), 2)
                .measured("brix", brix + 0.08 * noise(name + "brix", second), 2)
                .flag("agitator", phase.equals("Mixing") || phase.equals("Filling"));
    }

    /** The lines' cleaning hours never meet, so one station serves both. */
    static Cleaning cleaning(long second) {
        return Cleaning.after(Math.max(ONE.intoCleaning(second), TWO.intoCleaning(second)));
    }

    private static Readings cleaningStation(long second) {
        Cleaning now = cleaning(second);
        return new Readings()
                .text("step", now.step())
                .measured("temperature", now.temperature() + 0.5 * noise("supply", second), 2)
                .measured("conductivity", now.conductivity() * (1 + 0.04 * noise("conductivity", second)), 2);
    }
}
