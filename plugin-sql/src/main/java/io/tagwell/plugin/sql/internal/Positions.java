package io.tagwell.plugin.sql.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The table in which {@code ExactlyOnce} keeps the last position of each lane. */
final class Positions {
    private static final String NAME = "tagwell_positions";
    private static final int FORMAT = 1;

    private final Database database;

    /** What the table holds, as far as this connection knows. */
    private final Map<String, Optional<String>> known = new HashMap<>();

    Positions(Database database) {
        this.database = database;
    }

    Optional<Position> read(Lane lane) throws SQLException, SetupException {
        TableName table = new TableName(database.vendor, List.of(database.vendor.fold(NAME)));
        if (known.isEmpty() && database.columnsOf(table).isEmpty()) {
            database.execute(database.createTable(
                    table,
                    List.of(
                            "lane " + database.shortTextType(36) + " NOT NULL",
                            "format_version int NOT NULL",
                            "last_position " + database.shortTextType(64) + " NOT NULL"),
                    List.of("lane")));
        }
        Optional<List<String>> row =
                database
                        .query("SELECT format_version, last_position FROM " + NAME + " WHERE lane = ?", lane.id())
                        .stream()
                        .findFirst();
        database.commit();
        if (row.isPresent() && Integer.parseInt(row.get().get(0)) > FORMAT) {
            throw new SetupException(NAME + " was written by a newer version of the SQL plugin");
        }
        Optional<String> text = row.map(columns -> columns.get(1));
        known.put(lane.id(), text);
        return text.flatMap(Position::parse);
    }

    /** Makes sure that the lane has been read. Not for use within a transaction. */
    void prepare(Lane lane) throws SQLException, SetupException {
        if (!known.containsKey(lane.id())) {
            read(lane);
        }
    }

    /**
     * Moves the lane within the open transaction, from where it was read. A commit whose connection was lost may take
     * effect after that reading: this then waits for its lock, and fails.
     */
    void advance(Batch batch) throws SQLException, UnavailableException {
        String lane = batch.lane().id();
        String next = batch.lastPosition().toString();
        Optional<String> last = requireNonNull(known.get(lane));
        int changed;
        try {
            changed = last.isEmpty()
                    ? database.execute(
                            "INSERT INTO " + NAME + " (lane, format_version, last_position) VALUES (?, ?, ?)",
                            lane,
                            FORMAT,
                            next)
                    : database.execute(
                            "UPDATE " + NAME + " SET last_position = ? WHERE lane = ? AND last_position = ?",
                            next,
                            lane,
                            last.get());
        } catch (SQLException e) {
            if (!database.isRowFault(e)) {
                throw e;
            }
            changed = 0;
        }
        if (changed == 0) {
            throw new UnavailableException(
                    "Another connection has moved the position in " + NAME + ", so it is read again");
        }
    }

    void committed(Batch batch) {
        known.put(batch.lane().id(), Optional.of(batch.lastPosition().toString()));
    }
}
