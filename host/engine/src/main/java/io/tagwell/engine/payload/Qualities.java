package io.tagwell.engine.payload;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;

/** Quality as payloads state it. */
public final class Qualities {
    public static final int NONE = -1;

    /** As in OPC DA, these two bits of a code say bad, uncertain or good, and the others say why. */
    private static final int CLASS_BITS = 0xC0;

    private Qualities() {}

    /** The code that a value stands for, or {@link #NONE}. */
    public static int of(Value value) {
        return switch (value.type()) {
            case BOOLEAN -> value.asBoolean() ? Quality.GOOD : Quality.BAD;
            case LONG, DOUBLE -> {
                double code = value.asDouble();
                yield code >= 0 && code <= Quality.MAX && code == Math.rint(code) ? (int) code : NONE;
            }
            case TEXT -> named(value.asText());
            default -> NONE;
        };
    }

    static boolean isWorse(int quality, int than) {
        return rank(quality) < rank(than);
    }

    private static int named(String name) {
        if (name.equalsIgnoreCase("Good")) {
            return Quality.GOOD;
        }
        if (name.equalsIgnoreCase("Uncertain")) {
            return Quality.UNCERTAIN;
        }
        return name.equalsIgnoreCase("Bad") ? Quality.BAD : NONE;
    }

    private static int rank(int quality) {
        if (quality == Quality.STALE) {
            return 1;
        }
        return switch (quality & CLASS_BITS) {
            case Quality.BAD -> 0;
            case Quality.GOOD -> 3;
            default -> 2;
        };
    }
}
