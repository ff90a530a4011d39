package io.tagwell.demo.plant;

import static io.tagwell.demo.plant.Signals.DAY;
import static io.tagwell.demo.plant.Signals.HOUR;
import static io.tagwell.demo.plant.Signals.MINUTE;
import static io.tagwell.demo.plant.Signals.between;
import static io.tagwell.demo.plant.Signals.daylight;
import static io.tagwell.demo.plant.Signals.noise;

import java.util.List;

/** Steam, air and cold, whose load follows the lines and the time of day. */
public final class Services {
    public static final List<Machine> UTILITIES =
            List.of(new Machine("boiler", Services::boiler), new Machine("compressor", Services::compressor));

    public static final List<Machine> COLD_STORE = List.of(new Machine("chiller", Services::chiller));

    private static final long POWER_CUT = 13 * HOUR + 20 * MINUTE;
    private static final long POWER_BACK = POWER_CUT + 45 * MINUTE;
    private static final long COOLING_CYCLE = 40 * MINUTE;
    private static final long COOLING = 15 * MINUTE;

    private Services() {}

    /** Once a day the cold store records nothing for a while, and is warmer afterwards. */
    public static boolean coldStoreLostPower(long second) {
        return second % DAY >= POWER_CUT && second % DAY < POWER_BACK;
    }

    /** From 0 to 1. */
    private static double load(long second) {
        return (Production.speed(Production.ONE, second) + Production.speed(Production.TWO, second))
                / (Production.ONE.bottlesPerMinute() + Production.TWO.bottlesPerMinute());
    }

    private static Readings boiler(long second) {
        double steam = 400
                + 1100 * load(second)
                + 16 * (Production.cleaning(second).temperature() - Cleaning.IDLE.temperature());
        return new Readings()
                .measured("Steam flow", steam + 60 * noise("steam", second), 0)
                .measured("Pressure", 8.6 - steam / 2500 + 0.1 * noise("boiler", second), 2)
                .measured("Flue temperature", 150 + steam / 40 + 2 * noise("flue", second), 1);
    }

    private static Readings compressor(long second) {
        return new Readings()
                .measured("Air pressure", 7.4 - 0.5 * load(second) + 0.12 * noise("air", second), 2)
                .measured("Power", 14 + 38 * load(second) + 2 * noise("power", second), 1)
                .whole("Running hours", second / HOUR % 60_000);
    }

    private static Readings chiller(long second) {
        long into = second % COOLING_CYCLE;
        double swing = into < COOLING
                ? between(4.4, 2.8, (double) into / COOLING)
                : between(2.8, 4.4, (double) (into - COOLING) / (COOLING_CYCLE - COOLING));
        double warmed = Signals.settling(4, 0, Math.floorMod(second - POWER_BACK, DAY), 20 * MINUTE);
        return new Readings()
                .measured("Room temperature", swing + warmed + 0.3 * daylight(second) + 0.1 * noise("room", second), 2)
                .measured("Outside temperature", 14 + 6 * daylight(second) + noise("outside", second), 1)
                .flag("Cooling", into < COOLING || warmed > 0.5)
                .flag("Door open", Signals.chance("door", second / 90) < 0.06);
    }
}
