package io.tagwell.plugin.sql.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/**
 * An H2 file. Rows and the operator's SQL go through a user who is no administrator, and so can neither run code nor
 * touch other files. The owner's connection only makes that user and syncs.
 */
final class H2Database extends Database {
    private static final String WRITER = "TAGWELL_WRITER";

    /** One for all destinations, since several may share a file. */
    private static final String WRITER_PASSWORD = UUID.randomUUID().toString();

    private final Connection owner;

    private H2Database(Connection writer, Connection owner, Duration timeout) {
        super(Vendor.H2, writer, timeout);
        this.owner = owner;
    }

    static synchronized Database open(H2Endpoint endpoint, Path file, Duration timeout)
            throws SQLException, IOException {
        Path folder = requireNonNull(file.getParent());
        Path existing = folder;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        Connection owner = connectAsOwner(endpoint, file);
        try (Statement statement = owner.createStatement()) {
            syncNames(folder, existing);
            statement.execute("CREATE USER IF NOT EXISTS " + WRITER + " PASSWORD '" + WRITER_PASSWORD + "'");
            statement.execute("ALTER USER " + WRITER + " SET PASSWORD '" + WRITER_PASSWORD + "'");
            statement.execute("ALTER USER " + WRITER + " ADMIN FALSE");
            statement.execute("GRANT ALTER ANY SCHEMA TO " + WRITER);
            Connection writer = connect(file, WRITER, WRITER_PASSWORD, new Properties());
            return new H2Database(writer, owner, timeout)
                    .begin("SET TIME ZONE 'UTC'", "SET LOCK_TIMEOUT " + timeout.toMillis());
        } catch (SQLException | IOException e) {
            owner.close();
            throw e;
        }
    }

    /** H2 syncs a new file, but not its name, nor those of the folders that it made. */
    private static void syncNames(Path folder, Path last) throws IOException {
        if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        for (Path each = folder; each != null && each.startsWith(last); each = each.getParent()) {
            try (FileChannel channel = FileChannel.open(each)) {
                channel.force(true);
            }
        }
    }

    static Connection connectAsOwner(H2Endpoint endpoint, Path file) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("TRACE_LEVEL_FILE", "0");
        // H2's shutdown hook would close the file under the last batch.
        settings.setProperty("DB_CLOSE_ON_EXIT", "FALSE");
        return connect(file, endpoint.user(), endpoint.password(), settings);
    }

    /** Not through the driver's class, which registers itself and would keep this bundle's classes for ever. */
    private static Connection connect(Path file, String user, String password, Properties settings)
            throws SQLException {
        return new JdbcConnection(H2Endpoint.url(file), settings, user, password, false);
    }

    @Override
    String typeName(SqlType type) {
        return switch (type) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "INTEGER";
            case BIGINT -> "BIGINT";
            case WHOLE_DECIMAL -> "NUMERIC(20)";
            case DECIMAL -> "DECFLOAT";
            case REAL -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case TEXT -> "VARCHAR";
            case TIME -> "TIMESTAMP(6) WITH TIME ZONE";
            case BYTES -> "VARBINARY";
        };
    }

    @Override
    String rows(Input input) {
        return "UNNEST(" + input.describe((column, type) -> "CAST(? AS " + typeName(type) + " ARRAY)") + ") AS u("
                + input.describe((column, type) -> column) + ")";
    }

    @Override
    List<Object> parameters(Input input, int copies) {
        return input.vectors().stream().<Object>map(Input.Vector::values).toList();
    }

    @Override
    List<String> statements(Upsert upsert) {
        return List.of(upsert.merge(""));
    }

    @Override
    void commit() throws SQLException {
        super.commit();
        try (Statement statement = owner.createStatement()) {
            statement.execute("CHECKPOINT SYNC");
        }
    }

    @Override
    void abort() {
        if (((JdbcConnection) connection).getSession() instanceof SessionLocal session) {
            session.cancel();
        }
    }

    @Override
    public void close() {
        super.close();
        try {
            owner.close();
        } catch (SQLException e) {
            // Every confirmed batch is synced already.
        }
    }
}
