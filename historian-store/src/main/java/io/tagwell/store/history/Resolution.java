package io.tagwell.store.history;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** The periods that summaries are stored for, finest first. Each is aligned to UTC and divides the next. */
public enum Resolution {
    SECOND(1, 0),
    TEN_SECONDS(10, 0),
    MINUTE(60, 32),
    FIVE_MINUTES(300, 366),
    HOUR(3600, 1827),
    DAY(86_400, Long.MAX_VALUE);

    public static final List<Resolution> ALL = List.of(values());

    private final long micros;
    private final long keepMicros;

    Resolution(long seconds, long keepDays) {
        micros = TimeUnit.SECONDS.toMicros(seconds);
        keepMicros = TimeUnit.DAYS.toMicros(keepDays);
    }

    public long micros() {
        return micros;
    }

    /** Up to what age it stands in for expired samples, or {@link Retention#FOR_EVER}. */
    public long keepMicros() {
        return keepMicros;
    }

    /** Numbers the period that a time lies in. */
    public long period(long timeMicros) {
        return Math.floorDiv(timeMicros, micros);
    }

    /** The start of the period that a time lies in, or the earliest time there is. */
    public long floor(long timeMicros) {
        long start = period(timeMicros) * micros;
        return start > timeMicros ? Long.MIN_VALUE : start;
    }
}
