package io.tagwell.engine.catalog;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The catalog's schema. Its version is the number of steps that it has had. */
final class Migrations {
    /** Add steps at the end. H2 commits each DDL statement alone, so a step must bear being run again after a crash. */
    private static final List<String> STEPS = List.of("""
            CREATE TABLE IF NOT EXISTS events (
                id BIGINT PRIMARY KEY,
                time_micros BIGINT NOT NULL,
                kind VARCHAR NOT NULL,
                severity VARCHAR NOT NULL,
                subject VARCHAR NOT NULL,
                message VARCHAR NOT NULL,
                occurrences BIGINT NOT NULL);
            CREATE INDEX IF NOT EXISTS events_by_kind ON events (kind, id DESC);
            CREATE INDEX IF NOT EXISTS events_by_subject ON events (subject, id DESC)
            """);

    private Migrations() {}

    static void apply(Connection connection) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS schema_version (version INT PRIMARY KEY)");
            int version;
            try (ResultSet newest = statement.executeQuery("SELECT COALESCE(MAX(version), 0) FROM schema_version")) {
                newest.next();
                version = newest.getInt(1);
            }
            if (version > STEPS.size()) {
                throw new IOException("The catalog has schema version " + version
                        + ", from a newer Tagwell. This one reads up to " + STEPS.size() + ", and leaves it as it is");
            }
            for (int step = version; step < STEPS.size(); step++) {
                statement.execute(STEPS.get(step));
                statement.execute("INSERT INTO schema_version SELECT COUNT(*) + 1 FROM schema_version");
                connection.commit();
            }
        }
    }
}
