package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.events.Events;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the active database open and fed, and tells of its outages and of its being set back. One thread at a time. */
final class DatabaseLink {
    private final ActiveHistory active;
    private final Historian historian;
    private final Databases databases;
    private final Events events;

    /** The furthest that the database has been seen to come in this run, which may be past the saved mark. */
    private @Nullable Mark furthest;

    private @Nullable String reported;

    DatabaseLink(ActiveHistory active, Historian historian, Databases databases, Events events) {
        this.active = active;
        this.historian = historian;
        this.databases = databases;
        this.events = events;
    }

    boolean isOpen() {
        return active.peek() instanceof PostgresHistory database && !database.mustReopen();
    }

    /** Readers wait until it is opened again, or that has failed. */
    void close() {
        historian.dropFeed();
        if (active.peek() instanceof PostgresHistory database) {
            furthest = database.mark();
        }
        active.set(null);
    }

    void open(PostgresSettings settings) throws IOException {
        if (active.peek() != null) {
            close();
        }
        PostgresHistory database = null;
        try {
            databases.loadBackup(settings);
            database = databases.open(settings);
            Mark saved = active.record().mark();
            compare(database.mark(), saved);
            databases.dropBackup(database.mark(), saved);
        } catch (IOException | RuntimeException e) {
            if (database != null) {
                database.close();
            }
            active.absent(e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
            throw e;
        }
        furthest = null;
        active.set(database);
        historian.feed(database, database.sealedThrough());
    }

    /** The saved mark moves only back here, so the journal keeps what it has until the next seal. */
    private void compare(Mark found, @Nullable Mark saved) throws IOException {
        if (saved == null) {
            active.save(record -> record.with(found), new Changes());
        } else if (!found.includes(saved)) {
            StoreRecord.Gap gap = new StoreRecord.Gap(
                    found.store().equals(saved.store()) ? found.writtenMicros() : Long.MIN_VALUE,
                    saved.writtenMicros());
            active.save(record -> record.with(found).with(gap), new Changes());
            events.error(Events.HUB, ActiveHistory.describe(gap));
        } else if (furthest != null && !found.includes(furthest)) {
            events.warn(
                    Events.HUB,
                    "History's database was set back to " + Micros.toInstant(found.writtenMicros())
                            + ". The journal has everything that came since, so nothing is lost.");
        }
    }

    void report() {
        Optional<String> fault = active.fault();
        if (fault.isPresent() && !fault.get().equals(reported)) {
            reported = fault.get();
            events.error(Events.HUB, "The journal keeps what history cannot take meanwhile. " + reported);
        } else if (fault.isEmpty() && reported != null && active.peek() != null) {
            reported = null;
            events.info(Events.HUB, "History is available again");
        }
    }
}
