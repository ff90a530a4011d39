package io.tagwell.runtime.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as operators type them: a .NET TimeSpan, a number with a unit, or ISO 8601. */
public final class Durations {
    private static final String SPELLINGS =
            "Write 15s, 5m, 12h or 7d, a TimeSpan such as 00:00:15 or 7.00:00:00," + " or ISO 8601 such as PT15S";
    private static final int LONGEST = 64;
    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d*)?");
    private static final Pattern TIME_SPAN =
            Pattern.compile("(?:(\\d{1,8})\\.)?(\\d{1,8}):(\\d{1,2})(?::(\\d{1,2}(?:\\.\\d{1,7})?))?");
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) *([a-z]+) *");
    private static final Pattern ISO_WEEKS = Pattern.compile("p\\d+w");

    private Durations() {}

    /** @throws IllegalArgumentException with a message for the operator */
    public static Duration parse(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        if (text.isEmpty() || text.length() > LONGEST) {
            throw notADuration();
        }
        if (BARE_NUMBER.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "The bare number " + text + " is ambiguous: as a TimeSpan it would count days. " + SPELLINGS);
        }
        try {
            Matcher span = TIME_SPAN.matcher(text);
            if (span.matches()) {
                return timeSpan(span);
            }
            if (ISO_WEEKS.matcher(text).matches()) {
                return amounts(text.substring(1));
            }
            return text.startsWith("p") ? Duration.parse(text) : amounts(text);
        } catch (DateTimeParseException | ArithmeticException unreadable) {
            throw notADuration();
        }
    }

    /** In the largest unit that loses nothing, as {@link #parse} reads it. */
    public static String format(Duration duration) {
        long seconds = duration.toSeconds();
        if (duration.toNanosPart() % 1_000_000 != 0) {
            return duration.toString();
        } else if (duration.toNanosPart() != 0) {
            return duration.toMillis() + "ms";
        } else if (seconds == 0 || seconds % 60 != 0) {
            return seconds + "s";
        } else if (seconds % 3600 != 0) {
            return seconds / 60 + "m";
        }
        return seconds % 86_400 != 0 ? seconds / 3600 + "h" : seconds / 86_400 + "d";
    }

    private static Duration timeSpan(Matcher span) {
        long days = span.group(1) == null ? 0 : Long.parseLong(span.group(1));
        long hours = Long.parseLong(span.group(2));
        long minutes = Long.parseLong(span.group(3));
        Duration seconds = span.group(4) == null ? Duration.ZERO : times(span.group(4), Duration.ofSeconds(1));
        if (hours > 23 && span.group(1) == null) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "%s is ambiguous: a TimeSpan's hours end at 23, and .NET reads more as days."
                            + " For %d hours write %dh or %d.%02d:00:00, and for %d days write %dd",
                    span.group(),
                    hours,
                    hours,
                    hours / 24,
                    hours % 24,
                    hours,
                    hours));
        }
        if (hours > 23 || minutes > 59 || seconds.toSeconds() > 59) {
            throw new IllegalArgumentException(
                    "A TimeSpan's hours end at 23, and its minutes and seconds at 59. " + SPELLINGS);
        }
        return Duration.ofDays(days).plusHours(hours).plusMinutes(minutes).plus(seconds);
    }

    private static Duration amounts(String text) {
        Matcher amount = AMOUNT.matcher(text);
        Duration sum = Duration.ZERO;
        for (int at = 0; at < text.length(); at = amount.end()) {
            if (!amount.region(at, text.length()).lookingAt()) {
                throw notADuration();
            }
            sum = sum.plus(times(amount.group(1), unit(amount.group(2))));
        }
        return sum;
    }

    private static Duration unit(String name) {
        return switch (name) {
            case "ms", "millisecond", "milliseconds" -> Duration.ofMillis(1);
            case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
            case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
            case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
            case "d", "day", "days" -> Duration.ofDays(1);
            case "w", "week", "weeks" -> Duration.ofDays(7);
            default -> throw notADuration();
        };
    }

    private static Duration times(String number, Duration unit) {
        BigDecimal seconds = new BigDecimal(number).multiply(BigDecimal.valueOf(unit.toMillis(), 3));
        return Duration.ofSeconds(
                seconds.toBigInteger().longValueExact(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }

    private static IllegalArgumentException notADuration() {
        return new IllegalArgumentException("Not a duration. " + SPELLINGS);
    }
}
