package io.tagwell.plugin.sql.internal;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes one batch. When the database refuses it, this halves the rows until it has those at fault. */
final class Transaction {
    /** A row, by its index in the batch. */
    record Entry(int index, List<Line> lines) {}

    private static final int LONGEST_REASON = 500;

    private final Database database;
    private final @Nullable Positions positions;
    private final Batch batch;
    private final LineWriter writer;
    private final List<Layout.Heading> headings;
    private final List<Rejection> rejections = new ArrayList<>();
    private final List<Entry> written = new ArrayList<>();
    private final long started = System.nanoTime();

    Transaction(
            Database database,
            @Nullable Positions positions,
            Batch batch,
            LineWriter writer,
            List<Layout.Heading> headings) {
        this.database = database;
        this.positions = positions;
        this.batch = batch;
        this.writer = writer;
        this.headings = headings;
    }

    void reject(int index, String reason) {
        rejections.add(new Rejection(
                index, reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "…" : reason));
    }

    WriteResult run(List<Entry> entries) throws SQLException, UnavailableException {
        try {
            begin();
            writer.write(headings, lines(entries));
            return finish();
        } catch (SQLException e) {
            if (!database.isRowFault(e)) {
                throw e;
            }
        }
        database.connection.rollback();
        begin();
        return sift(entries) ? finish() : rolledBack();
    }

    private void begin() throws SQLException, UnavailableException {
        if (positions != null) {
            positions.advance(batch);
        }
    }

    private WriteResult finish() throws SQLException {
        if (positions != null && !rejections.isEmpty()) {
            return rolledBack();
        }
        database.commit();
        if (positions != null) {
            positions.committed(batch);
        }
        return WriteResult.acceptedExcept(rejections);
    }

    private WriteResult rolledBack() throws SQLException {
        database.connection.rollback();
        return WriteResult.rolledBack(rejections);
    }

    /** False if it has run out of time: the rows found so far are then reported, so that each attempt gets further. */
    private boolean sift(List<Entry> entries) throws SQLException, UnavailableException {
        if (!rejections.isEmpty() && System.nanoTime() - started > TimeUnit.SECONDS.toNanos(database.timeoutSeconds)) {
            return false;
        }
        Optional<String> refusal = attempt(entries);
        if (refusal.isEmpty()) {
            written.addAll(entries);
        } else if (entries.size() == 1) {
            reject(entries.get(0).index(), refusal.get());
        } else {
            int half = entries.size() / 2;
            return sift(entries.subList(0, half)) && sift(entries.subList(half, entries.size()));
        }
        return true;
    }

    private Optional<String> attempt(List<Entry> entries) throws SQLException, UnavailableException {
        Savepoint before = database.connection.setSavepoint();
        try {
            writer.write(headings, lines(entries));
            database.checkConstraints();
        } catch (SQLException e) {
            if (!database.isRowFault(e) || entries.isEmpty()) {
                throw e;
            }
            undo(before);
            return Optional.of(String.valueOf(e.getMessage()));
        }
        database.release(before);
        return Optional.empty();
    }

    private void undo(Savepoint before) throws SQLException, UnavailableException {
        try {
            database.rollBackTo(before);
        } catch (SQLException transactionIsGone) {
            // In SQL Server, a failed conversion ends the whole transaction.
            database.connection.rollback();
            begin();
            writer.write(headings, lines(written));
        }
    }

    static List<Line> lines(List<Entry> entries) {
        List<Line> lines = new ArrayList<>(entries.size());
        entries.forEach(entry -> lines.addAll(entry.lines()));
        return lines;
    }
}
