package io.tagwell.engine.history;

import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.config.PasswordKeeper;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.history.postgres.Server;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings history to where the settings want it, on a thread of its own. The old store serves until the new one has all
 * of it, so reads are whole at every moment, and a switch that fails has changed nothing.
 */
public final class Stores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Stores.class);
    private static final Duration IDLE_WAIT = Duration.ofMillis(200);
    private static final Duration RETRY_WAIT = Duration.ofSeconds(2);

    /**
     * What it needs of the hub.
     *
     * @param folder the embedded store's
     * @param restoredFrom when the backup was taken, if this hub was restored and has not been resumed
     */
    public record Setup(
            String hubId,
            Disk disk,
            Path folder,
            long batchBytes,
            StateStore state,
            Journal<JournalRecord> journal,
            SeriesDictionary dictionary,
            PasswordKeeper passwords,
            Optional<Instant> restoredFrom) {}

    /** A try at these settings has failed. */
    private record Failure(Optional<PostgresSettings> wanted, String reason, Deadline retry) {}

    private final Setup setup;
    private final ActiveHistory active;
    private final Events events;
    private final Databases databases;
    private final DatabaseLink link;
    private final Mover mover;
    private final Thread thread = Threads.named("history-stores").newThread(this::run);
    private volatile HistorianSettings settings;

    /** Those of the active database, or null if the embedded store is active. */
    private volatile @Nullable PostgresSettings inUse;

    private volatile @Nullable Failure failure;
    private volatile @Nullable HistorianSettings skipFor;
    private volatile boolean closed;
    private Deadline reconnect = Deadline.in(Duration.ZERO);

    public Stores(Setup setup, ActiveHistory active, Historian historian, HistorianSettings first, Events events)
            throws IOException {
        this.setup = setup;
        this.active = active;
        this.events = events;
        settings = first;
        Runs runs =
                new Runs(setup.hubId, setup.state, setup.dictionary, setup.journal.tail(), setup.restoredFrom, active);
        databases = new Databases(runs, setup.disk, setup.folder, setup.batchBytes, events);
        link = new DatabaseLink(active, historian, databases, events);
        mover = new Mover(setup, active, historian);
        PostgresSettings.Address address = active.record().address();
        if (address != null) {
            inUse = atStart(address, first);
        } else if (first.sound() && first.wanted().isPresent() && isNew()) {
            adopt(first.wanted());
        }
    }

    private boolean isNew() {
        return setup.journal.tail() == 0 && active.view().stats().files() == 0;
    }

    /** The settings may name another database by now, or have a fault. */
    private PostgresSettings atStart(PostgresSettings.Address address, HistorianSettings first) throws IOException {
        PostgresSettings named = first.database();
        if (first.sound() && first.wanted().isPresent() && named.address().equals(address)) {
            String sealed = seal(Optional.of(named));
            active.save(record -> record.at(address, sealed), new Changes());
            return named;
        }
        String password = setup.passwords.open(active.record().sealedPassword()).orElse(named.password());
        return new PostgresSettings(
                address, password, named.chunkInterval(), named.hotWindow(), named.maxConnections());
    }

    private String seal(Optional<PostgresSettings> database) throws IOException {
        return database.isEmpty() ? "" : setup.passwords.seal(database.get().password());
    }

    public void start() {
        thread.start();
    }

    /** Returns at once. {@link #status} tells how it goes. */
    public void configure(HistorianSettings wanted) {
        settings = wanted;
        LockSupport.unpark(thread);
    }

    /** Changes nothing, and throws if history could not be kept in this database. */
    public Server check(PostgresSettings database) throws IOException {
        return databases.check(database).server();
    }

    /** As {@link #check}, if these settings would have a database opened in a new way. */
    public void checkChange(HistorianSettings draft) throws IOException {
        Optional<PostgresSettings> wanted = draft.wanted();
        if (wanted.isPresent()
                && !wanted.equals(settings.wanted())
                && !wanted.get().equals(inUse)) {
            var unused = check(wanted.get());
        }
    }

    /** Has the switch go ahead without the history that is yet to be copied. False if there is no switch under way. */
    public boolean skipCopy() {
        HistorianSettings wanted = settings;
        boolean moving = wanted.sound() && !isInPlace(wanted.wanted());
        if (moving) {
            skipFor = wanted;
            failure = null;
            LockSupport.unpark(thread);
        }
        return moving;
    }

    public StoreStatus status() {
        HistorianSettings wanted = settings;
        boolean moving = wanted.sound() && !isInPlace(wanted.wanted());
        StoreRecord record = active.record();
        Failure failed = failure;
        String error = failed != null && failed.wanted.equals(wanted.wanted()) ? failed.reason : null;
        StoreStatus.Copy copy = null;
        if (moving || error != null) {
            HistoryStats stats = active.view().stats();
            long done = mover.samples();
            long total = moving ? Math.max(done, stats.sealedSamples() + stats.headSamples()) : 0;
            copy = new StoreStatus.Copy(error == null ? "Copying" : "Failed", done, total, error);
        } else if (record.copied() >= 0) {
            copy = new StoreStatus.Copy("Done", record.copied(), record.copied(), null);
        }
        PostgresSettings.Address address = record.address();
        return new StoreStatus(
                (address == null ? HistorianSettings.Type.EMBEDDED : HistorianSettings.Type.TIMESCALE_DB).label(),
                address == null ? null : address.toString(),
                active.peek() instanceof PostgresHistory database ? database.server() : null,
                copy);
    }

    private boolean isInPlace(Optional<PostgresSettings> wanted) {
        return Objects.equals(
                wanted.map(PostgresSettings::address).orElse(null),
                active.record().address());
    }

    private void run() {
        while (!closed) {
            keepConnected();
            if (!follow(settings)) {
                LockSupport.parkNanos(IDLE_WAIT.toNanos());
            }
        }
        mover.close();
    }

    private void keepConnected() {
        PostgresSettings database = inUse;
        if (database != null && !link.isOpen() && reconnect.passed()) {
            try {
                link.open(database);
            } catch (IOException | RuntimeException | Error e) {
                LOG.debug("History's database could not be opened", e);
                reconnect = Deadline.in(RETRY_WAIT);
            }
        }
        link.report();
    }

    /** True if there is more to do at once. */
    private boolean follow(HistorianSettings now) {
        Optional<PostgresSettings> wanted = now.wanted();
        Failure last = failure;
        if (closed || !now.sound() || (last != null && last.wanted.equals(wanted) && !last.retry.passed())) {
            return false;
        }
        try {
            boolean more = step(wanted, now.equals(skipFor));
            failure = null;
            return more;
        } catch (IOException | RuntimeException | Error e) {
            LOG.debug("History could not be switched", e);
            String reason = e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString();
            if (!closed && (last == null || !last.reason.equals(reason))) {
                events.error(Events.HUB, "History stays where it is, and the switch is tried again: " + reason);
            }
            failure = new Failure(wanted, reason, Deadline.in(RETRY_WAIT));
            mover.suspend();
            return false;
        }
    }

    private boolean step(Optional<PostgresSettings> wanted, boolean skip) throws IOException {
        if (isInPlace(wanted)) {
            skipFor = null;
            mover.cancel();
            if (wanted.isPresent() && !wanted.get().equals(inUse)) {
                if (link.isOpen()) {
                    var unused = check(wanted.get());
                }
                adopt(wanted);
                return true;
            }
            return false;
        }
        if (!mover.isFor(wanted)) {
            mover.close();
            if (hasNothingToCopyTo(wanted)) {
                mover.cancel();
                adopt(wanted);
                return true;
            }
            mover.begin(wanted, wanted.isPresent() ? databases.open(wanted.get()) : active.openEmbedded());
        }
        if (skip || !mover.step()) {
            mover.finish(seal(wanted), skip);
            inUse = wanted.orElse(null);
            events.info(
                    Events.HUB,
                    "History is now kept in " + wanted.map(String::valueOf).orElse("the embedded store")
                            + (skip ? ", without what was yet to be copied" : ""));
        }
        return true;
    }

    /** True if the active database has never been opened, or this is the same one at a new address. */
    private boolean hasNothingToCopyTo(Optional<PostgresSettings> wanted) throws IOException {
        if (inUse == null) {
            return false;
        }
        Mark ours = active.peek() instanceof PostgresHistory database
                ? database.mark()
                : active.record().mark();
        if (ours == null || wanted.isEmpty()) {
            return ours == null;
        }
        databases.loadBackup(wanted.get());
        Mark theirs = databases.check(wanted.get()).mark();
        // A replica or a dump that is behind gets the rest from the original, as long as that answers.
        return theirs != null
                && theirs.store().equals(ours.store())
                && (theirs.includes(ours) || active.fault().isPresent());
    }

    /** Takes the store as it is, and feeds it from where it says that it is. */
    private void adopt(Optional<PostgresSettings> wanted) throws IOException {
        String sealed = seal(wanted);
        PostgresSettings.Address address = wanted.map(PostgresSettings::address).orElse(null);
        History embedded = address == null ? active.openEmbedded() : null;
        link.close();
        reconnect = Deadline.in(Duration.ZERO);
        active.save(record -> record.at(address, sealed), new Changes());
        inUse = wanted.orElse(null);
        if (embedded != null) {
            mover.serve(embedded);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        mover.interrupt();
        Threads.join(thread, Duration.ofSeconds(2));
    }
}
