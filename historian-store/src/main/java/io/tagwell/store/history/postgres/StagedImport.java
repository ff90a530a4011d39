package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.Pace;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An import that waits in memory, or in a temporary table once it is large, and is added in one transaction. */
final class StagedImport implements HistoryImport {
    private static final String TABLE = "pg_temp.staged";

    private final Database database;
    private final SeriesKeys keys;
    private final long batchBytes;
    private final LongConsumer onCommit;
    private final List<Row> rows = new ArrayList<>();
    private Database.@Nullable Snapshot staging;
    private long bytes;
    private int count;
    private long earliest = Long.MAX_VALUE;
    private long added;
    private boolean ended;

    /** @param onCommit takes the earliest time */
    StagedImport(Database database, SeriesKeys keys, long batchBytes, LongConsumer onCommit) {
        this.database = database;
        this.keys = keys;
        this.batchBytes = batchBytes;
        this.onCommit = onCommit;
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) throws IOException {
        requireOpen();
        if (count == Integer.MAX_VALUE) {
            throw new IOException("One import into a database takes at most 2,147,483,647 samples");
        }
        Row row = new Row(series, Sql.storable(timeMicros), count++, value, quality);
        earliest = Math.min(earliest, row.time());
        hold(row);
        if (bytes >= batchBytes) {
            try {
                var unused = stage();
            } catch (SQLException e) {
                throw database.failure(e);
            }
        }
    }

    private void hold(Row row) {
        rows.add(row);
        bytes += row.bytes();
    }

    private Session stage() throws SQLException, IOException {
        if (staging == null) {
            staging = database.snapshot(Pace.HUB);
            staging.session.execute("create table " + TABLE + " (" + Schema.SAMPLE_COLUMNS + ")");
        }
        CopyIn out = new CopyIn(staging.session, TABLE);
        for (Row row : rows) {
            row.writeTo(out, row.series(), row.revision());
        }
        out.send();
        rows.clear();
        bytes = 0;
        return staging.session;
    }

    @Override
    public long commit() throws IOException {
        return commit(true);
    }

    @Override
    public long commitAll() throws IOException {
        return commit(false);
    }

    private long commit(boolean skipsKnownEndings) throws IOException {
        requireOpen();
        ended = true;
        if (count == 0) {
            return 0;
        }
        // Sorting a large import takes longer than a write may stand idle, so it comes first.
        try (ResultSet sorted = staging == null ? null : sorted(stage())) {
            database.write((session, before) -> {
                Appender appender = new Appender(session, keys, skipsKnownEndings);
                if (sorted != null) {
                    appendStaged(sorted, requireNonNull(staging).session, appender);
                }
                added += appender.append(rows);
                return added;
            });
            return added;
        } catch (SQLException e) {
            throw database.failure(e);
        } finally {
            onCommit.accept(earliest);
        }
    }

    /** By time, so that each batch goes to few chunks. */
    private static ResultSet sorted(Session staged) throws SQLException {
        staged.execute("create index on " + TABLE + " (time, series, revision)");
        return staged.query("select " + Row.COLUMNS + " from " + TABLE + " order by time, series, revision");
    }

    /** The versions of one sample stay in one batch. */
    private void appendStaged(ResultSet sorted, Session staged, Appender appender) throws SQLException {
        while (sorted.next()) {
            Row row = Row.read(sorted, staged, TABLE);
            if (bytes >= batchBytes && !row.isVersionOf(rows.get(rows.size() - 1))) {
                added += appender.append(rows);
                rows.clear();
                bytes = 0;
            }
            hold(row);
        }
    }

    private void requireOpen() {
        if (ended) {
            throw new IllegalStateException("The import has ended");
        }
    }

    /** The table goes with its transaction, which is never committed. */
    @Override
    public void close() {
        ended = true;
        rows.clear();
        if (staging != null) {
            staging.close();
        }
    }
}
