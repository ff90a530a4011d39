package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.routing.Follower;
import io.tagwell.engine.threads.Backoff;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.binary.BulkyWork;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Follows the journal into history, on a thread of its own, so that a slow store never slows ingest. */
public final class Historian implements AutoCloseable {
    /** These two bound what a start has to read again, and what the journal keeps for history. */
    private static final long SEAL_JOURNAL_BYTES = 128 << 20;

    private static final Duration SEAL_AGE = Duration.ofHours(1);
    private static final Duration SEAL_CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SEAL_LIMIT = Duration.ofMinutes(2);

    private final History history;
    private final Journal<JournalRecord> journal;
    private final Follower follower;
    private final Events events;
    private final Queue<CompletableFuture<Void>> sealRequests = new ConcurrentLinkedQueue<>();
    private long added;
    private long advanced;
    private Deadline sealBy = Deadline.in(SEAL_AGE);
    private Deadline nextCheck = Deadline.in(SEAL_CHECK_INTERVAL);

    public Historian(History history, Journal<JournalRecord> journal, Events events) {
        this.history = history;
        this.journal = journal;
        this.events = events;
        added = history.sealedThrough();
        advanced = added;
        follower = new Follower("historian", journal, added, Facet.SAMPLES::in, this::feed, events);
    }

    public void start() {
        follower.start();
    }

    private void feed(List<JournalEntry<JournalRecord>> entries, long through) throws IOException {
        boolean bulky = false;
        for (JournalEntry<JournalRecord> entry : entries) {
            // After a failure the same entries come again.
            if (entry.sequence() > added) {
                bulky |= add(((TopicRecord) entry.record()).samples());
                added = entry.sequence();
            }
        }
        if (through > advanced) {
            history.advance(through);
            advanced = through;
        }
        if (bulky) {
            // Here and now, in this thread's turn at bulky work, and before the head takes another such value.
            var unused = sealSoon();
        }
        sealIfDue();
    }

    /** Tells whether one of the values is bulky. */
    private boolean add(Samples samples) {
        boolean bulky = false;
        for (int i = 0; i < samples.size(); i++) {
            if (samples.archived(i)) {
                history.add(samples.series(i), samples.timeMicros(i), samples.value(i), samples.quality(i));
                bulky |= BulkyWork.isBulky(samples.value(i).weight());
            }
        }
        return bulky;
    }

    /** A seal that fails is tried again later. Feeding goes on, so reads stay fresh while the head has room. */
    private void sealIfDue() {
        if (sealRequests.isEmpty() && !isSealDue()) {
            return;
        }
        List<CompletableFuture<Void>> requests = new ArrayList<>();
        while (!sealRequests.isEmpty()) {
            requests.add(sealRequests.remove());
        }
        try {
            history.seal();
            sealBy = Deadline.in(SEAL_AGE);
            requests.forEach(request -> request.complete(null));
        } catch (IOException | RuntimeException | Error e) {
            events.error(
                    Events.HUB,
                    "History could not be sealed, and the journal keeps its data meanwhile: "
                            + (e instanceof IOException ? e.getMessage() : e));
            nextCheck = Deadline.in(Backoff.LONGEST);
            requests.forEach(request -> request.completeExceptionally(e));
        }
    }

    private boolean isSealDue() {
        if (!nextCheck.passed()) {
            return false;
        }
        nextCheck = Deadline.in(SEAL_CHECK_INTERVAL);
        long sealed = history.sealedThrough();
        return sealed < advanced
                && (sealBy.passed() || journal.bytesAfter(sealed) - journal.bytesAfter(advanced) >= SEAL_JOURNAL_BYTES);
    }

    /** Returns once everything that was acknowledged before the call is in sealed files. */
    public void seal() throws IOException {
        follower.awaitTail();
        try {
            sealSoon().get(SEAL_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            Throwable cause = e.getCause();
            throw new IOException(
                    "History could not be sealed: " + (cause == null ? "it takes too long" : cause.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped waiting for the seal");
        }
    }

    /** Asks for a seal of what history has been fed so far. */
    public CompletableFuture<Void> sealSoon() {
        CompletableFuture<Void> request = new CompletableFuture<>();
        sealRequests.add(request);
        return request;
    }

    /** As {@link History#read}, seeing everything that was acknowledged before the call. */
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) throws IOException {
        follower.awaitTail();
        return history.read(series, fromMicros, toMicros, allVersions);
    }

    /** As {@link History#warnings}. */
    public List<String> warnings(int[] series, long fromMicros, long toMicros) {
        return history.warnings(series, fromMicros, toMicros);
    }

    /** As {@link History#beginImport}. */
    public HistoryImport beginImport() throws IOException {
        return history.beginImport();
    }

    /** Sees everything that was acknowledged before the call. */
    public Trends trends(Instant now) throws IOException {
        awaitTail();
        return new Trends(history, Micros.of(now));
    }

    /** Returns once history has everything that was acknowledged before the call. */
    void awaitTail() throws IOException {
        follower.awaitTail();
    }

    public long sealedThrough() {
        return history.sealedThrough();
    }

    public HistoryStats stats() {
        return history.stats();
    }

    /** Why history is behind, if it has failed. */
    public Optional<String> fault() {
        return follower.fault();
    }

    /** See {@link Follower#defect}. */
    public Optional<String> defect() {
        return follower.defect();
    }

    @Override
    public void close() {
        follower.close();
    }
}
