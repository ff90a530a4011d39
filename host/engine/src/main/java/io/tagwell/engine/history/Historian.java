package io.tagwell.engine.history;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.routing.Follower;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.journal.Journal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Follows the journal into history, on a thread of its own, so that a slow store never slows ingest. */
public final class Historian implements AutoCloseable {
    private static final Duration SEAL_LIMIT = Duration.ofMinutes(2);
    private static final Duration CHANGE_LIMIT = Duration.ofSeconds(30);
    private static final Duration CHANGE_POLL = Duration.ofMillis(5);

    private final ActiveHistory active;
    private final History history;
    private final Journal<JournalRecord> journal;
    private final Events events;
    private final Queue<CompletableFuture<Void>> sealRequests = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Feed feed;
    private boolean closed;

    public Historian(ActiveHistory active, Journal<JournalRecord> journal, Events events) {
        this.active = active;
        this.history = active.view();
        this.journal = journal;
        this.events = events;
    }

    /** Feeds the embedded store, if that is the active one. {@link Stores} sees to a database. */
    public void start() {
        History store = active.peek();
        if (store != null) {
            feed(store, store.sealedThrough());
        }
    }

    /** Feeds this store in place of any other. */
    synchronized void feed(History store, long after) {
        Feed old = feed;
        if (old != null) {
            old.stop();
        }
        if (!closed) {
            Feed next = new Feed(store, after, active, journal, sealRequests, events);
            next.follower.start();
            feed = next;
        }
        if (old != null) {
            old.follower.close();
        }
    }

    /** Gives the sequence that the store then stands at. Readers wait for the next feed. */
    long stopFeed() {
        Feed running = requireNonNull(feed);
        running.stop();
        return running.offered();
    }

    /** For a store that is given up, and may be stuck. */
    synchronized void dropFeed() {
        Feed old = feed;
        feed = null;
        if (old != null) {
            old.stop();
            old.follower.close();
        }
    }

    /** The active store has everything up to this sequence. */
    long position() {
        Feed running = feed;
        return running == null || running.isStopped() ? 0 : running.follower.position();
    }

    /** Returns once everything that was acknowledged before the call is in sealed files. */
    public void seal() throws IOException {
        awaitTail();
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
        active.fault()
                .ifPresentOrElse(
                        fault -> request.completeExceptionally(new IOException(fault)),
                        () -> sealRequests.add(request));
        return request;
    }

    /** As the other, for a client's {@linkplain Pace#PAGE page}. */
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) throws IOException {
        return read(series, fromMicros, toMicros, allVersions, Pace.PAGE);
    }

    /** As {@link History#read}, seeing everything that was acknowledged before the call. */
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions, Pace pace)
            throws IOException {
        awaitTail();
        return history.read(series, fromMicros, toMicros, allVersions, pace);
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
        Deadline deadline = Deadline.in(CHANGE_LIMIT);
        while (!reachesTail()) {
            if (deadline.passed()) {
                throw new IOException("History is changing its store");
            }
            LockSupport.parkNanos(CHANGE_POLL.toNanos());
        }
    }

    /** False if the feed was changed meanwhile. */
    private boolean reachesTail() throws IOException {
        // Fails at once while the database is down.
        History store = active.get();
        Feed running = feed;
        if (running == null || !running.feeds(store)) {
            return false;
        }
        try {
            running.follower.awaitTail();
        } catch (IOException e) {
            if (!running.isStopped()) {
                throw e;
            }
        }
        return !running.isStopped();
    }

    /** Whether retention and purges can run: not while the database is down, nor while history is being moved. */
    boolean takesChanges() {
        return active.takesChanges();
    }

    /** The journal need not keep anything up to this sequence for history. */
    public long sealedThrough() {
        return active.released();
    }

    public HistoryStats stats() {
        return history.stats();
    }

    /** Why history is behind, if it has failed. */
    public Optional<String> fault() {
        return active.fault().or(() -> Optional.ofNullable(feed).flatMap(running -> running.follower.fault()));
    }

    /** See {@link Follower#defect}. */
    public Optional<String> defect() {
        return Optional.ofNullable(feed).flatMap(running -> running.follower.defect());
    }

    @Override
    public synchronized void close() {
        closed = true;
        dropFeed();
    }
}
