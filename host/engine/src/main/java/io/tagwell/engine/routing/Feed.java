package io.tagwell.engine.routing;

import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.store.journal.JournalReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One reader's matching records, in order. While the reader keeps up they come from the router through a short queue.
 * When it does not, the router only counts them and a shared pool reads them back from the journal as they are asked
 * for, so a backlog costs no memory and slows nobody. Thread-safe.
 *
 * <p>Three marks follow each other: what was taken by {@link #poll}, what is {@link #confirm confirmed}, and what the
 * journal {@link #keepAfter may forget}.
 */
public final class Feed implements AutoCloseable {
    /** For a feed that follows the journal for ever. */
    public static final long ENDLESS = Long.MAX_VALUE;

    private static final int QUEUE_RECORDS = 8192;
    private static final int QUEUE_BYTES = 2 << 20;
    /** The {@link QueueBudget} hears of whole steps only, so that small records cost it nothing. */
    private static final int COUNTED_STEP = 64 << 10;

    private final Router router;
    private final Matches matches;
    private final Interest interest;
    private final String holder;
    private final long until;

    private final Deque<Routed> queue = new ArrayDeque<>();
    private long queuedBytes;
    /** When the reader last showed that it is there. */
    private volatile long wantedNanos = System.nanoTime();
    /** Whether the router fills the queue. If not, it is complete up to {@link #filled}. */
    private boolean live;

    private long filled;
    private boolean refilling;
    /** Rises whenever the queue is thrown away, which voids a refill in progress. */
    private int generation;

    private @Nullable IOException readFailure;

    /** No match is later than this. */
    private long lastMatch;

    private long taken;
    private long confirmed;
    private long kept;
    private long heldBack = ENDLESS;
    private long backlog;
    private boolean closed;
    private long oldestSequence;
    private long oldestArrival;

    /** The last record that the router offered: after a failure it offers the same ones again. */
    private long offered;
    /** The keys that the reader needs beside its matches. */
    private volatile IntPredicate others = key -> true;

    private volatile Runnable listener = () -> {};

    /** The router offers what follows {@code routed}; what is before that is yet to be counted. */
    Feed(Router router, Matches matches, Interest interest, String holder, long after, long routed, long until) {
        this.router = router;
        this.matches = matches;
        this.interest = interest;
        this.holder = holder;
        this.until = until;
        lastMatch = Math.min(routed, until);
        filled = after;
        taken = after;
        confirmed = after;
        kept = after;
        live = lastMatch <= after;
    }

    void countBacklog(long after, long routed) throws IOException {
        long through = Math.min(routed, until);
        long waiting = after < through ? matches.count(after, through) : 0;
        synchronized (this) {
            backlog += waiting;
            if (backlog == 0) {
                lastMatch = after;
                live = true;
            }
        }
    }

    /** Runs, on a thread that must not be held up, when there may be more to poll. */
    public void onReady(Runnable wake) {
        listener = wake;
    }

    void wake() {
        listener.run();
    }

    synchronized void offer(Routed match) {
        long before = match.sequence() - 1;
        if (before < taken || before < offered) {
            return;
        }
        offered = match.sequence();
        // With nothing outstanding, the marks jump over what did not match.
        kept = lastMatch <= kept ? before : kept;
        confirmed = lastMatch <= confirmed ? before : confirmed;
        lastMatch = match.sequence();
        backlog++;
        if (live && isQueueFull()) {
            live = false;
            filled = before;
        } else if (live) {
            enqueue(match);
        }
    }

    private boolean isQueueFull() {
        return queue.size() >= QUEUE_RECORDS || queuedBytes >= QUEUE_BYTES;
    }

    private void enqueue(Routed match) {
        queue.add(match);
        resize(match.bytes());
    }

    /** True if the budget has heard of it. */
    private boolean resize(long bytes) {
        long steps = (queuedBytes + bytes) / COUNTED_STEP - queuedBytes / COUNTED_STEP;
        queuedBytes += bytes;
        if (steps != 0) {
            router.queues().add(steps * COUNTED_STEP);
        }
        return steps != 0;
    }

    synchronized boolean isCounted() {
        return queuedBytes >= COUNTED_STEP;
    }

    long wantedNanos() {
        return wantedNanos;
    }

    /** What the queue holds will be read back from the journal. */
    synchronized void dropQueue() {
        Routed first = queue.peek();
        if (first != null) {
            refillAfter(first.sequence() - 1);
        }
    }

    /** The next match, or null if none is at hand: then the listener hears when one is. */
    public synchronized @Nullable Routed poll() throws IOException {
        IOException failure = readFailure;
        if (failure != null) {
            readFailure = null;
            throw failure;
        }
        Routed next = queue.poll();
        taken = next == null ? taken : next.sequence();
        if (next == null || resize(-next.bytes())) {
            wantedNanos = System.nanoTime();
        }
        if (!live && !refilling && !closed && (next == null || mayReadAhead(next))) {
            refilling = true;
            router.catchUp().ask(new Refill(this, filled, generation));
        }
        return next;
    }

    private boolean mayReadAhead(Routed polled) {
        return queue.size() <= QUEUE_RECORDS / 2
                && queuedBytes + polled.bytes() <= QUEUE_BYTES / 2
                && router.queues().allowsReadingAhead();
    }

    /** The match that was polled last comes again, for a reader that cannot take it yet. */
    public void giveBack(Routed polled) {
        synchronized (this) {
            queue.addFirst(polled);
            resize(polled.bytes());
            taken = polled.sequence() - 1;
        }
        router.queues().enforce();
    }

    /** Whether a match follows what was taken, at hand or not. */
    public synchronized boolean hasMore() {
        return !queue.isEmpty() || !live;
    }

    /** Takes what was found, which is every match up to this sequence unless the read has failed. */
    synchronized void refilled(Refill refill, long through, @Nullable IOException failure) {
        refilling = false;
        if (refill.generation != generation) {
            return;
        }
        readFailure = failure;
        if (failure == null) {
            refill.found.forEach(this::enqueue);
            wantedNanos = System.nanoTime();
            filled = Math.max(filled, through);
            live = filled >= lastMatch;
        }
    }

    Matches matches() {
        return matches;
    }

    /**
     * Takes up to {@code count} matches straight from the journal, on the caller's thread, for a reader that gives them
     * up. Not while another thread polls.
     */
    public void skip(long count, Consumer<Routed> skipped) throws IOException {
        long through = Math.min(router.position(), until);
        long reached;
        synchronized (this) {
            reached = taken;
        }
        try (JournalReader<JournalRecord> from = matches.readerAfter(reached)) {
            for (long left = count; left > 0 && from.position() < through; ) {
                for (Routed match : matches.read(from, through, (int) Math.min(left, Matches.READ_RECORDS))) {
                    skipped.accept(match);
                    reached = match.sequence();
                    left--;
                }
            }
        } finally {
            restartAfter(reached);
        }
    }

    /**
     * Shows about {@code atMost} of the matches in {@code (after, through]}, on the caller's thread, and moves no mark.
     *
     * @return the sequence that it has come to
     */
    public long scan(long after, long through, int atMost, Consumer<Routed> seen) throws IOException {
        try (JournalReader<JournalRecord> from = matches.readerAfter(after)) {
            for (int read = 0; read < atMost && from.position() < through; read += Matches.READ_RECORDS) {
                matches.read(from, through, Matches.READ_RECORDS).forEach(seen);
            }
            return from.position();
        }
    }

    /** The reader is done with everything up to this sequence, which is {@code count} more matches. */
    public synchronized void confirm(long through, long count) {
        confirmed = Math.max(confirmed, through);
        backlog = Math.max(0, backlog - count);
    }

    /** What was taken and not confirmed will come again. */
    public synchronized void rewind() {
        restartAfter(confirmed);
    }

    private synchronized void restartAfter(long sequence) {
        taken = sequence;
        refillAfter(sequence);
    }

    private void refillAfter(long sequence) {
        generation++;
        queue.clear();
        resize(-queuedBytes);
        readFailure = null;
        filled = sequence;
        live = lastMatch <= sequence;
    }

    /** The sequence after which a new feed would find exactly what this one has not confirmed. */
    public long cursor() {
        long routed = Math.min(router.position(), until);
        synchronized (this) {
            return isSettled() ? Math.max(confirmed, routed) : confirmed;
        }
    }

    /** The last match may be known only by a bound, or lost to damage: then reading to the end settles it. */
    private boolean isSettled() {
        if (live && queue.isEmpty() && taken <= confirmed) {
            lastMatch = Math.min(lastMatch, confirmed);
        }
        if (lastMatch <= confirmed) {
            backlog = 0;
        }
        return lastMatch <= confirmed;
    }

    /** The matches that are not confirmed. */
    public synchronized long backlog() {
        return isSettled() ? 0 : backlog;
    }

    /** When the first match that is not confirmed arrived. May read the journal. */
    public OptionalLong oldestArrivalMicros() throws IOException {
        long after;
        synchronized (this) {
            if (isSettled()) {
                return OptionalLong.empty();
            }
            if (oldestSequence > confirmed) {
                return OptionalLong.of(oldestArrival);
            }
            after = confirmed;
        }
        long through = Math.min(router.position(), until);
        try (JournalReader<JournalRecord> from = matches.readerAfter(after)) {
            while (from.position() < through) {
                List<Routed> first = matches.read(from, through, 1);
                if (!first.isEmpty()) {
                    synchronized (this) {
                        oldestSequence = first.get(0).sequence();
                        oldestArrival = first.get(0).record().arrivalMicros();
                    }
                    return OptionalLong.of(first.get(0).record().arrivalMicros());
                }
            }
        }
        return OptionalLong.empty();
    }

    /** After a crash the reader would resume after this sequence: the journal may forget the matches up to it. */
    public synchronized void keepAfter(long sequence) {
        kept = Math.max(kept, sequence);
    }

    /** The journal must keep what follows this sequence. {@link #ENDLESS} if the reader needs nothing routed so far. */
    synchronized long pin() {
        return Math.min(heldBack, lastMatch <= kept ? ENDLESS : kept);
    }

    /** The reader may want again what follows this sequence, although it is confirmed. {@link #ENDLESS} for nothing. */
    public synchronized void holdBack(long sequence) {
        heldBack = sequence;
    }

    /**
     * Lets thinning drop all but this feed's matches and the records with these keys, and the payloads too if the feed
     * is of {@link Facet#SAMPLES}. Until this is called, the feed keeps everything whole.
     */
    public void needsOnlyMatchesAnd(IntPredicate keys) {
        others = keys;
    }

    Router.Pin claim() {
        IntPredicate whole = others;
        Need ofMatch = interest.facet() == Facet.SAMPLES ? Need.SAMPLES : Need.WHOLE;
        return new Router.Pin(holder, pin(), until, key -> {
            if (whole.test(key)) {
                return Need.WHOLE;
            }
            return matches.mayMatch(key) ? ofMatch : Need.NOTHING;
        });
    }

    public Interest interest() {
        return interest;
    }

    public long until() {
        return until;
    }

    @Override
    public void close() {
        router.remove(this);
        synchronized (this) {
            closed = true;
            restartAfter(confirmed);
        }
    }
}
