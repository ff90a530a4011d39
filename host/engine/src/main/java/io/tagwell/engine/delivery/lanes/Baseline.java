package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.LastValues;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What a live lane's changes start from: the snapshot that the destination gets, and the last values that rows build on. */
final class Baseline {
    private final Surroundings around;
    private final Cursors cursors;
    private boolean tracking;

    Baseline(Surroundings around, Cursors cursors, boolean tracking) {
        this.around = around;
        this.cursors = cursors;
        this.tracking = tracking;
    }

    static boolean needsValues(Selection selection) {
        return selection.mode() != Mode.TOPIC || (selection.emitFullRow() && !selection.raw());
    }

    /** Whether last values are kept. */
    boolean isTracking() {
        return tracking;
    }

    private LastValues lastValues() {
        return cursors.memory().lastValues();
    }

    /** What is known to have been true at a lane's cursor. */
    Map<String, Cells> valuesAt(JournalLane lane) throws IOException {
        return CurrentRows.values(lane.scope().knownTopics(around.hub().dictionary()), lane.cursor());
    }

    void startFrom(Map<String, Cells> values) {
        lastValues().clear();
        if (tracking) {
            values.forEach(lastValues()::seed);
        }
    }

    void addSnapshot(Scope scope, Map<String, Cells> values) throws IOException {
        cursors.replaceSnapshot(CurrentRows.snapshot(scope, values, around.nowMicros()));
    }

    /** Last values are kept where they are known, and a subscription that names something else starts with a snapshot. */
    void rescope(boolean onlyTheFilter) throws IOException {
        JournalLane live = cursors.live();
        Map<String, Cells> values = valuesAt(live);
        for (String topic : lastValues().topics()) {
            if (live.scope().feeds(topic)) {
                values.put(topic, lastValues().of(topic));
            }
        }
        tracking |= needsValues(live.selection());
        live.track(tracking ? lastValues() : null);
        startFrom(values);
        if (!onlyTheFilter) {
            addSnapshot(live.scope(), values);
        }
    }

    /** Starts or stops keeping last values. They start from what is known to have been true at the cursor. */
    void track(boolean wanted) throws IOException {
        JournalLane live = cursors.live();
        boolean needed = wanted || needsValues(live.selection());
        if (needed == tracking) {
            return;
        }
        Map<String, Cells> values = new HashMap<>();
        if (needed) {
            for (LaneReader snapshot : cursors.all(Lane.Kind.SNAPSHOT)) {
                ((StoredLane) snapshot).rowsAfter(0).forEach(row -> values.put(row.instance(), row.cells()));
            }
            valuesAt(live).forEach((topic, cells) -> values.merge(topic, cells, Cells::with));
        }
        tracking = needed;
        startFrom(values);
        live.track(needed ? lastValues() : null);
    }
}
