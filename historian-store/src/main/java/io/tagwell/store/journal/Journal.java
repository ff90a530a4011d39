package io.tagwell.store.journal;

import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.segment.SegmentLog;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

/**
 * An append-only, durable sequence of records. Thread-safe. Sequences start at 1, rise, and may have gaps; one that a
 * reader has seen is never given to another record.
 *
 * @param <R> the records, which are immutable
 */
public interface Journal<R> extends Closeable {
    /** A new epoch begins at least this many sequences after the last. */
    long EPOCH_JUMP = SegmentLog.EPOCH_JUMP;

    /**
     * Queues a record for the next commit, without waiting for the disk. The listener is called exactly once, on the
     * journal's thread and in the order of the appends. When a commit fails, so does every record queued by then.
     * Callers bound what they have pending.
     */
    void append(R record, AppendListener listener);

    /** The sequence up to which everything is synced and readable: 0 at first. Never below an acknowledged one. */
    long tail();

    /**
     * Reads synced records in order.
     *
     * @param after the sequence to start after; if that is trimmed, reading starts with the oldest record left
     * @param keys which {@link RecordCodec#key keys} to return. Others are not decoded, nor read where that is avoidable.
     */
    JournalReader<R> reader(long after, IntPredicate keys);

    /** A {@link #reader} that keeps up with the tail. Records leave memory sooner once all of these have passed them. */
    JournalReader<R> follower(long after, IntPredicate keys);

    /** Waits until {@link #tail()} is past {@code sequence}, the time is up or the journal closes. True if it is past. */
    boolean awaitPast(long sequence, Duration timeout) throws InterruptedException;

    /** How many records in {@code (after, through]} have one of these keys. Reads at most the two ends. */
    long count(long after, long through, IntPredicate keys) throws IOException;

    /** The epoch that this sequence was written in, or nothing if it is trimmed or past the tail. */
    OptionalLong epochOf(long sequence);

    /**
     * Whether this sequence is one of that epoch's, and is not trimmed. The last ones of an epoch count even if their
     * records are not here, as when they came after the backup that this journal was restored from.
     */
    boolean isOfEpoch(long sequence, long epoch);

    /** Goes on in a new epoch, far past this sequence and past the tail. Call it before the first append. */
    void beginEpochPast(long sequence) throws IOException;

    /** The synced records as they are after {@code meanwhile}, during which none is trimmed or thinned. Appends go on. */
    Snapshot snapshot(Snapshot.Meanwhile meanwhile) throws IOException;

    /** The epoch of new records. */
    long epoch();

    /** Frees what it can of the records up to this sequence. Readers that are in them skip ahead. */
    void trim(long through) throws IOException;

    /**
     * Takes the next stretch of records after {@code after}, and rewrites it, compressed, with only what is still
     * wanted. It may take earlier ones along. Sequences and epochs stay, and readers go on undisturbed.
     *
     * @param through nothing past this sequence is touched
     * @return where to go on from: {@code after} if there is no closed stretch up to {@code through}
     */
    long thin(long after, long through, Thinning<R> thinning) throws IOException;

    /** Closes the stretch that is being written, unless it is small, so that it can be thinned. */
    void roll() throws IOException;

    /** About how much disk the records after this sequence hold. */
    long bytesAfter(long sequence);

    /** Commits what is queued, and stops. Later appends fail. */
    @Override
    void close() throws IOException;
}
