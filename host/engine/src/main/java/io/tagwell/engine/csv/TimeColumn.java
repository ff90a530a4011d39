package io.tagwell.engine.csv;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Micros;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/** A file's times. All are looked at before the first is read, since a later date may show the order of the earlier. */
final class TimeColumn {
    private static final int MONTHS = 12;
    private static final int SHORT_YEARS = 100;

    private final Stamps stamps;
    private final @Nullable ZoneId zone;
    private @Nullable Example dayFirst;
    private @Nullable Example monthFirst;
    private @Nullable Example ambiguous;
    private Stamp.Order order = Stamp.Order.DMY;

    /** The rows of a long file repeat their time. */
    private String lastCell = "";

    private @Nullable Stamp lastStamp;

    TimeColumn(Stamps stamps, @Nullable ZoneId zone) {
        this.stamps = stamps;
        this.zone = zone;
    }

    void look(long line, String cell) throws BadFileException {
        Stamp stamp = stamp(line, cell);
        if (stamp.offset() == null && zone == null) {
            throw Example.of(line, cell)
                    .fault("has no offset from UTC. Give its zone with --time-zone, such as Europe/Berlin or UTC.");
        }
        if (stamp.order() != null) {
            return;
        }
        // In 24/01/31 the year may be first.
        boolean yearIsLast = stamp.third() >= SHORT_YEARS;
        if (stamp.second() > MONTHS) {
            monthFirst = monthFirst != null ? monthFirst : Example.of(line, cell);
        } else if (stamp.first() > MONTHS && yearIsLast) {
            dayFirst = dayFirst != null ? dayFirst : Example.of(line, cell);
        } else if (ambiguous == null && (stamp.first() != stamp.second() || !yearIsLast)) {
            ambiguous = Example.of(line, cell);
        }
    }

    void settle() throws BadFileException {
        if (dayFirst != null && monthFirst != null) {
            throw monthFirst.fault("has its month first, and " + dayFirst + " its day.");
        }
        if (dayFirst == null && monthFirst == null && ambiguous != null) {
            throw ambiguous.fault("does not show which number is the day."
                    + " Give the order with --date-format, such as dd/MM/yyyy or MM/dd/yyyy.");
        }
        order = monthFirst != null ? Stamp.Order.MDY : Stamp.Order.DMY;
    }

    /** @param course of the series that the row is for */
    long read(long line, String cell, Course course) throws BadFileException {
        Stamp stamp = stamp(line, cell);
        LocalDateTime local;
        try {
            local = stamp.local(order);
        } catch (DateTimeException e) {
            throw Example.of(line, cell).fault("is not in the calendar. If its order is unusual, give --date-format.");
        }
        ZoneId in = stamp.offset() != null ? stamp.offset() : requireNonNull(zone);
        ZoneOffsetTransition change = in.getRules().getTransition(local);
        if (change == null || (change.isGap() && !stamp.hasClock())) {
            return course.pass(Micros.of(local.atZone(in).toInstant()));
        }
        if (change.isGap()) {
            throw Example.of(line, cell)
                    .fault("never was in " + in + ", where the clocks went forward. For a clock without daylight"
                            + " saving, give an offset, as in --time-zone " + change.getOffsetBefore() + ".");
        }
        return course.choose(local, change)
                .orElseThrow(() -> Example.of(line, cell)
                        .fault("came twice in " + in + ", and the order of the rows does not show which is meant."));
    }

    private Stamp stamp(long line, String cell) throws BadFileException {
        if (!cell.equals(lastCell)) {
            lastCell = cell;
            lastStamp = stamps.any(cell);
        }
        if (lastStamp != null) {
            return lastStamp;
        }
        if (cell.isEmpty()) {
            throw new BadFileException(line, "the row has no time.");
        }
        throw Example.of(line, cell)
                .fault(
                        Stamps.maybeSerial(cell)
                                ? "is not a time. If it is a spreadsheet's count of days, give --date-format excel."
                                : "is not a date and time. Correct or remove the row, or give --date-format.");
    }
}
