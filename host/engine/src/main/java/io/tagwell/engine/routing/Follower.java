package io.tagwell.engine.routing;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.binary.BulkyWork;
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
import org.slf4j.event.Level;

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
    private volatile boolean broken;

    public Follower(
            String name, Journal<JournalRecord> journal, long after, IntPredicate keys, Step step, Events events) {
        this.name = name;
        this.journal = journal;
        this.reader = journal.follower(after, keys);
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
                try (var unused = BulkyWork.begin()) {
                    if (entries == null) {
                        boolean more = journal.awaitPast(position, IDLE_WAIT);
                        entries = more
                                ? reader.read(Long.MAX_VALUE, Matches.READ_RECORDS, Matches.READ_BYTES)
                                : List.of();
                    }
                    long through = Math.max(position, reader.position());
                    // A bulky record comes alone, and from memory it has not been expected yet.
                    BulkyWork.expect(entries.isEmpty() ? 0 : entries.get(0).bytes());
                    step.apply(entries, through);
                    entries = null;
                    fault = null;
                    broken = false;
                    reach(through);
                } catch (IOException | RuntimeException | Error e) {
                    report(e);
                    LockSupport.parkNanos(RETRY_WAIT.toNanos());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(Throwable failure) {
        boolean unexpected = !(failure instanceof IOException);
        LOG.atLevel(unexpected && !broken ? Level.ERROR : Level.DEBUG)
                .setCause(failure)
                .log("The {} failed", name);
        String reason = "The " + name + " is held up, and the journal keeps its data meanwhile: "
                + (unexpected ? failure : failure.getMessage());
        fault = reason;
        broken = unexpected;
        events.error(Events.HUB, reason);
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

    /** Its {@link #fault}, if that lies with the hub itself and not with a disk. */
    public Optional<String> defect() {
        return broken ? fault() : Optional.empty();
    }

    /** Returns once everything that was acknowledged before the call has been applied. */
    public void awaitTail() throws IOException {
        long tail = journal.tail();
        long deadline = System.nanoTime() + CATCH_UP_LIMIT.toNanos();
        synchronized (progress) {
            while (position < tail) {
                long left = deadline - System.nanoTime();
                if (left <= 0 || closed || broken) {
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
