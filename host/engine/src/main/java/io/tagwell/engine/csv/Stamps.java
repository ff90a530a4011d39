package io.tagwell.engine.csv;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.engine.payload.Times;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times in their usual spellings, and in the one that the user gives. */
final class Stamps {
    private static final int MAX_CHARS = 64;

    /** A pattern's optional parts nest, and are parsed by recursion. */
    private static final int MAX_FORMAT_CHARS = 100;

    private static final Pattern NUMERIC = Pattern.compile("(\\d{4}|\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d?)");
    private static final Pattern DAY_THEN_NAME =
            Pattern.compile("(?<d>\\d\\d?)[-./ ]{1,2}(?<m>[A-Za-z]{3,9})[-./, ]{1,2}(?<y>\\d{4}|\\d\\d)");
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("(?<m>[A-Za-z]{3,9})[-. ]{1,2}(?<d>\\d\\d?)[-, ]{1,2}(?<y>\\d{4})");
    private static final Pattern COMPACT = Pattern.compile(
            "((?:19|20)\\d\\d)(0\\d|1[0-2])([0-3]\\d)(?:[T_ -]?(\\d\\d):?(\\d\\d):?(\\d\\d)?(Z|[+-]\\d\\d:?\\d\\d)?)?");
    private static final Pattern CLOCK = Pattern.compile("(?i)(?:T|_|,? +|^)(\\d\\d?):([0-5]?\\d)"
            + "(?::([0-5]?\\d)(?:[.,](\\d{1,9}))?)?\\h?([AP]M)? ?(Z|UTC|GMT)?([+-]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern DATE_LETTERS =
            Pattern.compile("(?<![a-z:])(d+|m+|y+)[^a-z:]*(d+|m+|y+)[^a-z:]*(d+|m+|y+)");
    private static final Pattern SERIAL = Pattern.compile("[1-9]\\d{4}(?:[.,](\\d{1,20}))?");
    private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
    private static final double SECONDS_A_DAY = 86_400;

    private final boolean serial;
    private final Stamp.@Nullable Order statedOrder;
    private final @Nullable DateTimeFormatter pattern;
    private final boolean patternHasClock;

    /** @param format a pattern, of which the order of day, month and year is enough for usual spellings; or excel */
    Stamps(@Nullable String format) throws BadFileException {
        if (format != null && format.length() > MAX_FORMAT_CHARS) {
            throw new BadFileException("The date format is too long: the limit is 100 characters.");
        }
        serial = "excel".equalsIgnoreCase(format);
        statedOrder = format == null ? null : orderIn(format);
        pattern = format == null || serial ? null : formatter(format);
        patternHasClock = format != null && format.matches(".*[HhKk].*");
        if (format != null && !serial && statedOrder == null && pattern == null) {
            throw new BadFileException("The date format must be a pattern such as dd/MM/yyyy, or excel.");
        }
    }

    private static Stamp.@Nullable Order orderIn(String format) {
        Matcher letters = DATE_LETTERS.matcher(format.toLowerCase(Locale.ROOT));
        String order = letters.find() ? letters.group().replaceAll("[^dmy]", "").replaceAll("(.)\\1+", "$1") : "";
        return Arrays.stream(Stamp.Order.values())
                .filter(known -> known.name().equalsIgnoreCase(order))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable DateTimeFormatter formatter(String format) {
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(format)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** A date, with its time of day or without, that is not a bare count. Null if the cell is none. */
    @Nullable
    Stamp date(String cell) {
        if (cell.length() < "1/1/70".length() || cell.length() > MAX_CHARS) {
            return null;
        }
        try {
            Stamp stated = byPattern(cell);
            return stated != null ? stated : usual(cell);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Also reads counts: since 1970, and a spreadsheet's days if the format says so. */
    @Nullable
    Stamp any(String cell) {
        Stamp date = date(cell);
        if (date != null || cell.length() > MAX_CHARS) {
            return date;
        }
        if (serial) {
            return serialDate(cell);
        }
        long micros = Times.of(Value.of(cell), null, 0);
        return micros < 0
                ? null
                : Stamp.of(LocalDateTime.ofInstant(Micros.toInstant(micros), ZoneOffset.UTC), ZoneOffset.UTC);
    }

    static boolean isClock(String cell) {
        return cell.length() <= MAX_CHARS && CLOCK.matcher(cell).matches();
    }

    static boolean maybeSerial(String cell) {
        return SERIAL.matcher(cell).matches();
    }

    /** The fraction is rounded, so a whole second that it may stand for is taken. */
    private static @Nullable Stamp serialDate(String cell) {
        Matcher days = SERIAL.matcher(cell);
        if (!days.matches()) {
            return null;
        }
        double seconds = Double.parseDouble(cell.replace(',', '.')) * SECONDS_A_DAY;
        double rounding = SECONDS_A_DAY
                * Math.pow(10, days.group(1) == null ? 0 : -days.group(1).length());
        long millis =
                Math.round(1000 * (Math.abs(seconds - Math.rint(seconds)) <= rounding ? Math.rint(seconds) : seconds));
        return Stamp.of(SERIAL_ZERO.plus(Duration.ofMillis(millis)), null);
    }

    private @Nullable Stamp byPattern(String cell) {
        ParsePosition position = new ParsePosition(0);
        if (pattern == null || pattern.parseUnresolved(cell, position) == null || position.getIndex() < cell.length()) {
            return null;
        }
        TemporalAccessor parsed;
        try {
            parsed = pattern.parse(cell);
        } catch (DateTimeException e) {
            return null;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime clock = parsed.query(TemporalQueries.localTime());
        if (date == null || (clock == null && patternHasClock)) {
            return null;
        }
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            long second = parsed.getLong(ChronoField.INSTANT_SECONDS);
            int nano = parsed.get(ChronoField.NANO_OF_SECOND);
            return Stamp.of(LocalDateTime.ofEpochSecond(second, nano, ZoneOffset.UTC), ZoneOffset.UTC);
        }
        long nanos = clock == null ? Stamp.NO_CLOCK : clock.toNanoOfDay();
        return new Stamp(date.getYear(), date.getMonthValue(), date.getDayOfMonth(), Stamp.Order.YMD, nanos, null);
    }

    private @Nullable Stamp usual(String cell) {
        Matcher date = NUMERIC.matcher(cell);
        if (date.lookingAt()) {
            Stamp.Order order = date.group(1).length() == 4
                    ? Stamp.Order.YMD
                    : statedOrder == null && date.group(2).equals(".") ? Stamp.Order.DMY : statedOrder;
            return withClock(number(date, 1), number(date, 3), number(date, 4), order, cell.substring(date.end()));
        }
        if (date.usePattern(DAY_THEN_NAME).lookingAt()
                || date.usePattern(NAME_THEN_DAY).lookingAt()) {
            int day = Integer.parseInt(date.group("d"));
            int year = Integer.parseInt(date.group("y"));
            return withClock(year, month(date.group("m")), day, Stamp.Order.YMD, cell.substring(date.end()));
        }
        if (date.usePattern(COMPACT).matches() && (statedOrder == null || statedOrder == Stamp.Order.YMD)) {
            String clock = date.group(4) == null
                    ? ""
                    : " " + date.group(4) + ":" + date.group(5) + ":" + number(date, 6)
                            + (date.group(7) == null ? "" : date.group(7));
            return withClock(number(date, 1), number(date, 2), number(date, 3), Stamp.Order.YMD, clock);
        }
        return null;
    }

    private static int month(String name) {
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
                .findFirst()
                .map(Month::getValue)
                .orElse(0);
    }

    private static @Nullable Stamp withClock(int a, int b, int c, Stamp.@Nullable Order order, String rest) {
        if (b == 0) {
            return null;
        }
        if (rest.isEmpty()) {
            return new Stamp(a, b, c, order, Stamp.NO_CLOCK, null);
        }
        Matcher clock = CLOCK.matcher(rest);
        if (Character.isDigit(rest.charAt(0)) || !clock.matches()) {
            return null;
        }
        int hour = number(clock, 1);
        if (clock.group(5) != null) {
            if (hour > 12) {
                return null;
            }
            hour = hour % 12 + (clock.group(5).equalsIgnoreCase("PM") ? 12 : 0);
        }
        long nanos = ((hour * 60L + number(clock, 2)) * 60 + number(clock, 3)) * 1_000_000_000
                + (clock.group(4) == null ? 0 : Long.parseLong((clock.group(4) + "00000000").substring(0, 9)));
        ZoneOffset offset =
                clock.group(7) != null ? ZoneOffset.of(clock.group(7)) : clock.group(6) != null ? ZoneOffset.UTC : null;
        // Meters write the end of a day as 24:00.
        return nanos > Duration.ofDays(1).toNanos() ? null : new Stamp(a, b, c, order, nanos, offset);
    }

    private static int number(Matcher found, int group) {
        return found.start(group) < 0 ? 0 : Integer.parseInt(found.group(group));
    }
}
