package io.tagwell.engine.csv;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A time as it is written, before the order of its date and its zone are known.
 *
 * @param order null if the date does not show it
 * @param nanoOfDay {@link #NO_CLOCK} for a date alone
 */
record Stamp(
        int first,
        int second,
        int third,
        @Nullable Order order,
        long nanoOfDay,
        @Nullable ZoneOffset offset) {
    static final long NO_CLOCK = -1;

    /** As in POSIX, years of two digits from here on are in the 1900s. */
    private static final int PIVOT_YEAR = 69;

    /** The order of a date's three numbers. */
    enum Order {
        YMD,
        DMY,
        MDY
    }

    static Stamp of(LocalDateTime time, @Nullable ZoneOffset offset) {
        return new Stamp(
                time.getYear(),
                time.getMonthValue(),
                time.getDayOfMonth(),
                Order.YMD,
                time.toLocalTime().toNanoOfDay(),
                offset);
    }

    boolean hasClock() {
        return nanoOfDay != NO_CLOCK;
    }

    /**
     * @param fileOrder for a date that does not show its own
     * @throws DateTimeException if there is no such date
     */
    LocalDateTime local(Order fileOrder) {
        LocalDate date = switch (order == null ? fileOrder : order) {
            case YMD -> LocalDate.of(year(first), second, third);
            case DMY -> LocalDate.of(year(third), second, first);
            case MDY -> LocalDate.of(year(third), first, second);
        };
        return date.atStartOfDay().plusNanos(Math.max(0, nanoOfDay));
    }

    private static int year(int written) {
        return written >= 100 ? written : written + (written < PIVOT_YEAR ? 2000 : 1900);
    }
}
