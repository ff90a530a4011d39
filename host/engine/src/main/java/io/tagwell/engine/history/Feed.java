package io.tagwell.engine.history;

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
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Follows the journal into one store, and seals that when it is due or asked for. */
final class Feed {
    /** These two bound what a start has to read again, and what the journal keeps for history. */
    private static final long SEAL_JOURNAL_BYTES = 128 << 20;

    private static final Duration SEAL_AGE = Duration.ofHours(1);
    private static final Duration SEAL_CHECK_INTERVAL = Duration.ofSeconds(1);

    /** A database can end a transaction only at an advance, and must do so often if the times are far apart. */
    private static final int RECORDS_PER_ADVANCE = 128;

    final Follower follower;

    private final History history;
    private final ActiveHistory active;
    private final Journal<JournalRecord> journal;
    private final Queue<CompletableFuture<Void>> sealRequests;
    private final Events events;
    private long added;
    private long offered;
    private long advanced;
    private Deadline sealBy = Deadline.in(SEAL_AGE);
    private Deadline nextCheck = Deadline.in(SEAL_CHECK_INTERVAL);
    private volatile boolean stopped;

    Feed(
            History history,
            long after,
            ActiveHistory active,
            Journal<JournalRecord> journal,
            Queue<CompletableFuture<Void>> sealRequests,
            Events events) {
        this.history = history;
        this.active = active;
        this.journal = journal;
        this.sealRequests = sealRequests;
        this.events = events;
        added = after;
        offered = after;
        advanced = after;
        follower = new Follower("historian", journal, after, Facet.SAMPLES::in, this::feed, events);
    }

    private synchronized void feed(List<JournalEntry<JournalRecord>> entries, long through) throws IOException {
        if (stopped) {
            return;
        }
        advance(offered);
        boolean bulky = false;
        int taken = 0;
        for (JournalEntry<JournalRecord> entry : entries) {
            // After a failure the same entries come again.
            if (entry.sequence() > added) {
                bulky |= add(((TopicRecord) entry.record()).samples());
                added = entry.sequence();
                if (++taken % RECORDS_PER_ADVANCE == 0) {
                    advance(added);
                }
            }
        }
        advance(through);
        if (bulky) {
            // Here and now, in this thread's turn at bulky work, and before the head takes another such value.
            sealRequests.add(new CompletableFuture<>());
        }
        sealIfDue();
    }

    private void advance(long through) throws IOException {
        if (through > advanced) {
            offered = through;
            history.advance(through);
            advanced = through;
        }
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
        for (CompletableFuture<Void> request = sealRequests.poll(); request != null; request = sealRequests.poll()) {
            requests.add(request);
        }
        try {
            history.seal();
            active.sealed(history);
            sealBy = Deadline.in(SEAL_AGE);
            requests.forEach(request -> request.complete(null));
        } catch (IOException | RuntimeException | Error e) {
            if (stopped) {
                sealRequests.addAll(requests);
                return;
            }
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
        long sealed = active.sealedThrough();
        return sealed < advanced
                && (sealBy.passed() || journal.bytesAfter(sealed) - journal.bytesAfter(advanced) >= SEAL_JOURNAL_BYTES);
    }

    /** Its follower's position means nothing from here on. */
    void stop() {
        stopped = true;
    }

    boolean feeds(History store) {
        return !stopped && history.equals(store);
    }

    boolean isStopped() {
        return stopped;
    }

    /** The sequence up to which the store has been given samples. Waits for a step that is under way. */
    synchronized long offered() {
        return offered;
    }
}
