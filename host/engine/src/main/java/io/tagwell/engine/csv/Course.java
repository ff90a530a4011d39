package io.tagwell.engine.csv;

import io.tagwell.api.value.Micros;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a series' rows move through time, up or down. It tells the two passes of an hour that the clocks repeat. */
final class Course {
    private boolean begun;
    private long last;
    private long step = Long.MAX_VALUE;
    private int direction = 1;

    /** The repeated hour in which the last row lay. */
    private @Nullable ZoneOffsetTransition within;

    /** Notes a time that is certain, and returns it. */
    long pass(long micros) {
        if (begun && micros != last) {
            step = Math.abs(micros - last);
        }
        begun = true;
        last = micros;
        within = null;
        return micros;
    }

    /** Takes the first pass until the rows turn back, and then the second. Empty if they turn back again. */
    OptionalLong choose(LocalDateTime local, ZoneOffsetTransition change) {
        long earlier = Micros.of(local.toInstant(change.getOffsetBefore()));
        long later = Micros.of(local.toInstant(change.getOffsetAfter()));
        boolean entering = !change.equals(within);
        if (entering) {
            direction = begun && last > later ? -1 : 1;
        }
        long first = direction > 0 ? earlier : later;
        long second = direction > 0 ? later : earlier;
        // The same time again is the second pass where rows come an hour apart, and else a second value.
        boolean goesOn = entering || (first - last) * direction > 0 || (first == last && step < later - earlier);
        if (!goesOn && (second - last) * direction < 0) {
            return OptionalLong.empty();
        }
        long chosen = pass(goesOn ? first : second);
        within = change;
        return OptionalLong.of(chosen);
    }
}
