package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one lane in chunks, and keeps its cursor. Its subscription's lock guards it. */
abstract sealed class LaneReader permits JournalLane, StoredLane {
    final Lane lane;
    /** Everything up to here is confirmed, or a dead letter. */
    Mark done;
    /** Rows up to here are made, since they may change last values, but not sent: the destination has them. */
    Mark delivered;
    /** Whether the open destination has been asked what it has committed. */
    boolean resumed;

    LaneReader(LaneRecord record) {
        lane = record.lane();
        done = record.done();
        delivered = done;
    }

    /** The next chunk, or null if nothing is at hand. */
    abstract @Nullable Chunk next(ChunkFiller filler) throws IOException;

    /** Whether anything follows the chunks that were taken. */
    abstract boolean hasMore();

    /** Chunks are confirmed in the order in which they were taken. */
    abstract void confirm(Chunk chunk);

    /** What is not confirmed will be read again. */
    void rewind() {
        delivered = done;
        resumed = false;
    }

    /** Whether a destination's committed position can be one of this lane's. */
    abstract boolean recognises(Position position);

    abstract long backlog();

    abstract boolean isFinished();

    abstract LaneRecord record();

    /** That record is on disk. */
    void saved(LaneRecord record) {}

    /** Adds what deletes the lane's own data. */
    void delete(Changes changes) {}

    void close() {}
}
