package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Position;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A stretch of one lane on its way out: the rows for one batch, and what moves when it is confirmed. */
final class Chunk {
    enum State {
        SENT,
        /** At least one row landed, which shows that the set-up works. */
        LANDED,
        /** Every row was refused. Later rows decide whose fault that is. */
        DOUBTED,
        /** It needs no answer from the destination, and proves nothing. */
        SETTLED
    }

    /** A row that will not be delivered. */
    record Refused(Position position, RowContent row, String reason) {}

    final LaneReader lane;
    List<PlacedRow> rows = new ArrayList<>();
    /** Rows whose address cannot be made. */
    final List<Refused> unaddressed = new ArrayList<>();

    final Map<String, Cells> lastValues = new HashMap<>();
    Mark end;
    /** The messages, or stored rows, that it completes. */
    long items;
    /** Whether {@code DropOldest} gave them up. */
    boolean dropped;

    State state = State.SENT;
    int refusedRows;

    Chunk(LaneReader lane, Mark start) {
        this.lane = lane;
        this.end = start;
    }
}
