package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A read, which holds a connection until it is closed. */
final class RowCursor implements SampleCursor {
    private final Database.Snapshot snapshot;
    private final String table;
    private final Map<Long, Integer> seriesByKey = new LinkedHashMap<>();
    private final ResultSet rows;
    private @Nullable Row row;

    RowCursor(Database.Snapshot snapshot, SeriesKeys keys, int[] series, long from, long to, boolean allVersions)
            throws IOException {
        this.snapshot = snapshot;
        table = allVersions ? Row.VERSIONS : "tagwell.samples";
        for (int id : series) {
            seriesByKey.putIfAbsent(keys.of(id), id);
        }
        long[] wanted = seriesByKey.keySet().stream().mapToLong(key -> key).toArray();
        String select = "select " + Row.COLUMNS + " from " + table;
        String range = " where " + Sql.within(from, to);
        try {
            // A page is often far shorter than the range, so the first rows must not wait for a sort of them all.
            snapshot.session.execute("set local enable_sort = " + (wanted.length > 1));
            rows = wanted.length == 1
                    ? snapshot.session.query(
                            select + range + " and series = ? order by time" + (allVersions ? ", revision" : ""),
                            wanted[0])
                    : snapshot.session.query(
                            select + " join unnest(?::bigint[]) with ordinality t(id, rank) on id = series" + range
                                    + " and series = any(?::bigint[]) order by time, rank, revision",
                            wanted,
                            wanted);
        } catch (SQLException e) {
            snapshot.close();
            throw snapshot.failure(e);
        }
    }

    @Override
    public boolean next() throws IOException {
        try {
            row = rows.next() ? Row.read(rows, snapshot.session, table) : null;
            return row != null;
        } catch (SQLException e) {
            throw snapshot.failure(e);
        }
    }

    @Override
    public int series() {
        return requireNonNull(seriesByKey.get(requireNonNull(row).series()));
    }

    @Override
    public long timeMicros() {
        return requireNonNull(row).time();
    }

    @Override
    public Value value() {
        return requireNonNull(row).value();
    }

    @Override
    public int quality() {
        return requireNonNull(row).quality();
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
