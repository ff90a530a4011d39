package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Position;

/** How far a lane has come: every row up to this index of this sequence. */
record Mark(long sequence, int index) {
    /** All rows of this sequence. */
    static Mark through(long sequence) {
        return new Mark(sequence, Integer.MAX_VALUE);
    }

    static Mark of(Position position) {
        return new Mark(position.sequence(), position.index());
    }

    boolean covers(Position position) {
        return position.sequence() < sequence || (position.sequence() == sequence && position.index() <= index);
    }

    /** The last sequence of which every row is covered. */
    long wholeSequence() {
        return index == Integer.MAX_VALUE ? sequence : sequence - 1;
    }

    Mark max(Mark other) {
        return other.sequence > sequence || (other.sequence == sequence && other.index > index) ? other : this;
    }
}
