package io.tagwell.engine.history;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.history.History;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes of a series of states, few enough to draw as bands. */
public final class StateRuns {
    private static final long FIRST_LOOK_BACK_MICROS = 10_000_000;
    private static final int LOOK_BACK_GROWTH = 8;
    private static final int MAX_TEXT_LENGTH = 200;

    /**
     * A value that holds until the next run.
     *
     * @param mixed whether it stands for several values that changed within one column; it then has the first
     */
    public record Run(long timeMicros, Value value, int quality, boolean mixed) {
        private boolean holds(Value other, int otherQuality) {
            return quality == otherQuality && value.equals(other);
        }
    }

    private final List<Run> runs = new ArrayList<>();
    private final long from;
    private final long columnMicros;
    private long column = -1;
    private int runsInColumn;

    private StateRuns(long from, long columnMicros) {
        this.from = from;
        this.columnMicros = columnMicros;
    }

    /** Starts with the state that held at {@code from}. Gives at most two runs for each column. */
    static List<Run> read(History history, int series, long from, long to, int columns) throws IOException {
        StateRuns found = new StateRuns(from, to / columns - from / columns + 1);
        Run latest = before(history, series, from);
        if (latest != null) {
            found.runs.add(new Run(from, brief(latest.value), latest.quality, false));
        }
        try (SampleCursor samples = history.read(new int[] {series}, from, to, false)) {
            while (samples.next()) {
                if (latest == null || !latest.holds(samples.value(), samples.quality())) {
                    latest = new Run(samples.timeMicros(), samples.value(), samples.quality(), false);
                    found.add(new Run(latest.timeMicros, brief(latest.value), latest.quality, false));
                }
            }
        }
        return found.runs;
    }

    private void add(Run change) {
        long changeColumn = (change.timeMicros - from) / columnMicros;
        runsInColumn = changeColumn == column ? runsInColumn + 1 : 1;
        column = changeColumn;
        if (runsInColumn > 2) {
            runs.remove(runs.size() - 1);
            Run first = runs.remove(runs.size() - 1);
            runs.add(new Run(first.timeMicros, first.value, first.quality, true));
        }
        runs.add(change);
    }

    /** A band has room for a label, and a series may hold megabytes in each sample. */
    private static Value brief(Value value) {
        if (value.weight() <= MAX_TEXT_LENGTH) {
            return value;
        }
        return Value.of(value.type() == ValueType.BYTES ? value.weight() + " bytes" : start(value.asText()));
    }

    private static String start(String text) {
        return text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_LENGTH / 2)) + "…";
    }

    /** History reads only forwards, so this looks back in steps that grow. */
    private static @Nullable Run before(History history, int series, long time) throws IOException {
        long end = time;
        for (long step = FIRST_LOOK_BACK_MICROS; end > Long.MIN_VALUE; step *= LOOK_BACK_GROWTH) {
            long start = step > Math.abs(time) ? Long.MIN_VALUE : end - step;
            Run last = null;
            try (SampleCursor samples = history.read(new int[] {series}, start, end, false)) {
                while (samples.next()) {
                    last = new Run(samples.timeMicros(), samples.value(), samples.quality(), false);
                }
            }
            if (last != null) {
                return last;
            }
            end = start;
        }
        return null;
    }
}
