package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Reads one lane in chunks, and keeps its cursor. Its subscription's lock guards it. */
abstract sealed class LaneReader permits JournalLane, StoredLane, BackfillLane {
    private static final int MAX_ITEMS_PER_CHUNK = 8192;

    final Lane lane;
    /** Everything up to here is confirmed, or a dead letter. */
    Mark done;
    /** Rows up to here are made, since they change the subscription's memory, but not sent: the destination has them. */
    Mark delivered;
    /** Whether the open destination has been asked what it has committed. */
    boolean resumed;
    /** Taken, and not yet confirmed. */
    int openChunks;

    /** One that did not fit in the last chunk whole. */
    private @Nullable Item item;

    /** The size of that item, if it is large. */
    private long largeBytes;

    /** The size of the next item, if there was no room for it. */
    private long awaitedBytes;

    LaneReader(LaneRecord record) {
        lane = record.lane();
        done = record.done();
        delivered = done;
    }

    /**
     * The next item, or null if the chunk is to end here.
     *
     * @param room is asked once, with the item's bytes. If it says no, the item is not taken, nor kept in memory.
     */
    abstract @Nullable Item nextItem(LongPredicate room) throws IOException;

    /** Whether an item follows those that were taken. */
    abstract boolean hasMoreItems();

    /** The next chunk, or null if nothing is at hand. */
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        return fill(filler, Long.MAX_VALUE);
    }

    final @Nullable Chunk fill(ChunkFiller filler, long maxCells) throws IOException {
        filler.begin(maxCells);
        Chunk chunk = new Chunk(this, done);
        InFlightBudget.Share share = filler.share();
        LongPredicate room = bytes -> takeRoom(share, bytes);
        int items = 0;
        while (items < MAX_ITEMS_PER_CHUNK && !filler.isFull(chunk)) {
            Item current = item != null ? item : isWorthReading(share) ? nextItem(room) : null;
            item = current;
            if (current == null || !addRows(current, chunk, filler)) {
                break;
            }
            chunk.effects.addAll(current.effects);
            chunk.end = Mark.through(current.sequence);
            chunk.messages += current.message ? 1 : 0;
            chunk.largeBytes += largeBytes;
            largeBytes = 0;
            item = null;
            items++;
        }
        return items > 0 || !chunk.rows.isEmpty() || !chunk.unaddressed.isEmpty() ? chunk : null;
    }

    private boolean isWorthReading(InFlightBudget.Share share) {
        awaitedBytes = awaitedBytes == 0 || share.hasRoomFor(awaitedBytes) ? 0 : awaitedBytes;
        return awaitedBytes == 0;
    }

    private boolean takeRoom(InFlightBudget.Share share, long bytes) {
        if (bytes <= InFlightBudget.LARGE_BYTES) {
            return true;
        }
        boolean granted = share.take(bytes);
        largeBytes = granted ? bytes : 0;
        awaitedBytes = granted ? 0 : bytes;
        return granted;
    }

    /** What the item that has been begun counts against the {@link InFlightBudget}. */
    final long largeBytes() {
        return largeBytes;
    }

    /** Adds the rest of an item. False if the chunk is full first. */
    private boolean addRows(Item from, Chunk chunk, ChunkFiller filler) throws IOException {
        while (!from.ready.isEmpty() || from.drafts.hasNext()) {
            Item.Placed placed = from.ready.peek();
            if (placed == null) {
                filler.placer().place(from.nextDraft(), lane.kind(), from);
                continue;
            }
            Position position = placed.row().position();
            if (!delivered.covers(position) && !filler.add(chunk, placed)) {
                return false;
            }
            from.ready.remove();
            chunk.end = from.resumable ? Mark.of(position) : chunk.end;
        }
        return true;
    }

    /** Whether an item has been begun, and not finished. */
    boolean isWithinItem() {
        return item != null;
    }

    /** Whether anything follows the chunks that were taken. */
    final boolean hasMore() {
        return item != null || hasMoreItems();
    }

    /** Chunks are confirmed in the order in which they were taken. */
    void confirm(Chunk chunk) {
        done = done.max(chunk.end);
        openChunks--;
        chunk.effects.run();
    }

    /** What is not confirmed will be read again. */
    void rewind() {
        delivered = done;
        resumed = false;
        openChunks = 0;
        largeBytes = 0;
        awaitedBytes = 0;
        item = null;
    }

    /** Whether a destination's committed position can be one of this lane's. */
    abstract boolean recognises(Position position);

    abstract long backlog();

    abstract boolean isFinished();

    abstract LaneRecord record();

    /** That record is on disk. */
    void saved(LaneRecord record) {}

    /** Adds what deletes those of the lane's own data that its cursor has passed. */
    void deletePassed(Changes changes) {}

    /** Adds what deletes the lane's own data. */
    void delete(Changes changes) {}

    void close() {}
}
