package io.tagwell.store.history;

import io.tagwell.api.value.Value;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * Keeps samples. It is fed from the journal, which keeps them safe until {@link #sealedThrough()} passes them.
 *
 * <p>One thread feeds it, with {@link #add}, {@link #advance} and {@link #seal}. Any thread may call the rest, which
 * never holds up the feed. A read sees at least what was added before the last {@code advance}.
 *
 * <p>Samples of one series and time are its versions, in the order in which they were added. One that equals the
 * version before it, in value and quality, is a repeat and is never read.
 *
 * <p>Importing, expiring, purging and backing up are defined on sealed samples. Seal first to include the rest.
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

    /** As the other, which is for {@link Pace#HUB}. */
    default SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions, Pace pace)
            throws IOException {
        return read(series, fromMicros, toMicros, allVersions);
    }

    /**
     * Summarizes the last versions in each bucket that has a sample, in time order. {@link Trend} makes buckets and
     * charts of the result.
     *
     * <p>Where samples have expired, their summaries stand in for them. One of those that a boundary cuts, and that has
     * no finer ones left, counts whole in the bucket in which it starts.
     *
     * @param boundaries at least two, ascending. A bucket includes its first boundary and not the next.
     */
    List<Summary> summarize(int series, long[] boundaries) throws IOException;

    /** Sentences for the reader, if damage has taken samples that this read might have shown. */
    List<String> warnings(int[] series, long fromMicros, long toMicros);

    /** Begins adding samples that do not come through the journal. */
    HistoryImport beginImport() throws IOException;

    /** The samples, sealed or not, that {@link #expire} would take, by ascending series. */
    List<Expiring> expiring(Retention retention) throws IOException;

    /**
     * Deletes the samples before each series' horizon, and keeps their summaries for as long as each {@link Resolution}
     * says. A day's summary is final for the time from its first sample to its last: a sample that comes later for
     * that time cannot be told from a repeat, and changes no summary. After a failure, calling it again finishes the
     * work.
     */
    void expire(Retention retention) throws IOException;

    /** Deletes the series' samples and summaries of the UTC days before that of the given time. */
    void purge(int[] series, long beforeMicros) throws IOException;

    /** Gives the summaries of these series' expired samples, for another store's {@link #addExpired}. */
    void readExpired(int[] series, ExpiredDay.Sink sink) throws IOException;

    /** Durably adds those of the days that overlap none that it has. They come by ascending series and time. */
    void addExpired(List<ExpiredDay> days) throws IOException;

    /** Holds everything that is sealed as it is now, until the result is closed. */
    HistoryBackup backup() throws IOException;

    HistoryStats stats();
}
