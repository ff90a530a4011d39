package io.tagwell.store.history.postgres;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Retention and purges, in transactions short enough for the feed to go on between them. */
final class Expiry {
    private static final long DAY = Resolution.DAY.micros();
    private static final int HOURS_A_DAY = 24;
    private static final int SERIES_PER_QUERY = 1000;
    private static final int SUMMARIES_AT_ONCE = 50_000;
    private static final long WORK_NANOS = 200_000_000;

    /** Series that have one horizon. */
    private record Group(long horizon, List<Integer> series) {}

    private interface SeriesWork {
        /** Gives the change in the number of samples. */
        long run(Session session, long key) throws SQLException;
    }

    private final Database database;
    private final Writer writer;
    private final SeriesKeys keys;
    private final boolean hasChunks;

    Expiry(Database database, Writer writer, SeriesKeys keys, boolean hasChunks) {
        this.database = database;
        this.writer = writer;
        this.keys = keys;
        this.hasChunks = hasChunks;
    }

    private List<Group> groups(Retention retention) {
        List<Group> groups = new ArrayList<>();
        if (retention.latestHorizon() > Long.MIN_VALUE) {
            Arrays.stream(writer.series())
                    .boxed()
                    .collect(Collectors.groupingBy(series -> retention.horizon(series)))
                    .forEach((horizon, all) -> {
                        for (int i = 0; horizon > Long.MIN_VALUE && i < all.size(); i += SERIES_PER_QUERY) {
                            groups.add(new Group(horizon, all.subList(i, Math.min(all.size(), i + SERIES_PER_QUERY))));
                        }
                    });
        }
        return groups;
    }

    List<Expiring> preview(Retention retention) throws IOException {
        List<Expiring> found = new ArrayList<>();
        for (Group group : groups(retention)) {
            Map<Long, Integer> seriesByKey = new HashMap<>();
            group.series.forEach(series -> seriesByKey.put(keys.of(series), series));
            found.addAll(database.read(session -> session.list(
                    row -> new Expiring(
                            requireNonNull(seriesByKey.get(row.getLong(1))),
                            row.getLong(2),
                            Sql.micros(row, 3),
                            Sql.micros(row, 4)),
                    "select series, count(*), timestamptz_send(min(time)), timestamptz_send(max(time)) from "
                            + Row.VERSIONS + " where series = any(?::bigint[]) and time < " + Sql.time(group.horizon)
                            + " group by series",
                    keys.of(group.series))));
        }
        found.sort(Comparator.comparingInt(Expiring::series));
        return found;
    }

    /** The archive comes first: it hides the samples in its time from trends, so a crash counts nothing twice. */
    void expire(Retention retention) throws IOException {
        NavigableMap<Long, List<Long>> due = new TreeMap<>();
        for (Group group : groups(retention)) {
            findDays(keys.of(group.series), group.horizon, due);
        }
        for (Map.Entry<Long, List<Long>> entry : due.entrySet()) {
            long day = entry.getKey();
            inTurns(entry.getValue(), (session, key) -> archive(session, key, day, retention));
            if (hasChunks) {
                database.write((session, before) -> -dropChunks(session, day));
            }
            // A sample that came since is not in the archive. Its day stays until the next run.
            inTurns(
                    entry.getValue(),
                    (session, key) -> session.holds("bool_and(archived) from " + hoursOf(day), key)
                            ? -delete(session, key, day)
                            : 0);
        }
        for (Resolution resolution : ExpiredDay.FINER) {
            String old = "select ctid from tagwell.archive where seconds = " + Archive.seconds(resolution)
                    + " and first_micros < " + retention.horizon(resolution);
            while (database.read(session -> session.holds("exists (" + old + ")"))) {
                database.write((session, before) -> {
                    session.execute("delete from tagwell.archive where ctid = any(array(" + old + " limit "
                            + SUMMARIES_AT_ONCE + "))");
                    return 0;
                });
            }
        }
    }

    private void findDays(long[] series, long horizon, Map<Long, List<Long>> seriesByDay) throws IOException {
        database.read(session -> session.list(
                        row -> new long[] {row.getLong(1), row.getLong(2)},
                        "select distinct floor(hour / 24.0)::bigint, series from tagwell.hours"
                                + " where series = any(?::bigint[]) and hour < ?",
                        series,
                        Resolution.HOUR.period(horizon)))
                .forEach(found -> seriesByDay
                        .computeIfAbsent(found[0], day -> new ArrayList<>())
                        .add(found[1]));
    }

    private void inTurns(List<Long> series, SeriesWork work) throws IOException {
        Deque<Long> left = new ArrayDeque<>(series);
        while (!left.isEmpty()) {
            database.write((session, before) -> {
                long start = System.nanoTime();
                long change = 0;
                do {
                    change += work.run(session, left.remove());
                } while (!left.isEmpty() && System.nanoTime() - start < WORK_NANOS);
                return change;
            });
        }
    }

    private static String isHourOf(long day) {
        return "series = ? and hour between " + day * HOURS_A_DAY + " and " + ((day + 1) * HOURS_A_DAY - 1);
    }

    private static String hoursOf(long day) {
        return "tagwell.hours where " + isHourOf(day);
    }

    private static long archive(Session session, long key, long day, Retention retention) throws SQLException {
        Archive archive = new Archive(session);
        archive.summarize(key, day * DAY, retention);
        archive.send();
        session.execute("update tagwell.hours set archived = true where " + isHourOf(day), key);
        return 0;
    }

    /** Where every series has expired up to the day's end, whole chunks go, which is far cheaper than their rows. */
    private static long dropChunks(Session session, long day) throws SQLException {
        if (session.holds(
                "exists (select from tagwell.hours where hour < ? and not archived)", (day + 1) * HOURS_A_DAY)) {
            return 0;
        }
        long end = (day + 1) * DAY;
        return session.execute("delete from tagwell.superseded where time < " + Sql.time(end))
                + Timescale.dropChunks(session, end);
    }

    private static long delete(Session session, long key, long day) throws SQLException {
        String ofDay = " where series = ? and " + Sql.within(day * DAY, (day + 1) * DAY);
        session.execute("delete from " + hoursOf(day), key);
        return session.execute("delete from tagwell.superseded" + ofDay, key)
                + session.execute("delete from tagwell.samples" + ofDay, key);
    }

    void purge(int[] series, long beforeMicros) throws IOException {
        long horizon = Resolution.DAY.floor(beforeMicros);
        long[] purged = Arrays.stream(series).mapToLong(keys::of).toArray();
        NavigableMap<Long, List<Long>> due = new TreeMap<>();
        findDays(purged, horizon, due);
        for (Map.Entry<Long, List<Long>> entry : due.entrySet()) {
            inTurns(entry.getValue(), (session, key) -> -delete(session, key, entry.getKey()));
        }
        inTurns(Arrays.stream(purged).boxed().toList(), (session, key) -> {
            session.execute("delete from tagwell.archive where series = ? and first_micros < ?", key, horizon);
            return 0;
        });
    }
}
