package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.value.Value;
import io.tagwell.engine.context.HubServices;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A lane whose rows were written to the state store when it was made: a snapshot, or dead letters sent again. */
final class StoredLane extends LaneReader {
    static final String PREFIX = "lane/";
    private static final int PAGE_BYTES = 128 << 10;
    private static final int COMMIT_BYTES = 8 << 20;

    private final HubServices hub;
    private final long size;
    private final long epoch;
    /** Rows are numbered from 1. */
    private long taken;

    private List<RowContent> page = List.of();
    private long beforePage;

    StoredLane(HubServices hub, LaneRecord record) {
        super(record);
        this.hub = hub;
        size = record.until();
        epoch = record.epoch();
        taken = done.sequence();
    }

    /** Writes the rows. They belong to nobody, and go at the next start, until a subscription's record names the lane. */
    static StoredLane create(HubServices hub, Lane.Kind kind, List<RowContent> rows) throws IOException {
        Lane lane = LaneRecord.newLane(kind);
        Changes changes = new Changes();
        long uncommitted = 0;
        for (int next = 0; next < rows.size(); ) {
            BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION).varint(next);
            while (next < rows.size() && out.size() < PAGE_BYTES) {
                StoredRows.write(rows.get(next++), out);
            }
            changes.put(pageKey(lane, next), out.toBytes());
            uncommitted += out.size();
            if (uncommitted >= COMMIT_BYTES || next == rows.size()) {
                hub.state().commit(changes);
                changes = new Changes();
                uncommitted = 0;
            }
        }
        return new StoredLane(
                hub,
                new LaneRecord(
                        lane, Mark.through(0), rows.size(), "", hub.journal().epoch(), 0));
    }

    /** A page is filed under its last row, so the first key after a row's number is the page of the next row. */
    private static String pageKey(Lane lane, long lastRow) {
        return prefix(lane) + HexFormat.of().toHexDigits(lastRow);
    }

    private static String prefix(Lane lane) {
        return PREFIX + lane.id() + "/";
    }

    @Override
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        if (!hasMore()) {
            return null;
        }
        filler.begin(Long.MAX_VALUE);
        Chunk chunk = new Chunk(this, Mark.through(taken));
        while (hasMore()) {
            RowContent row = rowAfter(taken);
            Position position = new Position(epoch, taken + 1, 0);
            if (row != null
                    && !delivered.covers(position)
                    && !filler.add(chunk, position, row, field -> tokenValue(row, field))) {
                break;
            }
            chunk.end = Mark.through(++taken);
        }
        return chunk;
    }

    private @Nullable Value tokenValue(RowContent row, String field) {
        Value own = row.cells().valueOf(field);
        return own != null ? own : CurrentRows.valueOf(hub.dictionary(), row.instance(), field);
    }

    /** Null if its page was lost to damage, which the store has reported. */
    private @Nullable RowContent rowAfter(long number) throws IOException {
        if (number < beforePage || number >= beforePage + page.size()) {
            page = new ArrayList<>();
            for (String key : hub.state().keys(prefix(lane), pageKey(lane, number), 1)) {
                hub.state().get(key).ifPresent(this::readPage);
            }
        }
        return number < beforePage || page.isEmpty() ? null : page.get((int) (number - beforePage));
    }

    private void readPage(byte[] bytes) {
        BinaryReader in = new BinaryReader(bytes).expectVersion(StoredRows.VERSION, "lane");
        beforePage = in.varint();
        while (in.remaining() > 0) {
            page.add(StoredRows.readRow(in));
        }
    }

    List<RowContent> allRows() throws IOException {
        List<RowContent> rows = new ArrayList<>();
        for (long number = 0; number < size; number++) {
            Optional.ofNullable(rowAfter(number)).ifPresent(rows::add);
        }
        return rows;
    }

    @Override
    boolean hasMore() {
        return taken < size;
    }

    @Override
    void confirm(Chunk chunk) {
        done = chunk.end;
    }

    @Override
    void rewind() {
        super.rewind();
        taken = done.sequence();
    }

    @Override
    boolean recognises(Position position) {
        return position.epoch() == epoch && position.sequence() <= size;
    }

    /** A snapshot is no backlog: its values are not lost with it. */
    @Override
    long backlog() {
        return lane.kind() == Lane.Kind.SNAPSHOT ? 0 : size - done.sequence();
    }

    @Override
    boolean isFinished() {
        return done.sequence() >= size;
    }

    @Override
    LaneRecord record() {
        return new LaneRecord(lane, done, size, "", epoch, 0);
    }

    @Override
    void delete(Changes changes) {
        changes.deletePrefix(prefix(lane));
    }
}
