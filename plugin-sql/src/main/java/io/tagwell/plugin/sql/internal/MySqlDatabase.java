package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.mariadb.jdbc.NonRegisteringDriver;

/** MySQL 8 and MariaDB 10.6 or later, which take the rows as JSON. */
final class MySqlDatabase extends Database {
    private static final DateTimeFormatter TIMES =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** Exact, and comparable with a column of any other collation. */
    private static final String BINARY_TEXT = " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";

    private static final int KEY_CHARACTERS = 750;

    /** A value was changed to fit, as under INSERT IGNORE. */
    private static final Set<String> LOSSES = Set.of("1048", "1263", "1264", "1265", "1292", "1366", "1406");

    private long packetBytes;

    private MySqlDatabase(Connection connection, Duration timeout) {
        super(Vendor.MYSQL, connection, timeout);
    }

    static Database open(MySqlEndpoint endpoint, Duration timeout) throws SQLException, SetupException {
        Driver driver = new NonRegisteringDriver();
        Properties properties = endpoint.properties();
        endpoint.rest().moveRest(properties, driver, endpoint.url());
        properties.putIfAbsent("connectTimeout", Long.toString(CONNECT_TIMEOUT.toMillis()));
        properties.setProperty("allowMultiQueries", "true");
        properties.setProperty("allowLocalInfile", "false");
        properties.setProperty("transactionReplay", "false");
        properties.setProperty("pool", "false");
        MySqlDatabase database = new MySqlDatabase(connect(driver, endpoint.url(), properties), timeout);
        database.begin(
                "SET time_zone = '+00:00', sql_mode = CONCAT_WS(',', NULLIF(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', ''), ''), 'STRICT_ALL_TABLES'), "
                        + "sql_notes = 0, innodb_lock_wait_timeout = %1$d, lock_wait_timeout = %1$d, wait_timeout = %2$d /*M! , max_statement_time = %1$d, max_error_count = 65535 */"
                                .formatted(database.timeoutSeconds, database.abandonedAfterSeconds()));
        return database;
    }

    private static Connection connect(Driver driver, String url, Properties properties)
            throws SQLException, SetupException {
        boolean preferred = MySqlEndpoint.PREFERRED.equals(properties.getProperty("sslMode"));
        if (preferred) {
            properties.setProperty("sslMode", "trust");
        }
        try {
            return driver.connect(url, properties);
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).matches("(?is).*(ssl|tls) (is )?not enabled.*")) {
                throw e;
            } else if (!preferred) {
                throw new SetupException(
                        "The server does not offer TLS. Switch it on there, or write SslMode=Disabled to do without",
                        e);
            }
            properties.setProperty("sslMode", "disable");
            return driver.connect(url, properties);
        }
    }

    @Override
    String typeName(SqlType type) {
        return switch (type) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "INT";
            case BIGINT -> "BIGINT";
            case WHOLE_DECIMAL -> "DECIMAL(20)";
            case DECIMAL -> "DECIMAL(65,30)";
            case REAL -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case TEXT -> "LONGTEXT" + BINARY_TEXT;
            case TIME -> "DATETIME(6)";
            case BYTES -> "LONGBLOB";
        };
    }

    @Override
    String keyTextType(int count) {
        return "VARCHAR(" + KEY_CHARACTERS / count + ")" + BINARY_TEXT;
    }

    @Override
    String createTable(TableName table, List<String> columns, List<String> key) {
        return super.createTable(table, columns, key) + " ENGINE = InnoDB";
    }

    @Override
    String rows(Input input) {
        return "JSON_TABLE(?, '$[*]' COLUMNS ("
                + input.describe((column, type) -> column + " " + typeName(type == SqlType.BYTES ? SqlType.TEXT : type)
                        + " PATH '$." + column + "' ERROR ON ERROR")
                + ")) AS u";
    }

    @Override
    String read(String column, SqlType type) {
        return type == SqlType.BYTES ? "FROM_BASE64(" + column + ")" : column;
    }

    @Override
    List<Object> parameters(Input input, int copies) throws SQLException {
        if (packetBytes == 0) {
            packetBytes =
                    Long.parseLong(query("SELECT @@max_allowed_packet").get(0).get(0));
        }
        String json = new JsonInput(TIMES, 35, 30).write(input);
        // The server would drop the connection. Each character is counted as the driver sends it, and the statement
        // generously.
        long bytes = json.chars()
                .mapToLong(each -> each >= 0x800 ? 3 : each >= 0x80 || "\"'\\".indexOf(each) >= 0 ? 2 : 1)
                .sum();
        if ((bytes + 512L * input.vectors().size()) * copies + packetBytes / 16 > packetBytes) {
            throw new RefusedException(
                    "The row is too large for the server's max_allowed_packet of " + packetBytes + " bytes");
        }
        return List.of(json);
    }

    /** ON DUPLICATE KEY would go by any unique index, and with none would only ever insert. */
    @Override
    List<String> statements(Upsert upsert) {
        String update = "UPDATE " + upsert.table() + " AS t JOIN " + upsert.source() + " AS s ON " + upsert.match()
                + " SET " + upsert.assignments("t.");
        return upsert.changes().isEmpty() ? List.of(upsert.insertMissing()) : List.of(update, upsert.insertMissing());
    }

    @Override
    void demandTransactions(TableName table) throws SQLException, SetupException {
        List<String> parts = table.parts();
        List<List<String>> engines = query(
                "SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine"
                        + " WHERE e.transactions = 'NO' AND t.table_schema = ? AND t.table_name = ?",
                parts.size() > 1 ? parts.get(0) : Objects.toString(connection.getCatalog(), ""),
                parts.get(parts.size() - 1));
        if (!engines.isEmpty()) {
            throw new SetupException(
                    "The table " + table + " uses " + engines.get(0).get(0)
                            + ", which cannot roll a batch back. Run ALTER TABLE " + table + " ENGINE = InnoDB");
        }
    }

    @Override
    void limit(Statement statement) {
        // The session has the limits. For MySQL, the driver's own would start a thread that never ends.
    }

    @Override
    void inspect(Statement statement) throws SQLException {
        if (statement.getWarnings() == null) {
            return;
        }
        long raised = Long.parseLong(query("SHOW COUNT(*) WARNINGS").get(0).get(0));
        // JDBC does not tell a warning from a note, such as that a decimal was rounded to its column's scale.
        List<List<String>> kept = query("SHOW WARNINGS");
        for (List<String> warning : kept) {
            if (warning.get(0).equals("Warning") && LOSSES.contains(warning.get(1))) {
                throw new RefusedException(warning.get(2));
            }
        }
        if (raised > kept.size()) {
            // The rows are then tried in halves, whose warnings fit.
            throw new RefusedException(
                    "There are more warnings than max_error_count keeps, so a value may have been cut");
        }
    }
}
