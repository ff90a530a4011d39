package io.tagwell.store.history.postgres;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one row of {@code tagwell.store}: who writes the database, and how far that has come. It changes in the same
 * transaction as the samples, so a restored database says truly what it has.
 *
 * @param hub null once the operator has handed the database over
 * @param samples every version
 */
record Ledger(Mark mark, @Nullable String hub, @Nullable UUID run, long samples) {
    private static final String COLUMNS = "id, commits, sealed_through, timestamptz_send(written), hub, run, samples";
    private static final String HAND_OVER =
            " To give it to this hub, with its history, stop any other and run: UPDATE tagwell.store SET hub = NULL";

    static Ledger read(Session session) throws SQLException {
        return of(session, "select " + COLUMNS + " from tagwell.store");
    }

    /** Keeps other writers out. One that is cut off while it holds the lock loses it after a minute. */
    static Ledger lock(Session session) throws SQLException {
        session.execute("set local idle_in_transaction_session_timeout = '1min'");
        return of(session, "select " + COLUMNS + " from tagwell.store for update");
    }

    static Ledger advance(Session session, long sealedThrough, long moreSamples) throws SQLException {
        return of(
                session,
                "update tagwell.store set commits = commits + 1, written = now(), sealed_through = ?,"
                        + " samples = samples + ? returning " + COLUMNS,
                sealedThrough,
                moreSamples);
    }

    /** From its commit on, every write of another run fails. */
    static Ledger claim(Session session, Writer writer, PostgresSettings settings) throws SQLException, IOException {
        Ledger found = lock(session);
        found.requireFreeFor(writer, settings);
        return of(
                session,
                "update tagwell.store set hub = ?, run = ?, sealed_through = ? returning " + COLUMNS,
                writer.hubId(),
                writer.run(),
                found.hub == null && found.run != null ? writer.resumeAfter(found.mark) : found.mark.sealedThrough());
    }

    void requireFreeFor(Writer writer, PostgresSettings settings) throws IOException {
        if (hub != null && !hub.equals(writer.hubId())) {
            throw new IOException("The database " + settings + " keeps the history of another hub, " + hub
                    + ". Each hub needs a database of its own." + HAND_OVER);
        }
        if (hub != null && run != null && !writer.continues(run, mark.sealedThrough())) {
            throw new IOException("The database " + settings + " has been written by a copy of this hub, or by this hub"
                    + " after the backup that it was restored from." + HAND_OVER);
        }
    }

    boolean isHeldBy(Writer writer) {
        return writer.hubId().equals(hub) && writer.run().equals(run);
    }

    private static Ledger of(Session session, String sql, Object... parameters) throws SQLException {
        List<Ledger> rows = session.list(
                row -> new Ledger(
                        new Mark(row.getObject(1, UUID.class), row.getLong(2), row.getLong(3), Sql.micros(row, 4)),
                        row.getString(5),
                        row.getObject(6, UUID.class),
                        row.getLong(7)),
                sql,
                parameters);
        if (rows.isEmpty()) {
            throw new SQLException("The table tagwell.store is empty, as it is while a dump is being restored");
        }
        return rows.get(0);
    }
}
