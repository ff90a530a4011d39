package io.tagwell.plugin.sql.internal;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tagwell.api.SetupException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** SQL Server 2016 or later and Azure SQL, which take the rows as JSON. */
final class SqlServerDatabase extends Database {
    private static final DateTimeFormatter TIMES =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final String BINARY_TEXT = " COLLATE Latin1_General_100_BIN2";

    /** A nonclustered index's key has 1,700 bytes. */
    private static final int KEY_CHARACTERS = 820;

    SqlServerDatabase(Connection connection, Duration timeout) {
        super(Vendor.SQL_SERVER, connection, timeout);
    }

    static Database open(SqlServerEndpoint endpoint, Duration timeout) throws SQLException, SetupException {
        Driver driver = driver();
        Properties properties = endpoint.properties();
        endpoint.rest().moveRest(properties, driver, endpoint.url());
        properties.putIfAbsent("applicationName", "Tagwell");
        properties.putIfAbsent("loginTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()));
        properties.putIfAbsent(
                "socketTimeout", Long.toString(CONNECT_TIMEOUT.multipliedBy(2).toMillis()));
        properties.setProperty("connectRetryCount", "0");
        properties.setProperty("sendStringParametersAsUnicode", "true");
        Connection connection;
        try {
            connection = driver.connect(endpoint.url(), properties);
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).matches("(?s).*(Kerberos|[Ii]ntegrated authentication).*")
                    && !properties.containsKey("password")) {
                throw new SetupException(
                        "The hub has no Kerberos ticket that the server takes. Add User ID=DOMAIN\\name;Password=secret"
                                + " for NTLM, or User ID=name@REALM;Password=secret for Kerberos. " + e.getMessage(),
                        e);
            }
            throw e;
        }
        // Without the first, text that is too long is cut; with NOCOUNT, no UPDATE says what it changed.
        return new SqlServerDatabase(connection, timeout)
                .beginPlainly("SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET NOCOUNT OFF; SET XACT_ABORT OFF");
    }

    /** In a prepared statement, a setting would end with the statement. */
    private Database beginPlainly(String settings) throws SQLException, SetupException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(settings);
            demandOpenJson();
        } catch (SQLException | SetupException e) {
            close();
            throw e;
        }
        return begin();
    }

    /** Without it, every statement would fail as if its syntax were wrong. */
    private void demandOpenJson() throws SQLException, SetupException {
        List<List<String>> old =
                query("SELECT name FROM sys.databases WHERE name = DB_NAME() AND compatibility_level < 130");
        if (!old.isEmpty()) {
            throw new SetupException(
                    "The database is too old for OPENJSON. On SQL Server 2016 or later, run ALTER DATABASE "
                            + vendor.quote(old.get(0).get(0)) + " SET COMPATIBILITY_LEVEL = 130");
        }
    }

    /** The driver registers itself as it is loaded, which would keep this bundle's classes for ever. */
    private static synchronized Driver driver() throws SQLException {
        SQLServerDriver.deregister();
        return new SQLServerDriver();
    }

    @Override
    String typeName(SqlType type) {
        return switch (type) {
            case BOOLEAN -> "bit";
            case INTEGER -> "int";
            case BIGINT -> "bigint";
            case WHOLE_DECIMAL -> "decimal(20,0)";
            case DECIMAL -> "decimal(38,18)";
            case REAL -> "real";
            case DOUBLE -> "float";
            case TEXT -> "nvarchar(max)";
            case TIME -> "datetime2(6)";
            case BYTES -> "varbinary(max)";
        };
    }

    @Override
    String keyTextType(int count) {
        return "nvarchar(" + KEY_CHARACTERS / count + ")" + BINARY_TEXT;
    }

    /** A parameter is Unicode. Compared with a varchar it would scan, and wait for the locks on every other row. */
    @Override
    String shortTextType(int length) {
        return "nvarchar(" + length + ")";
    }

    @Override
    String exactly() {
        return BINARY_TEXT;
    }

    @Override
    String primaryKey() {
        return "PRIMARY KEY NONCLUSTERED";
    }

    /** OPENJSON finds each column's key by its name, and reads Base64 into a binary column. */
    @Override
    String rows(Input input) {
        return "OPENJSON(?) WITH (" + input.describe((column, type) -> column + " " + typeName(type)) + ") AS u";
    }

    @Override
    List<Object> parameters(Input input, int copies) throws SQLException {
        return List.of(new JsonInput(TIMES, 20, 18).write(input));
    }

    @Override
    List<String> statements(Upsert upsert) {
        return List.of(upsert.merge(" WITH (HOLDLOCK)"));
    }

    /** The driver sends {@code IF @@TRANCOUNT > 0 ROLLBACK TRAN}, which is silent when no transaction is left. */
    @Override
    void rollBackTo(Savepoint savepoint) throws SQLException {
        if (query("SELECT @@TRANCOUNT").get(0).get(0).equals("0")) {
            throw new SQLException("The server has rolled the whole transaction back");
        }
        super.rollBackTo(savepoint);
    }

    @Override
    void release(Savepoint savepoint) {
        // SQL Server has no such statement.
    }
}
