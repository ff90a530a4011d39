package io.tagwell.engine.history;

import io.tagwell.engine.events.Events;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.FileStream;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.history.postgres.Server;
import io.tagwell.store.history.postgres.TableBackup;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Checks and opens databases for this hub. A restore leaves a database's tables in history's folder, to be loaded. */
record Databases(Runs runs, Disk disk, Path folder, long batchBytes, Events events) {
    Server.Checked check(PostgresSettings settings) throws IOException {
        return Server.check(settings, runs);
    }

    PostgresHistory open(PostgresSettings settings) throws IOException {
        return PostgresHistory.open(settings, runs.enlisted(), batchBytes);
    }

    /** Loads the restored tables, if there are any and the database has none. */
    void loadBackup(PostgresSettings settings) throws IOException {
        if (hasBackup()
                && TableBackup.restore(
                        settings,
                        runs.enlisted(),
                        part -> new FileStream(disk.read(folder.resolve(part)), Long.MAX_VALUE))) {
            events.info(Events.HUB, "The backup's history has been loaded into " + settings);
        }
    }

    /** Deletes the restored tables once a database has all that they hold. */
    void dropBackup(Mark found, @Nullable Mark backedUp) throws IOException {
        if (hasBackup() && backedUp != null && found.includes(backedUp)) {
            for (String part : TableBackup.PARTS) {
                disk.delete(folder.resolve(part));
            }
        }
    }

    private boolean hasBackup() {
        return TableBackup.PARTS.stream().map(folder::resolve).allMatch(disk::exists);
    }
}
