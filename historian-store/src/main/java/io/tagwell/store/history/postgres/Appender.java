package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Resolution;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Adds samples as later versions than those that the database has, within a transaction that holds the ledger. */
final class Appender {
    private static final String SAMPLES = "tagwell.samples";
    private static final String SUPERSEDED = "tagwell.superseded";
    private static final int DELETES_AT_ONCE = 500;

    private record Place(long key, long time) {}

    /** The new rows of one series and hour, by time. */
    private record Hour(int series, long key, long number, List<Row> rows) {
        Place place() {
            return new Place(key, number);
        }

        long first() {
            return rows.get(0).time();
        }

        long last() {
            return rows.get(rows.size() - 1).time();
        }
    }

    private final Session session;
    private final SeriesKeys keys;
    private final boolean skipsKnownEndings;
    private final CopyIn superseded;
    private final List<String> deletes = new ArrayList<>();

    /** @param skipsKnownEndings as an import does: if a sample's versions already end with these, none is added */
    Appender(Session session, SeriesKeys keys, boolean skipsKnownEndings) {
        this.session = session;
        this.keys = keys;
        this.skipsKnownEndings = skipsKnownEndings;
        superseded = new CopyIn(session, SUPERSEDED);
    }

    /** Takes rows with the hub's series ids, in the order in which they came. Gives how many were not repeats. */
    long append(List<Row> rows) throws SQLException {
        if (rows.isEmpty()) {
            return 0;
        }
        List<Row> sorted = new ArrayList<>(rows);
        sorted.sort(Comparator.comparingLong(Row::series).thenComparingLong(Row::time));
        List<Hour> hours = hoursOf(sorted);
        Set<Place> fresh = open(hours);
        Map<Place, Row> stored = new HashMap<>();
        for (List<Hour> day : hours.stream()
                .filter(hour -> !fresh.contains(hour.place()))
                .collect(Collectors.groupingBy(hour -> Resolution.DAY.period(hour.first())))
                .values()) {
            findStored(day, stored);
        }
        return write(hours, stored);
    }

