package io.tagwell.store.history.postgres;

import io.tagwell.store.history.HistoryBackup;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyInputStream;

/** A backup whose parts are the tables of one moment, as binary {@code COPY}. One part may be open at a time. */
public final class TableBackup implements HistoryBackup {
    private static final List<String> TABLES = List.of("series", "samples", "superseded", "hours", "archive", "store");

    /** The names of every backup's parts. */
    public static final List<String> PARTS =
            TABLES.stream().map(TableBackup::partName).toList();

    /** Finds the parts of a backup. */
    public interface Source {
        InputStream open(String part) throws IOException;
    }

    private final Database.Snapshot snapshot;
    private boolean begun;

    TableBackup(Database.Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    private static String partName(String table) {
        return "postgres_v" + Schema.FORMAT + "_" + table + ".copy";
    }

    /** Loads a backup, whole or not at all. False, and nothing is changed, if the database has history's tables. */
    public static boolean restore(PostgresSettings settings, Writer writer, Source parts) throws IOException {
        try (Session session = Session.open(settings)) {
            if (Schema.inspect(session, settings).isPresent()) {
                return false;
            }
            session.allowLongStatements(true);
            Timescale.install(session);
            Schema.create(session, settings);
            Timescale.tune(session, Server.of(session), settings);
            session.execute("delete from tagwell.store");
            for (String table : TABLES) {
                try (InputStream in = parts.open(partName(table))) {
                    session.copies().copyIn("copy tagwell." + table + " from stdin (format binary)", in);
                }
            }
            session.execute("update tagwell.store set tuning = null, hub = ?, run = ?", writer.hubId(), writer.run());
            session.commit();
            return true;
        } catch (SQLException e) {
            throw Session.failure(settings, e);
        }
    }

    @Override
    public long sealedThrough() {
        return snapshot.ledger.mark().sealedThrough();
    }

    @Override
    public List<Part> parts() {
        return TABLES.stream().<Part>map(Table::new).toList();
    }

    @Override
    public void close() {
        if (begun) {
            // A part that was not read to its end leaves the connection in the middle of a COPY.
            snapshot.session.abort();
        }
        snapshot.close();
    }

    private final class Table implements Part {
        private final String table;

        Table(String table) {
            this.table = table;
        }

        @Override
        public String name() {
            return partName(table);
        }

        @Override
        public InputStream open() throws IOException {
            begun = true;
            try {
                CopyOut rows = snapshot.session
                        .copies()
                        .copyOut("copy (select * from tagwell." + table + ") to stdout (format binary)");
                return new PGCopyInputStream(rows);
            } catch (SQLException e) {
                throw snapshot.failure(e);
            }
        }
    }
}
