package io.tagwell.engine.delivery.store;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import org.jspecify.annotations.Nullable;

/**
 * A backfill, which sends its span topic by topic.
 *
 * @param id its lane's
 * @param endedMicros 0 while it runs
 * @param rows how many have been confirmed or set aside
 * @param topicId with {@code nextMicros}, where it goes on
 * @param progress from 0 to 1, by topics and the time within each. Not stored.
 * @param error why it is held up for now. Not stored.
 */
public record BackfillJob(
        String id,
        Span span,
        State state,
        long startedMicros,
        long endedMicros,
        long rows,
        int topicId,
        long nextMicros,
        double progress,
        @Nullable String error) {
    /** How far it has come. */
    public enum State {
        RUNNING,
        COMPLETED,
        CANCELLED
    }

    public static BackfillJob begin(String id, Span span, long nowMicros) {
        return new BackfillJob(id, span, State.RUNNING, nowMicros, 0, 0, 0, span.fromMicros(), 0, null);
    }

    public BackfillJob advanced(long moreRows, int topic, long next, double share) {
        return new BackfillJob(id, span, state, startedMicros, endedMicros, rows + moreRows, topic, next, share, error);
    }

    public BackfillJob ended(State end, long nowMicros) {
        return state != State.RUNNING
                ? this
                : new BackfillJob(id, span, end, startedMicros, nowMicros, rows, topicId, nextMicros, progress, null);
    }

    public BackfillJob heldUp(@Nullable String reason) {
        return new BackfillJob(
                id, span, state, startedMicros, endedMicros, rows, topicId, nextMicros, progress, reason);
    }

    void write(BinaryWriter out) {
        out.text(id).int64(span.fromMicros()).int64(span.toMicros()).text(state.name());
        out.int64(startedMicros).int64(endedMicros).varint(rows).varint(topicId).int64(nextMicros);
    }

    static BackfillJob read(BinaryReader in) {
        return new BackfillJob(
                in.text(),
                new Span(in.int64(), in.int64()),
                State.valueOf(in.text()),
                in.int64(),
                in.int64(),
                in.varint(),
                in.smallVarint(),
                in.int64(),
                0,
                null);
    }
}
