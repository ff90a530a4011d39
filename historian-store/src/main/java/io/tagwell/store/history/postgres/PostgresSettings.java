package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Pace;
import java.time.Duration;

/**
 * Where history's database is, and how it is used.
 *
 * @param password empty for none
 * @param hotWindow how long TimescaleDB leaves samples uncompressed
 */
public record PostgresSettings(
        Address address, String password, Duration chunkInterval, Duration hotWindow, int maxConnections) {
    /** One each to write, to watch the server, to import, and for each {@link Pace} of reading. */
    public static final int MIN_CONNECTIONS = 7;

    /** As PostgreSQL's {@code sslmode}. */
    public enum SslMode {
        DISABLE,
        REQUIRE,
        VERIFY_FULL
    }

    /** Everything that decides where the password goes. */
    public record Address(String host, int port, String database, SslMode sslMode, String username) {
        @Override
        public String toString() {
            return server() + "/" + database;
        }

        String server() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    public PostgresSettings withPassword(String other) {
        return new PostgresSettings(address, other, chunkInterval, hotWindow, maxConnections);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return address.toString();
    }
}
