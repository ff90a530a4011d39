package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.runtime.settings.Durations;
import io.tagwell.store.history.Resolution;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Divides time into the buckets of a trend, by the clock and calendar of a zone. */
public final class Intervals {
    private static final long DAY = Resolution.DAY.micros();
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final int MAX_YEARS = 100;
    private static final Pattern MONTHS = Pattern.compile("(?i)P(?=\\d)(\\d{1,4}Y)?(\\d{1,4}M)?");
    private static final LocalDate EPOCH = LocalDate.EPOCH;
    private static final long FIRST_MONDAY = 4 * DAY;

    /** One of these two is 0. */
    private final long months;

    private final long micros;
    private final ZoneId zone;

    private Intervals(long months, long micros, ZoneId zone) {
        this.months = months;
        this.micros = micros;
        this.zone = zone;
    }

    /**
     * Takes a duration, or ISO 8601 months and years.
     *
     * @throws IllegalArgumentException with a sentence for the user
     */
    public static Intervals parse(String text, ZoneId zone) {
        if (MONTHS.matcher(text).matches()) {
            long months = Period.parse(text).toTotalMonths();
            requireRange(months >= 1 && months <= MAX_YEARS * 12);
            return new Intervals(months, 0, zone);
        }
        Duration length = Durations.parse(text);
        requireRange(length.compareTo(SHORTEST) >= 0 && length.toDays() <= MAX_YEARS * 366);
        if (length.toNanos() % 1000 != 0) {
            throw new IllegalArgumentException("It must be whole microseconds");
        }
        return new Intervals(0, TimeUnit.MICROSECONDS.convert(length), zone);
    }

    private static void requireRange(boolean within) {
        if (!within) {
            throw new IllegalArgumentException("It must be from a millisecond to " + MAX_YEARS + " years");
        }
    }

    /** The start of the bucket that a time lies in. */
    public long floor(long time) {
        if (!isShort()) {
            return start(index(time));
        }
        long start = time - Math.floorMod(time + offsetAt(time), micros);
        ZoneOffsetTransition change = zone.getRules().previousTransition(Micros.toInstant(time + 1));
        return change == null ? start : Math.max(start, Micros.of(change.getInstant()));
    }

    /** The start of the bucket after the one that a time lies in. */
    public long next(long time) {
        if (!isShort()) {
            return start(index(time) + 1);
        }
        long next = time - Math.floorMod(time + offsetAt(time), micros) + micros;
        ZoneOffsetTransition change = zone.getRules().nextTransition(Micros.toInstant(time));
        return change == null ? next : Math.min(next, Micros.of(change.getInstant()));
    }

    /** Up to an hour, a change of the clock starts a bucket. Longer ones stretch or shrink with it. */
    private boolean isShort() {
        return months == 0 && micros <= Resolution.HOUR.micros();
    }

    private long offsetAt(long time) {
        return TimeUnit.SECONDS.toMicros(
                zone.getRules().getOffset(Micros.toInstant(time)).getTotalSeconds());
    }

    private long origin() {
        return micros % (7 * DAY) == 0 ? FIRST_MONDAY : 0;
    }

    private long index(long time) {
        long local = time + offsetAt(time);
        LocalDate date = EPOCH.plusDays(Math.floorDiv(local, DAY));
        long index = months == 0
                ? Math.floorDiv(local - origin(), micros)
                : Math.floorDiv((date.getYear() - EPOCH.getYear()) * 12L + date.getMonthValue() - 1, months);
        // Around a change of the clock, a boundary's local time may be skipped or come twice.
        while (start(index) > time) {
            index--;
        }
        while (start(index + 1) <= time) {
            index++;
        }
        return index;
    }

    private long start(long index) {
        LocalDateTime local = months == 0
                ? LocalDateTime.ofInstant(Micros.toInstant(origin() + index * micros), ZoneOffset.UTC)
                : EPOCH.plusMonths(index * months).atStartOfDay();
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return Micros.of(
                change != null && change.isGap()
                        ? change.getInstant()
                        : local.atZone(zone).toInstant());
    }
}
