package io.tagwell.engine.routing;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that reads the journal as it grows, and lets others wait until it has reached the tail. */
public final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration IDLE_WAIT = Duration.ofMillis(100);
    private static final Duration RETRY_WAIT = Duration.ofSeconds(1);
    private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(30);

    /** What is done with the records. */
    public interface Step {
        /** Takes what follows the last step, perhaps nothing. If it throws, it is called again with the same. */
        void apply(List<JournalEntry<JournalRecord>> entries, long through) throws IOException;
    }

    private final String name;
    private final Journal<JournalRecord> journal;
    private final JournalReader<JournalRecord> reader;
    private final Step step;
    private final Events events;
    private final Thread thread;
    private final Object progress = new Object();
    private volatile long position;
    private volatile boolean closed;
    private volatile @Nullable String fault;

    public Follower(
            String name, Journal<JournalRecord> journal, long after, IntPredicate keys, Step step, Events events) {
        this.name = name;
        this.journal = journal;
        this.reader = journal.reader(after, keys);
        this.step = step;
        this.events = events;
        position = after;
        thread = new Thread(this::follow, name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    private void follow() {
        List<JournalEntry<JournalRecord>> entries = null;
        try (reader) {
            while (!closed) {
                try {
                    if (entries == null) {
                        boolean more = journal.awaitPast(position, IDLE_WAIT);
                        entries = more
                                ? reader.read(Long.MAX_VALUE, Matches.READ_RECORDS, Matches.READ_BYTES)
                                : List.of();
                    }
                    long through = Math.max(position, reader.position());
                    step.apply(entries, through);
                    entries = null;
                    fault = null;
                    reach(through);
                } catch (IOException | RuntimeException e) {
                    LOG.debug("The {} failed", name, e);
                    String reason =
                            "The " + name + " is held up, and the journal keeps its data meanwhile: " + e.getMessage();
                    fault = reason;
                    events.error(Events.HUB, reason);
                    LockSupport.parkNanos(RETRY_WAIT.toNanos());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void reach(long through) {
        if (through > position) {
            synchronized (progress) {
                position = through;
                progress.notifyAll();
            }
        }
    }

    /** Every record up to this sequence has been applied. */
    public long position() {
        return position;
    }

    /** Why it does not move, if it has failed. */
    public Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** Returns once everything that was acknowledged before the call has been applied. */
    public void awaitTail() throws IOException {
        long tail = journal.tail();
        long deadline = System.nanoTime() + CATCH_UP_LIMIT.toNanos();
        synchronized (progress) {
            while (position < tail) {
                long left = deadline - System.nanoTime();
                if (left <= 0 || closed) {
                    throw new IOException(fault().orElse("The " + name + " is still catching up with the journal"));
                }
                try {
                    TimeUnit.NANOSECONDS.timedWait(progress, left);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException("Stopped waiting for the " + name);
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        synchronized (progress) {
            progress.notifyAll();
        }
        LockSupport.unpark(thread);
        Threads.join(thread, Duration.ofSeconds(2));
    }
}
