package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.history.Pace;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Transactions on a claimed database. Each first makes sure that it is still this run's, and still has all that was
 * written to it. Thread-safe.
 */
final class Database {
    static final Duration WAIT_LIMIT = Duration.ofSeconds(30);

    /** The states of a missing table and a missing schema. */
    private static final Set<String> DROPPED = Set.of("42P01", "3F000");

    interface Read<T> {
        T run(Session session) throws SQLException, IOException;
    }

    interface Write {
        /** Gives the change in the number of samples. */
        long run(Session session, Ledger before) throws SQLException, IOException;
    }

    private final PostgresSettings settings;
    private final Writer writer;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Set<Session> busy = ConcurrentHashMap.newKeySet();
    private final ReadTurns readers;
    private final ReentrantLock writing = new ReentrantLock(true);
    private final AtomicReference<Ledger> known;
    private volatile @Nullable Session writeSession;
    private volatile @Nullable String lost;
    private volatile boolean closed;

    Database(PostgresSettings settings, Writer writer, Session first, Ledger claimed) {
        this.settings = settings;
        this.writer = writer;
        idle.add(first);
        known = new AtomicReference<>(claimed);
        // However many read, there is a connection to write and one to watch the server.
        readers = new ReadTurns(settings.maxConnections() - 2);
    }

    Ledger known() {
        return requireNonNull(known.get());
    }

    /** Why nothing will succeed any more. */
    Optional<String> lost() {
        return Optional.ofNullable(lost);
    }

    IOException failure(SQLException cause) {
        return Session.failure(settings, cause);
    }

    /** A transaction that sees one moment, and that closing ends. */
    final class Snapshot implements AutoCloseable {
        final Session session;
        final Ledger ledger;
        private final Pace pace;
        private boolean ended;

        private Snapshot(Session session, Ledger ledger, Pace pace) {
            this.session = session;
            this.ledger = ledger;
            this.pace = pace;
        }

        IOException failure(SQLException cause) {
            return Database.this.failure(cause);
        }

        @Override
        public void close() {
            if (!ended) {
                ended = true;
                giveBack(session);
                readers.giveBack(pace);
            }
        }
    }

    Snapshot snapshot(Pace pace) throws IOException {
        await(() -> readers.take(pace, WAIT_LIMIT), "has no free connection for this kind of read");
        Session session = null;
        try {
            session = borrow(true);
            session.execute("set transaction isolation level repeatable read; " + Timescale.KEEP_CHUNKS);
            return new Snapshot(session, verify(session, false), pace);
        } catch (SQLException | IOException | RuntimeException e) {
            giveBack(session);
            readers.giveBack(pace);
            throw e instanceof SQLException sql ? failure(sql) : new IOException(e.getMessage(), e);
        }
    }

    <T> T read(Read<T> work) throws IOException {
        try (Snapshot snapshot = snapshot(Pace.HUB)) {
            return work.run(snapshot.session);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void write(Write work) throws IOException {
        write(0, work);
    }

    /** @param through the journal sequence that the work reaches */
    void write(long through, Write work) throws IOException {
        await(() -> writing.tryLock(WAIT_LIMIT.toSeconds(), TimeUnit.SECONDS), "is busy with a long write");
        Session session = null;
        try {
            session = borrow(true);
            writeSession = session;
            Ledger before = verify(session, true);
            // Under the ledger's lock, so that no write follows the claim of this history's successor.
            requireUsable();
            long more = work.run(session, before);
            Ledger after =
                    Ledger.advance(session, Math.max(through, before.mark().sealedThrough()), more);
            session.commit();
            note(after);
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            writeSession = null;
            giveBack(session);
            writing.unlock();
        }
    }

    /** Finds out soon if the server has gone, and then frees the threads that wait for its answers. */
    void watch() throws IOException {
        Session session = null;
        try {
            session = borrow(false);
            verify(session, false);
        } catch (SQLException e) {
            if (e.getCause() instanceof IOException) {
                busy.forEach(Session::abort);
            }
            throw failure(e);
        } finally {
            giveBack(session);
        }
    }

    private Ledger verify(Session session, boolean lock) throws SQLException, IOException {
        Mark expected = known().mark();
        Ledger found;
        try {
            found = lock ? Ledger.lock(session) : Ledger.read(session);
        } catch (SQLException e) {
            if (e.getSQLState() != null && DROPPED.contains(e.getSQLState())) {
                throw lose("has lost its tables");
            }
            throw e;
        }
        if (!found.mark().includes(expected)) {
            throw lose("has been set back to an earlier time");
        }
        if (!found.isHeldBy(writer)) {
            throw lose("is no longer this hub's");
        }
        note(found);
        return found;
    }

    private void note(Ledger found) {
        known.accumulateAndGet(found, (old, fresh) -> fresh.mark().includes(old.mark()) ? fresh : old);
    }

    private IOException lose(String how) {
        String reason = "History's database " + settings + " " + how;
        lost = reason;
        return new IOException(reason);
    }

    private void requireUsable() throws IOException {
        if (closed || lost != null) {
            throw new IOException(lost().orElse("History is closed"));
        }
    }

    private Session borrow(boolean forLongWork) throws SQLException, IOException {
        requireUsable();
        Session session = idle.poll();
        if (session != null && !session.answers()) {
            // The server has restarted, so the others are no better.
            session.close();
            closeIdle();
            session = null;
        }
        session = session == null ? Session.open(settings) : session;
        session.allowLongStatements(forLongWork);
        busy.add(session);
        return session;
    }

    private void giveBack(@Nullable Session session) {
        if (session == null) {
            return;
        }
        try {
            session.rollback();
            idle.push(session);
        } catch (SQLException broken) {
            session.close();
        }
        busy.remove(session);
        if (closed) {
            closeIdle();
        }
    }

    private void closeIdle() {
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            session.close();
        }
    }

    interface Wait {
        boolean succeeds() throws InterruptedException;
    }

    void await(Wait wait, String otherwise) throws IOException {
        try {
            if (!wait.succeeds()) {
                throw new IOException("History's database " + settings + " " + otherwise);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped waiting for history's database");
        }
    }

    /** Cuts a write short, since the journal still has its samples. Reads may finish. */
    void close() {
        closed = true;
        Optional.ofNullable(writeSession).ifPresent(Session::abort);
        closeIdle();
    }
}
