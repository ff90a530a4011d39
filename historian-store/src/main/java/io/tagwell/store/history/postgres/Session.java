package io.tagwell.store.history.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** One connection, which is always in a transaction. One thread at a time, but any may {@link #abort} it. */
final class Session implements AutoCloseable {
    static final Duration ANSWER_TIME = Duration.ofSeconds(10);

    /** A backstop: a server that stops answering is noticed much sooner, on another connection. */
    private static final Duration STATEMENT_TIME = Duration.ofHours(1);

    private static final int FETCH_ROWS = 1024;

    interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    private Session(Connection connection) {
        this.connection = connection;
    }

    static Session open(PostgresSettings settings) throws SQLException {
        PostgresSettings.Address address = settings.address();
        Properties properties = new Properties();
        properties.setProperty("user", address.username());
        properties.setProperty("password", settings.password());
        properties.setProperty(
                "sslmode", address.sslMode().name().toLowerCase(Locale.ROOT).replace('_', '-'));
        if (address.sslMode() == PostgresSettings.SslMode.VERIFY_FULL) {
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        properties.setProperty("gssEncMode", "disable");
        properties.setProperty("ApplicationName", "Tagwell historian");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty("connectTimeout", Long.toString(ANSWER_TIME.toSeconds()));
        properties.setProperty("socketTimeout", Long.toString(ANSWER_TIME.toSeconds()));
        String url = "jdbc:postgresql://" + address.server() + "/" + URLEncoder.encode(address.database(), UTF_8);
        Session session = new Session(requireNonNull(new Driver().connect(url, properties)));
        try {
            // The journal is let go on the strength of a commit, so that must be on the server's disk.
            session.execute("""
                    select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
                    set jit = off; set extra_float_digits = 3; set statement_timeout = 0;
                    set idle_in_transaction_session_timeout = 0; set default_transaction_isolation = 'read committed';
                    select set_config('timescaledb.max_tuples_decompressed_per_dml_transaction', '0', false)""");
            session.connection.setAutoCommit(false);
            return session;
        } catch (SQLException e) {
            session.close();
            throw e;
        }
    }

    static IOException failure(PostgresSettings settings, SQLException cause) {
        String reason = String.valueOf(cause.getMessage()).replaceAll("\\s+", " ");
        if (cause.getCause() instanceof IOException network) {
            reason += " (" + network.getClass().getSimpleName() + ")";
        }
        return new IOException("History's database " + settings + " is not available: " + reason, cause);
    }

    /** By default a statement must be answered within {@link #ANSWER_TIME}. */
    void allowLongStatements(boolean allowed) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, (int) (allowed ? STATEMENT_TIME : ANSWER_TIME).toMillis());
    }

    boolean answers() throws SQLException {
        return connection.isValid((int) ANSWER_TIME.toSeconds());
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    /** Gives the number of rows that it changed. */
    long execute(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.execute();
            return statement.getLargeUpdateCount();
        }
    }

    /** Fetches rows as they are asked for. */
    ResultSet query(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = prepare(sql, parameters);
        statement.setFetchSize(FETCH_ROWS);
        statement.closeOnCompletion();
        return statement.executeQuery();
    }

    <T> List<T> list(Mapper<T> mapper, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(mapper.map(rows));
            }
            return all;
        }
    }

    long number(String sql, Object... parameters) throws SQLException {
        return list(row -> row.getLong(1), sql, parameters).get(0);
    }

    boolean holds(String condition, Object... parameters) throws SQLException {
        return list(row -> row.getBoolean(1), "select " + condition, parameters).get(0);
    }

    CopyManager copies() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    void commit() throws SQLException {
        connection.commit();
    }

    void rollback() throws SQLException {
        connection.rollback();
    }

    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException gone) {
            // There is nothing left to let go of.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException gone) {
            // As above.
        }
    }
}
