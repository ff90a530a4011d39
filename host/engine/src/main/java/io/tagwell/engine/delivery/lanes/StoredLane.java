package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.RowKind;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.delivery.store.StoredRows;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A lane whose rows were written to the state store when it was made: a snapshot, a sweep, or dead letters sent again. */
final class StoredLane extends LaneReader {
    private static final int PAGE_BYTES = 128 << 10;
    private static final int COMMIT_BYTES = 8 << 20;

    private final Surroundings around;
    private final Supplier<JournalLane> live;
    private final long size;
    private final long epoch;
    /** Rows are numbered from 1. */
    private long taken;

    private List<RowContent> page = List.of();
    private long beforePage;

    /** @param live knows the instances and their values, for tokens. It waits for a snapshot or a sweep to be taken. */
    StoredLane(Surroundings around, Supplier<JournalLane> live, LaneRecord record) {
        super(record);
        this.around = around;
        this.live = live;
        size = record.until();
        epoch = record.epoch();
        taken = done.wholeSequence();
    }

    /** Writes the rows. They belong to nobody, and go at the next start, until a subscription's record names the lane. */
    static LaneRecord write(HubServices hub, Lane.Kind kind, List<RowContent> rows) throws IOException {
        Lane lane = LaneRecord.newLane(kind);
        Changes changes = new Changes();
        long uncommitted = 0;
        for (int next = 0; next < rows.size(); ) {
            BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION).varint(next);
            for (int first = next; next < rows.size() && out.size() < PAGE_BYTES; next++) {
                StoredRows.write(rows.get(next), next == first ? null : rows.get(next - 1), out);
            }
            changes.put(LanePages.key(lane, next), out.toBytes());
            uncommitted += out.size();
            if (uncommitted >= COMMIT_BYTES || next == rows.size()) {
                hub.state().commit(changes);
                changes = new Changes();
                uncommitted = 0;
            }
        }
        return new LaneRecord(
                lane, Mark.through(0), rows.size(), null, hub.journal().epoch(), 0);
    }

    @Override
    @Nullable
    Item nextItem(LongPredicate room) throws IOException {
        if (!hasMoreItems()) {
            return null;
        }
        RowContent row = rowAfter(taken);
        if (row != null && !room.test(row.weight())) {
            page = List.of();
            return null;
        }
        List<Draft> drafts = row == null ? List.of() : List.of(draftOf(row));
        return new Item(epoch, ++taken, false, drafts.iterator());
    }

    private Draft draftOf(RowContent row) throws IOException {
        JournalLane lane = live.get();
        if (this.lane.kind() == Lane.Kind.REPLAY) {
            Cells own = row.schema() == null ? row.cells() : Cells.NONE;
            return Draft.of(
                    lane.latest(),
                    row.instance(),
                    row,
                    topic -> around.today(topic).with(own));
        }
        return Draft.of(lane.scope(), row.instance(), row.kind() == RowKind.HEARTBEAT ? null : row, lane::valuesOf);
    }

    /** Null if its page was lost to damage, which the store has reported. */
    private @Nullable RowContent rowAfter(long number) throws IOException {
        if (number < beforePage || number >= beforePage + page.size()) {
            page = new ArrayList<>();
            StateStore state = around.hub().state();
            for (String key : state.keys(LanePages.prefix(lane), LanePages.key(lane, number), 1)) {
                state.get(key).ifPresent(this::readPage);
            }
        }
        return number < beforePage || page.isEmpty() ? null : page.get((int) (number - beforePage));
    }

    private void readPage(byte[] bytes) {
        BinaryReader in = new BinaryReader(bytes).expectVersion(StoredRows.VERSION, "lane");
        beforePage = in.varint();
        while (in.remaining() > 0) {
            page.add(StoredRows.readRow(in, page.isEmpty() ? null : page.get(page.size() - 1)));
        }
    }

    /** Those after this many. */
    List<RowContent> rowsAfter(long count) throws IOException {
        List<RowContent> rows = new ArrayList<>();
        for (long number = count; number < size; number++) {
            Optional.ofNullable(rowAfter(number)).ifPresent(rows::add);
        }
        return rows;
    }

    @Override
    boolean hasMoreItems() {
        return taken < size;
    }

    @Override
    void rewind() {
        super.rewind();
        page = List.of();
        taken = done.wholeSequence();
    }

    @Override
    boolean recognises(Position position) {
        return position.epoch() == epoch && position.sequence() <= size;
    }

    /** A snapshot or a sweep is no backlog: nothing is lost with it. */
    @Override
    long backlog() {
        return lane.kind() == Lane.Kind.REPLAY ? size - done.wholeSequence() : 0;
    }

    @Override
    boolean isFinished() {
        return done.wholeSequence() >= size;
    }

    @Override
    LaneRecord record() {
        return new LaneRecord(lane, done, size, null, epoch, 0);
    }

    @Override
    void delete(Changes changes) {
        changes.deletePrefix(LanePages.prefix(lane));
    }
}
