package io.tagwell.store.history.postgres;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a database is, as far as history cares.
 *
 * @param timescaleDb the extension's version, or null if it is not installed in this database
 * @param compresses whether it has compression and continuous aggregates, which the Apache edition lacks
 */
public record Server(String postgreSql, @Nullable String timescaleDb, boolean compresses) {
    /** @param mark null if it has no history yet */
    public record Checked(Server server, @Nullable Mark mark) {}

    /** Changes nothing, and throws if this hub could not keep its history there. */
    public static Checked check(PostgresSettings settings, Writer writer) throws IOException {
        try (Session session = Session.open(settings)) {
            Optional<Ledger> ledger = Schema.inspect(session, settings);
            if (ledger.isPresent()) {
                ledger.get().requireFreeFor(writer, settings);
            } else {
                // Tried, to tell what opening would find. It is rolled back with the rest.
                Timescale.install(session);
            }
            return new Checked(of(session), ledger.map(Ledger::mark).orElse(null));
        } catch (SQLException e) {
            throw Session.failure(settings, e);
        }
    }

    static Server of(Session session) throws SQLException {
        return session.list(
                        row -> new Server(
                                row.getString(1), row.getString(2), row.getString(2) != null && row.getBoolean(3)),
                        """
                        select split_part(current_setting('server_version'), ' ', 1),
                            (select extversion from pg_extension where extname = 'timescaledb'),
                            current_setting('timescaledb.license', true) = 'timescale'""")
                .get(0);
    }
}
