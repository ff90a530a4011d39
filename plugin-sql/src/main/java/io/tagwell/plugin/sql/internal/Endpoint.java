package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;

/** A connection string that has been understood. */
interface Endpoint {
    /** @param timeout for each statement */
    Database open(Duration timeout, Path home) throws SQLException, SetupException, IOException;

    /** Connects, and changes nothing. */
    default void check(Duration timeout, Path home) throws SQLException, SetupException, IOException {
        open(timeout, home).close();
    }
}