    private List<Hour> hoursOf(List<Row> sorted) {
        List<Hour> hours = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= sorted.size(); end++) {
            Row first = sorted.get(start);
            long number = Resolution.HOUR.period(first.time());
            if (end == sorted.size()
                    || sorted.get(end).series() != first.series()
                    || Resolution.HOUR.period(sorted.get(end).time()) != number) {
                int series = (int) first.series();
                hours.add(new Hour(series, keys.of(series), number, sorted.subList(start, end)));
                start = end;
            }
        }
        return hours;
    }

    /** Lists the hours as yet to be summarized. Gives those that had no sample. */
    private Set<Place> open(List<Hour> hours) throws SQLException {
        Set<Place> fresh = new HashSet<>(session.list(
                row -> new Place(row.getLong(1), row.getLong(2)),
                """
                with touched as (select * from unnest(?::bigint[], ?::bigint[]) t(series, hour)),
                changed as (
                    update tagwell.hours set summary = null, minutes = null, archived = false
                    where ctid = any(array(
                        select h.ctid from touched t, lateral (
                            select ctid, summary, archived from tagwell.hours
                            where series = t.series and hour = t.hour offset 0) h
                        where summary is not null or archived)))
                insert into tagwell.hours (series, hour) select * from touched
                on conflict do nothing returning series, hour""",
                hours.stream().mapToLong(Hour::key).toArray(),
                hours.stream().mapToLong(Hour::number).toArray()));
        keys.register(
                session,
                hours.stream()
                        .filter(hour -> fresh.contains(hour.place()))
                        .map(Hour::series)
                        .collect(Collectors.toCollection(TreeSet::new)));
        return fresh;
    }

    /** One probe of the index for each series and hour. For samples that come in time order, it finds nothing. */
    private void findStored(List<Hour> day, Map<Place, Row> stored) throws SQLException {
        long from = day.stream().mapToLong(Hour::first).min().orElseThrow();
        long last = day.stream().mapToLong(Hour::last).max().orElseThrow();
        Set<Place> wanted = null;
        try (ResultSet found = session.query(
                "select " + Row.COLUMNS + " from unnest(?::bigint[], ?::timestamptz[], ?::timestamptz[]) t(id, a, b),"
                        + " lateral (select * from tagwell.samples where series = id and time between a and b and "
                        + Sql.within(from, last + 1) + " offset 0) s",
                day.stream().mapToLong(Hour::key).toArray(),
                day.stream().map(hour -> Sql.timeText(hour.first())).toArray(String[]::new),
                day.stream().map(hour -> Sql.timeText(hour.last())).toArray(String[]::new))) {
            while (found.next()) {
                wanted = wanted == null ? placesOf(day) : wanted;
                Place place = new Place(found.getLong(1), Sql.micros(found, 2));
                if (wanted.contains(place)) {
                    stored.put(place, Row.read(found, session, SAMPLES));
                }
            }
        }
    }

    private static Set<Place> placesOf(Collection<Hour> hours) {
        return hours.stream()
                .flatMap(hour -> hour.rows.stream().map(row -> new Place(hour.key, row.time())))
                .collect(Collectors.toSet());
    }

    private long write(List<Hour> hours, Map<Place, Row> stored) throws SQLException {
        List<Row> latest = new ArrayList<>();
        long added = 0;
        for (Hour hour : hours) {
            List<Row> versions = new ArrayList<>();
            for (int i = 0; i < hour.rows.size(); i++) {
                Row row = hour.rows.get(i);
                if (versions.isEmpty() || !row.repeats(versions.get(versions.size() - 1))) {
                    versions.add(row);
                }
                if (i + 1 == hour.rows.size() || !row.isVersionOf(hour.rows.get(i + 1))) {
                    Row before = stored.isEmpty() ? null : stored.get(new Place(hour.key, row.time()));
                    added += before == null ? add(hour.key, 0, versions, latest) : supersede(before, versions, latest);
                    versions.clear();
                }
            }
        }
        superseded.send();
        sendDeletes();
        CopyIn samples = new CopyIn(session, SAMPLES);
        for (Row row : latest) {
            row.writeTo(samples, row.series(), row.revision());
        }
        samples.send();
        return added;
    }

    private int supersede(Row before, List<Row> versions, List<Row> latest) throws SQLException {
        List<Row> news = versions.subList(versions.get(0).repeats(before) ? 1 : 0, versions.size());
        if (news.isEmpty() || (skipsKnownEndings && endsWith(before, versions))) {
            return 0;
        }
        before.writeTo(superseded, before.series(), before.revision());
        // With constants, TimescaleDB decompresses only the batch that has the row.
        deletes.add("delete from tagwell.samples where series = '" + before.series() + "' and time = "
                + Sql.time(before.time()));
        if (deletes.size() == DELETES_AT_ONCE) {
            sendDeletes();
        }
        return add(before.series(), before.revision() + 1, news, latest);
    }

    private void sendDeletes() throws SQLException {
        if (!deletes.isEmpty()) {
            session.execute(String.join(";", deletes));
            deletes.clear();
        }
    }

    private int add(long key, int firstRevision, List<Row> versions, List<Row> latest) throws SQLException {
        int last = versions.size() - 1;
        for (int i = 0; i < last; i++) {
            versions.get(i).writeTo(superseded, key, firstRevision + i);
        }
        Row row = versions.get(last);
        latest.add(new Row(key, row.time(), firstRevision + last, row.value(), row.quality()));
        return versions.size();
    }

    private boolean endsWith(Row last, List<Row> versions) throws SQLException {
        int earlier = versions.size() - 1;
        if (earlier > last.revision() || !last.repeats(versions.get(earlier))) {
            return false;
        }
        List<Row> known = session.list(
                row -> Row.read(row, session, SUPERSEDED),
                "select " + Row.COLUMNS + " from tagwell.superseded where series = ? and time = "
                        + Sql.time(last.time()) + " order by revision desc limit " + earlier,
                last.series());
        Collections.reverse(known);
        return known.size() == earlier
                && IntStream.range(0, earlier).allMatch(i -> known.get(i).repeats(versions.get(i)));
    }
}
