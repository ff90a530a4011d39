package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Router;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** For a destination that takes the present first: splits the backlog of an outage off the live lane. */
final class PresentFirst {
    private PresentFirst() {}

    /** Whether the live lane has a backlog, or a rewind window, that the present could overtake. */
    static boolean isDue(JournalLane live) throws IOException {
        LaneRecord record = live.record();
        return live.latest().fault() == null
                && (live.backlog() > 0 || record.rewindAfter() < record.done().wholeSequence())
                && live.selection().mode() != Mode.TYPE_DESCRIPTION;
    }

    /**
     * Moves the live lane to the tail behind a fresh snapshot, and leaves what it skips, with its rewind window, to a
     * catch-up lane. Only while no chunk is outstanding.
     */
    static void apply(Router router, Cursors cursors) throws IOException {
        LaneRecord was = cursors.live().record();
        Selection selection = cursors.live().selection();
        Map<String, Cells> present = new LinkedHashMap<>();
        JournalLane moved = router.paused(now -> {
            JournalLane atTail =
                    cursors.journalLane(new LaneRecord(was.lane(), Mark.through(now), Feed.ENDLESS, selection, 0, now));
            present.putAll(cursors.baseline().valuesAt(atTail));
            return atTail;
        });
        JournalLane gap = null;
        try {
            // Outages with nothing delivered between them make one gap.
            LaneRecord from = cursors.first(other -> other.lane.kind() == Lane.Kind.CATCH_UP
                            && other.record().until() == was.rewindAfter()
                            && selection.equals(other.record().selection()))
                    .map(LaneReader::record)
                    .orElse(LaneRecord.ofJournal(Lane.Kind.CATCH_UP, selection, was.rewindAfter(), 0));
            gap = cursors.journalLane(
                    new LaneRecord(from.lane(), from.done(), moved.done.sequence(), selection, 0, from.rewindAfter()));
            cursors.baseline().addSnapshot(moved.scope(), present);
        } catch (IOException e) {
            Optional.ofNullable(gap).ifPresent(LaneReader::close);
            moved.close();
            throw e;
        }
        cursors.put(gap);
        cursors.put(moved);
        cursors.baseline().startFrom(present);
        cursors.save();
    }
}
