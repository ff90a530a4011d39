package io.tagwell.store.state;

import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import io.tagwell.store.state.Changes.Change;
import java.io.IOException;
import java.util.List;

/**
 * Keeps the log near the size of what is live. It commits the oldest segment's live values again, as ordinary puts, and
 * then trims that segment. Going oldest first means that a delete never has to outlive its segment, and there is no
 * state to recover after a crash. It runs between commits on the writer's thread, so it cannot undo a newer change.
 */
final class Compactor {
    private final StateLog state;
    private final SegmentLog log;
    private final SpaceReserve reserve;
    private final long slackBytes;
    private final FrameBuffer frames = new FrameBuffer();

    /** The log may be twice its live size and {@code slackBytes} more. That is also the size of a step. */
    Compactor(StateLog state, SpaceReserve reserve, long slackBytes) {
        this.state = state;
        this.log = state.log();
        this.reserve = reserve;
        this.slackBytes = slackBytes;
    }

    /**
     * Does a short stretch of work, and enough of it to outpace what has just been committed.
     *
     * @return whether there is more to do
     */
    boolean step(long committedBytes) throws IOException {
        long budget = Math.max(slackBytes, 2 * committedBytes);
        while (isDue()) {
            if (budget <= 0) {
                return true;
            }
            Segment oldest = log.segments().oldest();
            List<StoredValue> live = state.index().valuesIn(oldest);
            if (oldest.equals(log.segments().newest())) {
                log.rollOver(Long.MAX_VALUE, 0);
            } else if (live.isEmpty()) {
                log.trim(oldest.through());
                budget -= slackBytes / 8;
            } else if (reserve.hasRoomFor(
                    live.stream().mapToLong(StoredValue::footprint).sum())) {
                budget -= move(live);
            } else {
                // Moving a part of the segment would use up the last of the space, and free none.
                return false;
            }
        }
        return false;
    }

    /** A damaged segment is also worked off, since the next start would drop its damaged commits whole. */
    private boolean isDue() {
        long bytes = 0;
        for (Segment segment : log.segments().all()) {
            bytes += segment.length();
        }
        return !log.segments().all().stream().allMatch(Segment::isEmpty)
                && (hasDamage() || bytes > 2 * state.index().footprint() + slackBytes);
    }

    /** Any thread may ask. */
    boolean hasDamage() {
        return log.segments().all().stream().anyMatch(segment -> segment.damageCount() > 0);
    }

    private long move(List<StoredValue> live) throws IOException {
        int count = 0;
        long bytes = 0;
        while (count < live.size() && bytes < slackBytes) {
            bytes += live.get(count++).footprint();
        }
        reserve.releaseFor(bytes);
        try {
            // A frame for each value, so that later damage to one does not take its neighbours.
            for (Change.Put put : state.read(live.subList(0, count))) {
                StateLog.encode(List.of(put), frames);
            }
            if (frames.count() > 0) {
                state.commit(frames);
            }
        } finally {
            frames.clear();
        }
        return bytes;
    }
}
