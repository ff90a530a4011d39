package io.tagwell.engine.catalog;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.OpenFiles;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A database of the catalog. It opens when first used, and again after any failure, so it recovers when the cause goes away.
 * A damaged file is set aside, never deleted, and a new one begun. Thread-safe.
 */
public final class Catalog implements AutoCloseable {
    /** Statements that belong together. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
    private static final Set<Integer> DAMAGE_CODES =
            Set.of(DataUtils.ERROR_FILE_CORRUPT, DataUtils.ERROR_CHUNK_NOT_FOUND, DataUtils.ERROR_BLOCK_NOT_FOUND);

    private final Path folder;
    private final Schema schema;
    private final Clock clock;
    private final Consumer<String> onDamage;
    private @Nullable Connection connection;

    /** @param onDamage told, in words for the operator, when a damaged file has been set aside */
    public Catalog(Path folder, Schema schema, Clock clock, Consumer<String> onDamage) {
        this.schema = schema;
        this.folder = folder.toAbsolutePath();
        this.clock = clock;
        this.onDamage = onDamage;
    }

    /** Whether it has ever been used. Asking opens nothing. */
    public boolean exists() {
        return Files.exists(file());
    }

    public <T> T read(Work<T> work) throws IOException {
        return transaction(work, false);
    }

    /** Returns once the changes are on disk. After a failure they may or may not be there. */
    public <T> T write(Work<T> work) throws IOException {
        return transaction(work, true);
    }

    private synchronized <T> T transaction(Work<T> work, boolean sync) throws IOException {
        try {
            return attempt(work, sync);
        } catch (SQLException first) {
            if (!isDamage(first)) {
                throw failure(first);
            }
            setAside();
            try {
                return attempt(work, sync);
            } catch (SQLException second) {
                throw failure(second);
            }
        }
    }

    private <T> T attempt(Work<T> work, boolean sync) throws SQLException, IOException {
        boolean done = false;
        try {
            Connection open = connection == null ? connect() : connection;
            T result = work.run(open);
            open.commit();
            if (sync) {
                // H2 neither writes nor syncs at a commit.
                try (Statement statement = open.createStatement()) {
                    statement.execute("CHECKPOINT SYNC");
                }
            }
            done = true;
            return result;
        } finally {
            if (!done) {
                close();
            }
        }
    }

    private Connection connect() throws SQLException, IOException {
        if (folder.toString().contains(";")) {
            throw new IOException("H2 cannot use a folder with a semicolon in its path: " + folder);
        }
        if (!exists()) {
            // H2 would leave the file readable by everyone, and its name unsynced.
            Disk disk = new LocalDisk();
            disk.createDirectories(folder);
            disk.replace(file(), new byte[0]);
        }
        Properties settings = new Properties();
        settings.setProperty("CACHE_SIZE", "1024");
        settings.setProperty("TRACE_LEVEL_FILE", "0");
        // H2's own shutdown hook would close it under the hub's last events.
        settings.setProperty("DB_CLOSE_ON_EXIT", "FALSE");
        Connection opened = new Driver().connect("jdbc:h2:file:" + folder.resolve(schema.name()), settings);
        connection = opened;
        opened.setAutoCommit(false);
        schema.apply(opened);
        return opened;
    }

    private Path file() {
        return folder.resolve(schema.name() + ".mv.db");
    }

    /** Adds a copy of the database, if it has ever been used. H2 rewrites its file in place, so holding that will not do. */
    public synchronized void copyInto(OpenFiles files) throws IOException {
        if (!exists()) {
            return;
        }
        close();
        Path copy = folder.resolve(schema.name() + ".backup.tmp");
        try {
            Files.copy(file(), copy, StandardCopyOption.REPLACE_EXISTING);
            files.add(String.valueOf(file().getFileName()), new LocalDisk().read(copy));
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private void setAside() throws IOException {
        Path kept = folder.resolve(schema.name() + ".damaged-" + clock.millis());
        Files.move(file(), kept);
        onDamage.accept("The catalog was damaged, so a new one was begun. The old file is kept as " + kept);
    }

    private static boolean isDamage(@Nullable Throwable failure) {
        return failure != null
                && ((failure instanceof SQLException sql && sql.getErrorCode() == ErrorCode.FILE_CORRUPTED_1)
                        || (failure instanceof MVStoreException store && DAMAGE_CODES.contains(store.getErrorCode()))
                        || failure instanceof EOFException
                        || isDamage(failure.getCause()));
    }

    /** H2 wraps the cause that an operator can act on, such as a full disk, several times over. */
    private static IOException failure(SQLException failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new IOException(root.getMessage(), failure);
    }

    /** Lets go of the file, until the next use. */
    @Override
    public synchronized void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException e) {
                LOG.debug("The catalog did not close cleanly", e);
            }
        }
    }
}
