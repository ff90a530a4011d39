package io.tagwell.engine.hub;

import static java.util.Objects.requireNonNull;

import io.tagwell.engine.broker.LocalBrokerStorage;
import io.tagwell.engine.config.PasswordKeeper;
import io.tagwell.engine.decoders.Decoders;
import io.tagwell.engine.decoders.Standstill;
import io.tagwell.engine.delivery.Deliveries;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.history.ActiveHistory;
import io.tagwell.engine.history.Stores;
import io.tagwell.engine.ingest.Admission;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.JournalRecords;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.History;
import io.tagwell.store.history.embedded.EmbeddedHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.journal.CommitHook;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.SegmentedJournal;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Everything under {@code data/} that keeps the promise, opened and recovered in the order in which it depends.
 *
 * @param stateDamaged whether this start found some of the state store gone, so that a reader without a cursor may have had one
 */
record Storage(
        StateStore state,
        boolean stateDamaged,
        SeriesDictionary dictionary,
        CurrentValues values,
        ActiveHistory active,
        Journal<JournalRecord> journal,
        Deque<Closeable> opened)
        implements Closeable {
    /** The share of the heap that topics and series may fill. */
    private static final double SERIES_HEAP_SHARE = 0.65;

    /** Nine years of microseconds. A wrong clock must not use the sequences up. */
    private static final long MAX_RESTORE_JUMP = 1L << 48;

    /** How long a backup waits for the decoders. */
    private static final Duration DECODING_TIME = Duration.ofSeconds(10);

    static Storage open(Engine.Setup setup, Optional<Restored> restored, Admission admission, Events events)
            throws IOException {
        Deque<Closeable> opened = new ArrayDeque<>();
        try {
            return open(setup, restored, admission, events, opened);
        } catch (IOException | RuntimeException e) {
            closeAll(opened, e);
            throw e;
        }
    }

    private static Storage open(
            Engine.Setup setup,
            Optional<Restored> restored,
            Admission admission,
            Events events,
            Deque<Closeable> opened)
            throws IOException {
        Disk disk = setup.disk();
        DamageListener report = damage -> events.error(Events.HUB, damage);
        AtomicBoolean namesDamaged = new AtomicBoolean();
        // A store of its own, so that a commit of the journal never waits behind dead letters or a checkpoint.
        StateStore names = LogStateStore.open(disk, setup.data().resolve("series"), damage -> {
            namesDamaged.set(true);
            report.damaged(damage);
        });
        opened.push(names);
        Path stateFolder = setup.data().resolve("state");
        AtomicBoolean stateDamaged = new AtomicBoolean(disk.exists(setup.journal()) && !disk.exists(stateFolder));
        StateStore state = LogStateStore.open(disk, stateFolder, damage -> {
            stateDamaged.set(true);
            report.damaged(damage);
        });
        opened.push(state);
        SeriesDictionary dictionary = SeriesDictionary.open(names, (long) (setup.heapBytes() * SERIES_HEAP_SHARE));
        CurrentValues values = CurrentValues.open(dictionary, state);
        if (restored.isPresent()) {
            ActiveHistory.forgetMove(state);
        }
        ActiveHistory active = new ActiveHistory(
                state, () -> EmbeddedHistory.open(disk, setup.history(), dictionary, setup.historyOptions(), report));
        History history = active.view();
        opened.push(history);
        long seen =
                Math.max(Math.max(history.sealedThrough(), values.checkpointed()), Deliveries.furthestCursor(state));
        seen = Math.max(seen, Models.furthestChange(state));
        seen = Math.max(seen, LocalBrokerStorage.checkpointed(state));
        seen = Math.max(seen, Decoders.furthestCursor(state));
        CommitHook beforeCommit = () -> {
            admission.checkCommit();
            dictionary.sync();
        };
        Journal<JournalRecord> journal = SegmentedJournal.open(
                disk,
                setup.journal(),
                new JournalRecords(),
                setup.journalOptions().withKnownSequence(restored.isPresent() ? 0 : seen),
                beforeCommit,
                report);
        opened.push(journal);
        if (restored.isPresent()) {
            // The original went on after its backup, but not at a million records a second.
            Duration age =
                    Duration.between(restored.get().taken(), setup.clock().instant());
            long givenSince = Math.min(Math.max(TimeUnit.MICROSECONDS.convert(age), 0), MAX_RESTORE_JUMP);
            journal.beginEpochPast(Math.max(seen, journal.tail()) + givenSince);
            for (Map.Entry<String, Long> format :
                    restored.get().decodedThrough().entrySet()) {
                Decoders.passOver(state, format.getKey(), format.getValue());
            }
        }
        if (namesDamaged.get()
                || (dictionary.topicCount() == 0 && history.stats().files() > 0)) {
            dictionary.skipPossiblyUsedIds();
        }
        return new Storage(state, stateDamaged.get(), dictionary, values, active, journal, opened);
    }

    History history() {
        return active.view();
    }

    Stores.Setup forStores(Engine.Setup setup, PasswordKeeper passwords) throws IOException {
        return new Stores.Setup(
                setup.hubId(),
                setup.disk(),
                setup.history(),
                setup.historyOptions().headBytes() / 4,
                state,
                journal,
                dictionary,
                passwords,
                Restored.find(setup.disk(), setup.data()).map(Restored::taken));
    }

    /**
     * Adds the stores as a power cut could have left them. The state store stands still meanwhile, so that it agrees with
     * the journal. The journal takes records all along, but forgets none that history's files or a cursor still lack.
     */
    void backUp(Backup backup, String historyPath, Decoders decoders, Snapshot.Meanwhile meanwhile) throws IOException {
        String folder = historyPath + "/";
        AtomicReference<Optional<PostgresSettings.Address>> database = new AtomicReference<>(Optional.empty());
        Snapshot.Meanwhile addFiles = () -> {
            database.set(active.database());
            if (active.database().isEmpty()) {
                backup.addCompressed(folder, active.backUpFiles());
            }
        };
        try (Standstill standstill = decoders.standStill(DECODING_TIME)) {
            active.whileInPlace(() -> backup.add("data/state/", state.snapshot(() -> {
                backup.add("data/journal/", journal.snapshot(addFiles));
                endDecoding(backup, standstill);
                meanwhile.run();
            })));
        }
        backup.add("data/series/", dictionary.snapshot());
        requireNonNull(database.get()).ifPresent(address -> addTables(backup, folder, address));
    }

    /**
     * The original goes on to derive rows from the messages that wait now, and a restored hub would give them other
     * positions. Where they all came after the backup began, it leaves them out. Otherwise repeats are the lesser harm.
     */
    private void endDecoding(Backup backup, Standstill standstill) {
        long tail = journal.tail();
        Set<String> still = standstill.end();
        for (String format : standstill.formats()) {
            if (still.contains(format)) {
                backup.endDecoding(format, tail);
            } else {
                backup.note("The plugin for " + format + " was not running, or was behind. A restored hub decodes the"
                        + " messages that waited, so even a destination with ExactlyOnce may get their rows twice.");
            }
        }
    }

    /**
     * After the moment, so that nothing waits for a database, and it is not behind the journal. While it is down the
     * journal has the only copy of the newest samples, so a backup is then needed most.
     */
    private void addTables(Backup backup, String folder, PostgresSettings.Address address) {
        try {
            backup.add(folder, active.backUpTables());
        } catch (IOException e) {
            backup.noteMissingHistory(
                    "Of history, the backup holds only what the database " + address + " has not got yet. That"
                            + " database needs a backup of its own, since it could not be read: " + e.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        IOException failures = new IOException("The hub's storage did not close cleanly");
        closeAll(opened, failures);
        if (failures.getSuppressed().length > 0) {
            throw failures;
        }
    }

    private static void closeAll(Deque<Closeable> opened, Exception failures) {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (IOException e) {
                failures.addSuppressed(e);
            }
        }
    }
}
