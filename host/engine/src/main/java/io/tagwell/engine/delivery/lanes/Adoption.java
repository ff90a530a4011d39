package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.routing.Router;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Hands what one subscription has not delivered to another. */
final class Adoption {
    private Adoption() {}

    /** The heir sends it as historical rows, and the orphan is deleted in the same commit. */
    static void apply(Router router, Cursors heir, Cursors orphan) throws IOException {
        JournalLane live = heir.live();
        List<RowContent> held = new ArrayList<>();
        for (String instance : orphan.memory().holds().instances()) {
            orphan.memory().holds().rowsOf(instance).forEach(row -> held.add(row.asHistorical()));
        }
        List<LaneReader> adopted = new ArrayList<>(heir.stored(Lane.Kind.REPLAY, held));
        Changes changes = new Changes();
        for (LaneReader lane : orphan.lanes()) {
            LaneRecord was = lane.record();
            if (lane instanceof JournalLane journal) {
                // One that the model never had a meaning for was meant to be this one.
                Selection selection = journal.latest().fault() != null
                        ? live.selection()
                        : Reselection.inherited(journal.selection(), live.selection());
                boolean covered = was.lane().kind() == Lane.Kind.LIVE && selection.hasScopeOf(live.selection());
                long until = covered ? heir.startedAfter() : Math.min(was.until(), router.position());
                long after = Math.min(was.done().wholeSequence(), until);
                adopted.add(heir.journalLane(LaneRecord.ofJournal(Lane.Kind.CATCH_UP, selection, after, until)));
            } else if (was.lane().kind() == Lane.Kind.REPLAY) {
                adopted.add(heir.open(was));
            } else {
                lane.delete(changes);
            }
        }
        heir.memory().deadLetters().adopt(changes, orphan.memory().deadLetters());
        orphan.deleteRecord(changes);
        heir.saveWith(changes, adopted);
        orphan.lanes().forEach(LaneReader::close);
    }
}
