package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection, and the SQL that its kind of database speaks. One thread uses it; any may {@link #abort} it. */
abstract class Database implements AutoCloseable {
    /** A name under which a column of the input is read. */
    record Alias(int column, String name) {}

    /** @param type null if only the database can convert to it */
    record TableColumn(String name, @Nullable SqlType type) {}

    /**
     * An update by key of the table {@code t} from the source {@code s}, in parts for each dialect to arrange.
     *
     * @param changes each quoted column's new value
     */
    record Upsert(
            String table, String source, String match, Map<String, String> changes, String columns, String values) {
        String assignments(String prefix) {
            return changes.entrySet().stream()
                    .map(each -> prefix + each.getKey() + " = " + each.getValue())
                    .collect(Collectors.joining(", "));
        }

        String insertMissing() {
            return "INSERT INTO %s (%s) SELECT %s FROM %s AS s WHERE NOT EXISTS (SELECT 1 FROM %s AS t WHERE %s)"
                    .formatted(table, columns, values, source, table, match);
        }

        String merge(String hint) {
            return "MERGE INTO " + table + hint + " AS t USING " + source + " AS s ON " + match
                    + (changes.isEmpty() ? "" : " WHEN MATCHED THEN UPDATE SET " + assignments(""))
                    + " WHEN NOT MATCHED THEN INSERT (" + columns + ") VALUES (" + values + ");";
        }
    }

    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

    /** What the server has, past the command timeout, to say that it gave up. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    final Vendor vendor;
    final Connection connection;
    final int timeoutSeconds;

    Database(Vendor vendor, Connection connection, Duration timeout) {
        this.vendor = vendor;
        this.connection = connection;
        timeoutSeconds = (int) timeout.plusMillis(999).toSeconds();
    }

    abstract String typeName(SqlType type);

    /** A table expression with the input's columns, which reads the {@link #parameters}. */
    abstract String rows(Input input);

    /** @param copies how many times they will be bound */
    abstract List<Object> parameters(Input input, int copies) throws SQLException;

    abstract List<String> statements(Upsert upsert);

    /** Turns a column of {@link #rows} into its type. */
    String read(String column, SqlType type) {
        return column;
    }

    /** The type of each of a primary key's text columns, of which it has this many. */
    String keyTextType(int count) {
        return typeName(SqlType.TEXT);
    }

    String shortTextType(int length) {
        return "varchar(" + length + ")";
    }

    /** What follows a comparison of text, to make it exact. */
    String exactly() {
        return "";
    }

    String createTable(TableName table, List<String> columns, List<String> key) {
        return "CREATE TABLE " + table.quoted() + " (" + String.join(", ", columns)
                + (key.isEmpty() ? "" : ", " + primaryKey() + " (" + String.join(", ", key) + ")") + ")";
    }

    String primaryKey() {
        return "PRIMARY KEY";
    }

    /** @throws SetupException if a write to it could not be rolled back */
    void demandTransactions(TableName table) throws SQLException, SetupException {}

    /** Raises now what would otherwise be raised by the commit. */
    void checkConstraints() throws SQLException {}

    void limit(Statement statement) throws SQLException {
        statement.setQueryTimeout(timeoutSeconds);
    }

    /** Looks at a statement's result for a loss that the database has let pass. */
    void inspect(Statement statement) throws SQLException {}

    /** @throws SQLException if the failure has taken the whole transaction with it */
    void rollBackTo(Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
        release(savepoint);
    }

    void release(Savepoint savepoint) throws SQLException {
        connection.releaseSavepoint(savepoint);
    }

    /** Returns once the transaction is durable. */
    void commit() throws SQLException {
        connection.commit();
    }

    /** Sets the session up, or closes the connection. */
    final Database begin(String... settings) throws SQLException {
        try {
            connection.setNetworkTimeout(
                    Runnable::run, (int) GRACE.plusSeconds(timeoutSeconds).toMillis());
            connection.setAutoCommit(false);
            for (String setting : settings) {
                execute(setting);
            }
            commit();
            return this;
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    /** How long a server should keep the locks of a client that has gone silent. */
    final int abandonedAfterSeconds() {
        return timeoutSeconds + 60;
    }

    final Fault classify(SQLException error) {
        return vendor.classify(error);
    }

    final boolean isRowFault(SQLException error) {
        return error instanceof RefusedException || classify(error) == Fault.ROW;
    }

    /** A parenthesised SELECT of the input. */
    final String source(Input input, List<Alias> aliases) {
        return aliases.stream()
                .map(alias -> read(
                                "u." + Input.column(alias.column()),
                                input.vectors().get(alias.column()).type()) + " AS " + vendor.quote(alias.name()))
                .collect(Collectors.joining(", ", "(SELECT ", " FROM " + rows(input) + ")"));
    }

    /** Runs SQL in which the input's source stands this many times. */
    final void execute(String sql, Input input, int copies) throws SQLException {
        execute(
                sql,
                Collections.nCopies(copies, parameters(input, copies)).stream()
                        .flatMap(List::stream)
                        .toArray());
    }

    /** Gives the number of rows that its first statement changed. */
    final int execute(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            boolean isQuery = statement.execute();
            int changed = statement.getUpdateCount();
            inspect(statement);
            // A later statement's error shows only when its result is reached.
            while (isQuery || statement.getUpdateCount() != -1) {
                if (isQuery) {
                    readToEnd(statement.getResultSet());
                }
                isQuery = statement.getMoreResults();
            }
            return changed;
        }
    }

    /** With OUTPUT, SQL Server's error comes among the rows, and its driver drops one among rows that were not read. */
    private static void readToEnd(ResultSet results) throws SQLException {
        while (results.next()) {
            // Only an error matters.
        }
    }

    /** The rows of a query, as text. A null is empty. */
    final List<List<String>> query(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet results = statement.executeQuery()) {
            List<List<String>> rows = new ArrayList<>();
            while (results.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(results.getString(column), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** A table's columns by name, in any case; none if it is missing. Not for use within a transaction. */
    final Map<String, TableColumn> columnsOf(TableName table) throws SQLException {
        Map<String, TableColumn> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try (PreparedStatement statement = prepare("SELECT * FROM " + table.quoted() + " WHERE 1 = 0");
                ResultSet results = statement.executeQuery()) {
            ResultSetMetaData described = results.getMetaData();
            for (int at = 1; at <= described.getColumnCount(); at++) {
                columns.put(
                        described.getColumnLabel(at),
                        new TableColumn(
                                described.getColumnLabel(at),
                                SqlType.of(described, at).orElse(null)));
            }
        } catch (SQLException e) {
            if (classify(e) != Fault.MISSING_TABLE) {
                throw e;
            }
        }
        connection.rollback();
        return columns;
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        try {
            limit(statement);
            for (int at = 0; at < parameters.length; at++) {
                statement.setObject(at + 1, parameters[at]);
            }
            return statement;
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    /** Ends whatever is being done, without a word to the server. */
    void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            // It was broken already, and the server rolls back what was not committed.
        }
    }
}
