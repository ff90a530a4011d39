package io.tagwell.engine.payload;

import io.tagwell.api.value.Micros;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Reads ISO 8601 as devices spell it. It is written out because java.time's formatters take a microsecond a time, and
 * throw for each text that is none.
 */
final class IsoTime {
    private static final int SHORTEST = "20000101T0000".length();
    private static final int LONGEST = 100;
    private static final int LEAP_SECOND = 60;

    private final String text;
    private int at;
    private boolean faulty;

    private IsoTime(String text) {
        this.text = text;
    }

    /** As {@link Times#of}. */
    static long parse(String text, @Nullable ZoneId zone, long arrivalMicros) {
        if (text.length() < SHORTEST || text.length() > LONGEST) {
            return Times.NONE;
        }
        try {
            long time = new IsoTime(text).read(zone, arrivalMicros);
            return time == Times.NEEDS_ZONE || time >= Times.YEAR_2000_MICROS ? time : Times.NONE;
        } catch (DateTimeException noSuchDate) {
            return Times.NONE;
        }
    }

    private long read(@Nullable ZoneId zone, long arrivalMicros) {
        int year = digits(4);
        skip("-");
        int month = digits(2);
        skip("-");
        int day = digits(2);
        faulty |= !skip("Tt ");
        int hour = digits(2);
        skip(":");
        int minute = digits(2);
        int second = 0;
        int micros = 0;
        if (skip(":") || atDigit()) {
            second = digits(2);
            micros = skip(".,") ? fraction() : 0;
        }
        ZoneOffset offset = at < text.length() ? offset() : null;
        if (faulty) {
            return Times.NONE;
        }
        LocalDateTime local = LocalDateTime.of(
                year, month, day, hour, minute, second == LEAP_SECOND ? second - 1 : second, micros * 1000);
        if (offset != null) {
            return Micros.of(local.toInstant(offset));
        }
        if (zone == null) {
            return year < 2000 ? Times.NONE : Times.NEEDS_ZONE;
        }
        ZonedDateTime zoned = local.atZone(zone);
        long earlier = Micros.of(zoned.toInstant());
        long later = Micros.of(zoned.withLaterOffsetAtOverlap().toInstant());
        return Math.abs(later - arrivalMicros) < Math.abs(earlier - arrivalMicros) ? later : earlier;
    }

    /** Reads all that is left. After the offset, a zone's name in brackets adds nothing. */
    private ZoneOffset offset() {
        skip(" ");
        boolean utc = skip("Zz") || skipWord("UTC") || skipWord("GMT");
        int sign = skip("+") ? 1 : skip("-") ? -1 : 0;
        int hours = sign == 0 ? 0 : digits(2);
        int minutes = sign != 0 && (skip(":") || atDigit()) ? digits(2) : 0;
        boolean ended = at == text.length() || (skip("[") && text.endsWith("]"));
        faulty |= !ended || (!utc && sign == 0);
        return faulty ? ZoneOffset.UTC : ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    }

    private int fraction() {
        faulty |= !atDigit();
        int micros = 0;
        for (int weight = 100_000; atDigit(); weight /= 10) {
            micros += (text.charAt(at++) - '0') * weight;
        }
        return micros;
    }

    private int digits(int count) {
        int number = 0;
        for (int i = 0; i < count; i++) {
            if (!atDigit()) {
                faulty = true;
                return 0;
            }
            number = number * 10 + text.charAt(at++) - '0';
        }
        return number;
    }

    private boolean atDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean skip(String anyOf) {
        boolean found = at < text.length() && anyOf.indexOf(text.charAt(at)) >= 0;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipWord(String word) {
        boolean found = text.startsWith(word, at);
        at += found ? word.length() : 0;
        return found;
    }
}
