package io.tagwell.store.history;

import io.tagwell.api.value.Value;
import java.io.Closeable;
import java.io.IOException;

/**
 * Keeps samples. It is fed from the journal, which keeps them safe until {@link #sealedThrough()} passes them.
 *
 * <p>One thread feeds it, with {@link #add}, {@link #advance} and {@link #seal}. Any thread reads, and sees at least
 * what was added before the last {@code advance}.
 *
 * <p>Samples of one series and time are its versions, in the order in which they were added. One that equals the
 * version before it, in value and quality, is a repeat and is never read.
 */
public interface History extends Closeable {
    /** The journal sequence up to which samples are durable here. Feeding resumes after it. */
    long sealedThrough();

    void add(int series, long timeMicros, Value value, int quality);

    /**
     * Everything up to this journal sequence has been added. May start a seal in the background, and waits if memory
     * would otherwise be unbounded. If it throws, nothing is lost: add no more until calling it again succeeds.
     */
    void advance(long sequence) throws IOException;

    /** Returns once {@link #sealedThrough()} has reached the last {@link #advance}. */
    void seal() throws IOException;

    /**
     * Reads series in time order; at equal times, in the order of the array. Memory does not grow with the range.
     *
     * @param fromMicros inclusive
     * @param toMicros exclusive
     * @param allVersions false for only the last version at each time
     */
    SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) throws IOException;

    HistoryStats stats();
}
