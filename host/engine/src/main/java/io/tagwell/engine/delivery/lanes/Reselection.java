package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.state.Changes;
import java.io.IOException;

/** Carries a subscription's cursors over an edit of what it selects. */
final class Reselection {
    private Reselection() {}

    /** What waits goes out under the new selection. Only while no chunk is outstanding. */
    static void apply(Cursors cursors, Selection selection) throws IOException {
        Selection was = cursors.live().selection();
        Changes changes = new Changes();
        if (!selection.equals(was)) {
            reopen(cursors, cursors.live(), selection);
            for (LaneReader lane : cursors.all(Lane.Kind.CATCH_UP)) {
                JournalLane gap = (JournalLane) lane;
                reopen(cursors, gap, inherited(gap.selection(), selection));
            }
        }
        if (!selection.hasScopeOf(was) || selection.raw() != was.raw()) {
            for (LaneReader job : cursors.all(Lane.Kind.BACKFILL)) {
                cursors.backfills().end(job.lane.id(), BackfillJob.State.CANCELLED);
            }
        }
        Baseline baseline = cursors.baseline();
        if (!selection.hasScopeOf(was)) {
            cursors.seeds().deleteAll(changes);
            baseline.rescope(was.mode() == Mode.TOPIC && selection.mode() == Mode.TOPIC);
        }
        baseline.track(baseline.isTracking());
        cursors.save(changes);
    }

    /** What was left to catch up keeps its topics or instances where it can, and is written as the new selection says. */
    static Selection inherited(Selection was, Selection now) {
        if (was.filter() != null && now.filter() != null) {
            return new Selection(was.filter(), now.raw(), now.emitFullRow(), now.includeWatermarks());
        }
        boolean bothOfValues = was.filter() == null && now.filter() == null && now.mode() != Mode.TYPE_DESCRIPTION;
        return bothOfValues && was.mode() != Mode.TYPE_DESCRIPTION && !was.hasScopeOf(now) ? was : now;
    }

    private static void reopen(Cursors cursors, JournalLane old, Selection selection) throws IOException {
        LaneRecord was = old.record();
        boolean sameRows = selection.raw() == old.selection().raw()
                && (selection.hasScopeOf(old.selection())
                        || (selection.filter() != null && old.selection().filter() != null));
        Mark done = sameRows ? was.done() : Mark.through(was.done().wholeSequence());
        cursors.put(
                cursors.journalLane(new LaneRecord(was.lane(), done, was.until(), selection, 0, was.rewindAfter())));
    }
}
