package io.tagwell.engine.payload;

import io.tagwell.api.value.Value;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a value as a time, in microseconds since 1970. Only times from the year 2000 on count. */
public final class Times {
    static final long NONE = Long.MIN_VALUE;

    /** A date and a time of day, with no offset and no zone to read them in. */
    static final long NEEDS_ZONE = Long.MIN_VALUE + 1;

    static final long YEAR_2000_MICROS = 946_684_800_000_000L;

    /** In the year 5138. Below it, no number is a time in two units. */
    private static final long END_MICROS = 100_000_000_000_000_000L;

    private static final long[] MICROS_PER_UNIT = {1_000_000, 1000, 1};
    private static final Pattern NUMBER = Pattern.compile("([0-9]{9,19})(\\.[0-9]{1,30})?");

    private Times() {}

    /** The time, or else {@link #NONE} or {@link #NEEDS_ZONE}, which are negative. */
    public static long of(Value value, @Nullable ZoneId zone, long arrivalMicros) {
        return switch (value.type()) {
            case LONG -> value.asLong() < 0 ? NONE : epoch(value.asLong(), 0);
            case UNSIGNED_LONG -> epoch(value.asLong(), 0);
            case DOUBLE -> epoch(value.asDouble());
            case TEXT -> text(value.asText(), zone, arrivalMicros);
            default -> NONE;
        };
    }

    private static long text(String text, @Nullable ZoneId zone, long arrivalMicros) {
        long time = IsoTime.parse(text, zone, arrivalMicros);
        if (time != NONE) {
            return time;
        }
        Matcher number = NUMBER.matcher(text);
        if (!number.matches()) {
            return NONE;
        }
        String fraction = number.group(2);
        return epoch(Long.parseUnsignedLong(number.group(1)), fraction == null ? 0 : Double.parseDouble(fraction));
    }

    private static long epoch(double number) {
        return number < 0 || number >= Long.MAX_VALUE ? NONE : epoch((long) number, number - Math.floor(number));
    }

    /** @param whole without a sign */
    private static long epoch(long whole, double fraction) {
        for (long micros : MICROS_PER_UNIT) {
            if (whole >= YEAR_2000_MICROS / micros && whole < END_MICROS / micros) {
                return whole * micros + Math.round(fraction * (double) micros);
            }
        }
        long fromNanos = Long.divideUnsigned(whole, 1000);
        return fromNanos >= YEAR_2000_MICROS ? fromNanos : NONE;
    }
}
