package io.tagwell.engine.delivery.store;

import io.tagwell.api.destination.Position;

/** How far a lane has come: every row up to this index of this sequence. */
public record Mark(long sequence, int index) {
    /** All rows of this sequence. */
    public static Mark through(long sequence) {
        return new Mark(sequence, Integer.MAX_VALUE);
    }

    public static Mark of(Position position) {
        return new Mark(position.sequence(), position.index());
    }

    public boolean covers(Position position) {
        return position.sequence() < sequence || (position.sequence() == sequence && position.index() <= index);
    }

    /** The last sequence of which every row is covered. */
    public long wholeSequence() {
        return index == Integer.MAX_VALUE ? sequence : sequence - 1;
    }

    public Mark max(Mark other) {
        return other.sequence > sequence || (other.sequence == sequence && other.index > index) ? other : this;
    }
}
