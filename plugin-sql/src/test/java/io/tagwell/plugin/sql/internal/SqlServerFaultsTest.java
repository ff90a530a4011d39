package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.plugin.sql.fixture.DatabaseServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlServerFaultsTest {
    @ParameterizedTest
    @CsvSource({
        "244, a text overflows a smallint, ROW",
        "8169, a text is no GUID, ROW",
        "3609, a trigger rolls back, ROW",
        "51000, a trigger throws, ROW",
        "8116, a function is given text, TYPE_MISMATCH",
        "18487, the password has expired, SETUP",
        "0, AADSTS7000215: the secret is wrong, SETUP",
        "1105, the filegroup is full, OUTAGE",
        "9002, the log is full, OUTAGE",
        "3906, the database is read-only, OUTAGE",
        "1205, a deadlock, OUTAGE",
        "49918, Azure has too few resources, OUTAGE"
    })
    void onlyWhatARowCausesSetsItAside(int number, String message, Fault fault) {
        assertThat(SqlServerFaults.classify(new SQLException(message, "S0001", number)))
                .isEqualTo(fault);
    }

    /** A lazy H2 also fails only when the row at fault is read, as SQL Server does for a statement with OUTPUT. */
    @Test
    void anErrorAmongTheRowsThatAStatementReturnsIsNotPassedOver() throws Exception {
        try (Connection lazy = DatabaseServer.connectTo("jdbc:h2:mem:;LAZY_QUERY_EXECUTION=1")) {
            Database database = new SqlServerDatabase(lazy, Duration.ofMinutes(1));
            assertThatThrownBy(() -> database.execute("SELECT 1 / (5 - X) FROM SYSTEM_RANGE(1, 9)"))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("Division by zero");
        }
    }
}
