package io.tagwell.plugin.sql.internal;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs when the variable holds a JDBC URL whose login may create databases. */
@EnabledIfEnvironmentVariable(named = "TAGWELL_TEST_SQLSERVER", matches = ".+")
class SqlServerTest extends SqlContract {
    SqlServerTest() {
        super(Vendor.SQL_SERVER);
    }
}
