package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A read, which holds a connection until it is closed. It asks for one window of time after the other, so that the
 * database neither sorts the whole range before the first row, nor runs out of locks on years of chunks.
 */
final class RowCursor implements SampleCursor {
    private static final long HOURS_OF_ONE_SERIES = 32 * 24;
    private static final long HOURS_OF_SEVERAL = 24;

    private final Database.Snapshot snapshot;
    private final boolean allVersions;
    private final Map<Long, Integer> seriesByKey = new LinkedHashMap<>();
    private final long[] wanted;
    private final long start;
    private final long to;
    private long unread;
    private @Nullable ResultSet rows;
    private @Nullable Row row;

    RowCursor(Database.Snapshot snapshot, SeriesKeys keys, int[] series, long from, long to, boolean allVersions) {
        this.snapshot = snapshot;
        this.allVersions = allVersions;
        this.to = to;
        start = from;
        unread = from;
        for (int id : series) {
            seriesByKey.putIfAbsent(keys.of(id), id);
        }
        wanted = seriesByKey.keySet().stream().mapToLong(key -> key).toArray();
    }

    @Override
    public boolean next() throws IOException {
        try {
            while (rows == null || !rows.next()) {
                rows = nextWindow(snapshot.session);
                if (rows == null) {
                    return false;
                }
            }
            row = Row.read(rows, snapshot.session, table());
            return true;
        } catch (SQLException e) {
            throw snapshot.failure(e);
        }
    }

    @Override
    public void rewind() throws IOException {
        try {
            endWindow(snapshot.session);
            unread = start;
        } catch (SQLException e) {
            throw snapshot.failure(e);
        }
    }

    private String table() {
        return allVersions ? Row.VERSIONS : "tagwell.samples";
    }

    private void endWindow(Session session) throws SQLException {
        if (rows != null) {
            rows.close();
            rows = null;
            session.execute("rollback to one_window; release one_window");
        }
    }

    private @Nullable ResultSet nextWindow(Session session) throws SQLException {
        endWindow(session);
        List<Long> first = unread >= to
                ? List.of()
                : session.list(
                        found -> found.getLong(1),
                        "select hour from unnest(?::bigint[]) id, lateral (select hour from tagwell.hours"
                                + " where series = id and hour between ? and ? order by hour limit 1) h"
                                + " order by hour limit 1",
                        wanted,
                        Resolution.HOUR.period(unread),
                        Resolution.HOUR.period(to - 1));
        if (first.isEmpty()) {
            return null;
        }
        boolean one = wanted.length == 1;
        long from = Math.max(unread, first.get(0) * Hours.MICROS);
        unread = Math.min(to, (first.get(0) + (one ? HOURS_OF_ONE_SERIES : HOURS_OF_SEVERAL)) * Hours.MICROS);
        // A page is often far shorter than the window, so one series is read in the order of its index.
        session.execute("savepoint one_window; set local enable_sort = " + !one);
        String select = "select " + Row.COLUMNS + " from " + table();
        String range = " where " + Sql.within(from, unread);
        return one
                ? session.query(
                        select + range + " and series = ? order by time" + (allVersions ? ", revision" : ""), wanted[0])
                : session.query(
                        select + " join unnest(?::bigint[]) with ordinality t(id, rank) on id = series" + range
                                + " and series = any(?::bigint[]) order by time, rank, revision",
                        wanted,
                        wanted);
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
