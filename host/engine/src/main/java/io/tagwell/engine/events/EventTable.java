package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.catalog.Catalog;
import io.tagwell.engine.catalog.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The events in the catalog. One thread at a time. */
final class EventTable {
    /** Each kind has its own room, so that errors never push out the audit trail. */
    static final int KEPT_PER_KIND = 20_000;

    /** Finding the oldest to keep walks the index, so it is done only after this many more. */
    static final int TRIM_EVERY = 1000;

    private final Catalog catalog;
    private int sinceTrim = TRIM_EVERY;

    EventTable(Catalog catalog) {
        this.catalog = catalog;
    }

    long newestId() throws IOException {
        return catalog.read(connection -> Sql.number(connection, "SELECT MAX(id) FROM events"));
    }

    /** May be repeated with the same events after a failure. */
    void add(List<Event> events) throws IOException {
        boolean trim = sinceTrim + events.size() >= TRIM_EVERY;
        catalog.write(connection -> {
            merge(connection, events);
            if (trim) {
                trim(connection);
            }
            return true;
        });
        sinceTrim = trim ? 0 : sinceTrim + events.size();
    }

    /** Newest first. */
    List<Event> find(EventQuery query) throws IOException {
        StringBuilder sql = new StringBuilder(
                "SELECT id, time_micros, kind, severity, subject, message, occurrences FROM events WHERE id < ?");
        List<Object> parameters = new ArrayList<>();
        parameters.add(Objects.requireNonNullElse(query.beforeId(), Long.MAX_VALUE));
        if (query.subject() != null) {
            sql.append(" AND subject = ?");
            parameters.add(query.subject());
        }
        if (query.kind() != null) {
            sql.append(" AND kind = ?");
            parameters.add(query.kind().name());
        }
        sql.append(" ORDER BY id DESC FETCH FIRST ? ROWS ONLY");
        parameters.add(query.limit());
        return catalog.read(
                connection -> Sql.list(connection, EventTable::eventIn, sql.toString(), parameters.toArray()));
    }

    private static Event eventIn(ResultSet row) throws SQLException {
        return new Event(
                row.getLong("id"),
                Micros.toInstant(row.getLong("time_micros")),
                Events.Kind.valueOf(row.getString("kind")),
                Severity.valueOf(row.getString("severity")),
                row.getString("subject"),
                row.getString("message"),
                row.getLong("occurrences"));
    }

    private static void merge(Connection connection, List<Event> events) throws SQLException {
        try (PreparedStatement merge = connection.prepareStatement(
                "MERGE INTO events (id, time_micros, kind, severity, subject, message, occurrences) KEY (id) VALUES (?, ?, ?, ?, ?, ?, ?)")) {
            for (Event event : events) {
                merge.setLong(1, event.id());
                merge.setLong(2, Micros.of(event.time()));
                merge.setString(3, event.kind().name());
                merge.setString(4, event.severity().name());
                merge.setString(5, event.subject());
                merge.setString(6, event.message());
                merge.setLong(7, event.occurrences());
                // In a JDBC batch, H2 would go on after a failure and chain an exception for each row.
                merge.executeUpdate();
            }
        }
    }

    /** Two statements, since H2 would run a subquery again for each row that it deletes. */
    private static void trim(Connection connection) throws SQLException {
        for (Events.Kind kind : Events.Kind.values()) {
            long newestSurplus = Sql.number(
                    connection,
                    "SELECT id FROM events WHERE kind = ? ORDER BY kind, id DESC OFFSET ? ROWS FETCH FIRST ROW ONLY",
                    kind.name(),
                    KEPT_PER_KIND);
            if (newestSurplus > 0) {
                Sql.run(connection, "DELETE FROM events WHERE kind = ? AND id <= ?", kind.name(), newestSurplus);
            }
        }
    }
}
