package io.tagwell.engine.catalog;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * The tables of one database. Its version is the number of steps that it has had. Add steps at the end. H2 commits each
 * DDL statement alone, so a step must bear being run again after a crash.
 */
public record Schema(String name, List<String> steps) {
    public static final Schema EVENTS = new Schema("catalog", List.of("""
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
            """));

    /** A file of its own, which is written only when access changes, and is absent until then. */
    public static final Schema ACCESS = new Schema("access", List.of("""
            CREATE TABLE IF NOT EXISTS revision (number BIGINT NOT NULL);
            CREATE TABLE IF NOT EXISTS workspaces (id VARCHAR PRIMARY KEY, name VARCHAR NOT NULL);
            CREATE TABLE IF NOT EXISTS clients (
                id VARCHAR PRIMARY KEY,
                identity UUID NOT NULL,
                name VARCHAR NOT NULL,
                workspace VARCHAR,
                publish VARCHAR ARRAY NOT NULL,
                subscribe VARCHAR ARRAY NOT NULL,
                enabled BOOLEAN NOT NULL,
                secret_hash VARCHAR NOT NULL,
                generation BIGINT NOT NULL,
                created_millis BIGINT NOT NULL)
            """, """
            CREATE TABLE IF NOT EXISTS users (
                name VARCHAR PRIMARY KEY,
                role VARCHAR NOT NULL,
                workspace VARCHAR,
                enabled BOOLEAN NOT NULL,
                password_hash VARCHAR,
                generation BIGINT NOT NULL,
                signed_in_millis BIGINT);
            CREATE TABLE IF NOT EXISTS tokens (
                id VARCHAR PRIMARY KEY,
                name VARCHAR NOT NULL,
                role VARCHAR NOT NULL,
                workspace VARCHAR,
                secret_hash VARCHAR NOT NULL,
                created_millis BIGINT NOT NULL);
            CREATE TABLE IF NOT EXISTS sessions (
                secret_hash VARCHAR PRIMARY KEY,
                user_key VARCHAR NOT NULL,
                generation BIGINT NOT NULL,
                csrf_token VARCHAR NOT NULL,
                begun_millis BIGINT NOT NULL,
                used_millis BIGINT NOT NULL)
            """));

    void apply(Connection connection) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS schema_version (version INT PRIMARY KEY)");
            long version = Sql.number(connection, "SELECT MAX(version) FROM schema_version");
            if (version > steps.size()) {
                throw new IOException("The catalog has schema version " + version
                        + ", from a newer Tagwell. This one reads up to " + steps.size() + ", and leaves it as it is");
            }
            for (int step = (int) version; step < steps.size(); step++) {
                statement.execute(steps.get(step));
                statement.execute("INSERT INTO schema_version SELECT COUNT(*) + 1 FROM schema_version");
                connection.commit();
            }
        }
    }
}
