package io.tagwell.engine.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices a column that says which machine or sensor a row is about, under a name that we do not know. Such rows share
 * their times, and would replace each other as versions of one series.
 */
final class Rivalry {
    /** A few rows at one time are a device's own doing, as with an alarm that comes and goes within a second. */
    private static final int TOLERATED_SHARE = 3;

    /** The first and the last of the rows that go to the same series. */
    static final class Trail {
        private String firstTime = "";
        private int firstContext;
        private String lastTime = "";
        private int lastContext;
    }

    private long rivals;
    private boolean startsAgain;
    private @Nullable Example example;

    /** @param context the row's cells that might name something */
    void look(Trail trail, long line, String time, List<String> context) {
        int hash = context.hashCode();
        boolean again = time.equals(trail.lastTime);
        // The file is sorted by time, or by that column.
        if (again ? hash != trail.lastContext : time.equals(trail.firstTime) && hash != trail.firstContext) {
            rivals++;
            startsAgain |= !again;
            example = example != null ? example : Example.of(line, time);
        }
        if (trail.firstTime.isEmpty()) {
            trail.firstTime = time;
            trail.firstContext = hash;
        }
        trail.lastTime = time;
        trail.lastContext = hash;
    }

    void check(long rows) throws BadFileException {
        if (example != null && (startsAgain || (rivals > 1 && rivals * TOLERATED_SHARE >= rows))) {
            throw example.fault("is the time of an earlier row too, with other text. If a column says what each row is"
                    + " about, name it topic; or name it field, and the column of values value.");
        }
    }
}
