package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Position;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.store.Effects;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a lane has at one sequence: a message, a change of the model or a stored row, with the rows that it gives. What it
 * does to the subscription's memory counts only once all of those are confirmed.
 */
final class Item {
    /** A draft's places, one for a removal and one for its row, whether or not they are used. */
    private static final int PLACES_PER_DRAFT = 2;

    /** A row with its addresses, or with the reason why it has none. */
    record Placed(PlacedRow row, @Nullable String refusal) {}

    final long sequence;
    /** Whether it is one of the feed's messages. */
    final boolean message;

    final Iterator<Draft> drafts;
    final Deque<Placed> ready = new ArrayDeque<>(2);
    final Effects effects = new Effects();
    /** False once its rows depend on holds or claims: a cursor within it might then mean other rows the next time. */
    boolean resumable = true;

    /** How many it has given. */
    int rows;

    private final long epoch;
    private int index;
    private int nextDraftIndex;

    Item(long epoch, long sequence, boolean message, Iterator<Draft> drafts) {
        this.epoch = epoch;
        this.sequence = sequence;
        this.message = message;
        this.drafts = drafts;
    }

    Draft nextDraft() {
        index = nextDraftIndex;
        nextDraftIndex += PLACES_PER_DRAFT;
        return drafts.next();
    }

    /** The draft brings this many held rows along. */
    void makeRoom(int rows) {
        nextDraftIndex += rows;
    }

    void send(RowContent row, Map<String, String> addresses) {
        rows++;
        ready.add(new Placed(new PlacedRow(new Position(epoch, sequence, index++), row, addresses), null));
    }

    void refuse(RowContent row, String reason) {
        rows++;
        ready.add(new Placed(new PlacedRow(new Position(epoch, sequence, index++), row, Map.of()), reason));
    }
}
