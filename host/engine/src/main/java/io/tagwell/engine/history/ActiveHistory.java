package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.History;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store that keeps history at the moment, as the rest of the hub uses it. While there is none, it says why. */
public final class ActiveHistory {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveHistory.class);
    private static final Duration CHANGE_LIMIT = Duration.ofSeconds(30);

    /** Opens the embedded store. */
    public interface Embedded {
        History open() throws IOException;
    }

    interface Use<T> {
        T apply(History store) throws IOException;
    }

    private final StateStore state;
    private final Embedded embedded;
    private final ReadWriteLock changes = new ReentrantReadWriteLock();
    private final Object recording = new Object();
    private volatile StoreRecord record;
    private volatile @Nullable History store;
    private volatile @Nullable String absence;
    private volatile long lastSealed;

    /** What a move has yet to take from the journal, or the highest sequence if there is no move. */
    private volatile long moveAfter = Long.MAX_VALUE;

    private boolean closed;

    /** Opens the embedded store if history is there. A database is not waited for. */
    public ActiveHistory(StateStore state, Embedded embedded) throws IOException {
        this.state = state;
        this.embedded = embedded;
        record = StoreRecord.load(state);
        store = record.address() == null ? embedded.open() : null;
        MoveRecord.load(state).ifPresent(move -> moveAfter = move.journalAfter());
    }

    /** For a restored hub: the backup does not hold what a move had copied, so that starts again. */
    public static void forgetMove(StateStore state) throws IOException {
        if (MoveRecord.load(state).isPresent()) {
            state.commit(new Changes().delete(MoveRecord.KEY));
        }
    }

    /** Runs quick work during which history changes to no other store. */
    public void whileInPlace(Snapshot.Meanwhile work) throws IOException {
        synchronized (recording) {
            work.run();
        }
    }

    /** Where history is, if that is a database. */
    public Optional<PostgresSettings.Address> database() {
        return Optional.ofNullable(record.address());
    }

    /** The embedded store's sealed files. It never waits. */
    public Snapshot backUpFiles() throws IOException {
        History now = store;
        if (now == null || now instanceof PostgresHistory) {
            throw new IOException("History is changing its store. Try again");
        }
        return now.backup();
    }

    /** The database's tables, as they are now. One that is full, or busy with an import, can still be read. */
    public Snapshot backUpTables() throws IOException {
        History now = store instanceof PostgresHistory open && !open.mustReopen() ? open : get();
        if (now instanceof PostgresHistory database) {
            return database.backup();
        }
        throw new IOException("History has just left it");
    }

    History openEmbedded() throws IOException {
        return embedded.open();
    }

    StoreRecord record() {
        return record;
    }

    /** Commits the record with the other changes. */
    void save(UnaryOperator<StoreRecord> change, Changes others) throws IOException {
        synchronized (recording) {
            StoreRecord changed = change.apply(record);
            if (!changed.equals(record) || !others.isEmpty()) {
                state.commit(changed.addTo(others));
                record = changed;
            }
        }
    }

    /** Lets the journal go as far as this store has come, if it is still the active one. */
    void sealed(History sealed) throws IOException {
        if (sealed instanceof PostgresHistory database) {
            save(old -> sealed.equals(store) ? old.with(database.mark()) : old, new Changes());
        }
    }

    @Nullable
    History peek() {
        return store;
    }

    /** Closes the store that it replaces. With null, users wait for the next, or for {@link #absent}. */
    void set(@Nullable History next) {
        History old;
        synchronized (recording) {
            synchronized (this) {
                old = closed ? next : store;
                store = closed ? null : next;
                absence = closed ? "History is closed" : null;
                notifyAll();
            }
        }
        if (old != null) {
            lastSealed = old.sealedThrough();
            try {
                old.close();
            } catch (IOException e) {
                LOG.warn("The store that history has left did not close cleanly", e);
            }
        }
    }

    /** Saves the record and puts the store in place as one step, so that the old store's seal cannot come between. */
    void replace(UnaryOperator<StoreRecord> change, Changes others, @Nullable History next) throws IOException {
        synchronized (recording) {
            save(change, others);
            set(next);
        }
    }

    synchronized void absent(String reason) {
        absence = reason;
        notifyAll();
    }

    /** Why history cannot be used at the moment. */
    Optional<String> fault() {
        History now = store;
        return now instanceof PostgresHistory database && !database.mustReopen()
                ? database.fault()
                : Optional.ofNullable(now == null ? absence : null);
    }

    /** The store, once a change of it has ended. */
    History get() throws IOException {
        History now = store;
        if (now == null || (now instanceof PostgresHistory database && database.mustReopen())) {
            now = awaitNext(now);
        }
        Optional<String> fault = fault();
        if (now == null || fault.isPresent()) {
            throw new IOException(fault.orElse("History's database has not answered yet"));
        }
        return now;
    }

    private synchronized @Nullable History awaitNext(@Nullable History old) throws IOException {
        Deadline deadline = Deadline.in(CHANGE_LIMIT);
        while ((store == null ? absence == null : store.equals(old)) && !deadline.passed()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Stopped waiting for history");
            }
        }
        return store;
    }

    /** What is durable in the store. For a database, as the hub last saved it: the database may yet be set back. */
    public long sealedThrough() {
        StoreRecord now = record;
        if (now.address() != null) {
            Mark mark = now.mark();
            return mark == null ? 0 : mark.sealedThrough();
        }
        History open = store;
        return open == null ? lastSealed : open.sealedThrough();
    }

    /** The journal need not keep anything up to this sequence for history. */
    long released() {
        return Math.min(sealedThrough(), moveAfter);
    }

    /** Returns once no import, retention or purge is under way. None begins until the move has ended. */
    void beginMove(long journalAfter) {
        changes.writeLock().lock();
        try {
            moveAfter = journalAfter;
        } finally {
            changes.writeLock().unlock();
        }
    }

    void endMove() {
        moveAfter = Long.MAX_VALUE;
    }

    /** Whether {@link #change} would be tried. */
    boolean takesChanges() {
        return moveAfter == Long.MAX_VALUE && store != null && fault().isEmpty();
    }

    /** For a change that does not come through the journal, which a move would miss. */
    <T> T change(Use<T> change) throws IOException {
        changes.readLock().lock();
        try {
            if (moveAfter != Long.MAX_VALUE) {
                throw new IOException("History is being copied to another store. Try again when that has ended");
            }
            return change.apply(get());
        } finally {
            changes.readLock().unlock();
        }
    }

    /** Follows history from store to store, for what reads it or changes it. It cannot be fed. */
    public History view() {
        return new HistoryView(this);
    }

    List<String> gapWarnings(long fromMicros, long toMicros) {
        List<String> warnings = new ArrayList<>();
        for (StoreRecord.Gap gap : record.gaps()) {
            if (gap.fromMicros() < toMicros && gap.toMicros() >= fromMicros) {
                warnings.add(describe(gap));
            }
        }
        return warnings;
    }

    static String describe(StoreRecord.Gap gap) {
        return "History's database was set back. Samples that came "
                + (gap.fromMicros() == Long.MIN_VALUE ? "" : "after " + time(gap.fromMicros()) + " and ") + "before "
                + time(gap.toMicros()) + " may be missing, unless the journal still held them.";
    }

    private static String time(long micros) {
        return Micros.toInstant(micros).truncatedTo(ChronoUnit.MILLIS).toString();
    }

    public void close() throws IOException {
        History open;
        synchronized (this) {
            closed = true;
            absence = "History is closed";
            open = store;
            notifyAll();
        }
        if (open != null) {
            open.close();
        }
    }
}
