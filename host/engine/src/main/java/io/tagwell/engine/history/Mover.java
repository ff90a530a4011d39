package io.tagwell.engine.history;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.history.History;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Move} beside the feed, and ends it by handing the feed to the new store. One thread at a time. */
final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

    /** A move holds the journal, so it catches up when there is this much, and starts anew if it is stuck on twice that. */
    private static final long JOURNAL_BYTES = 128 << 20;

    /** With less left than this, the feed and the readers can wait for the rest. */
    private static final long LAST_RECORDS = 20_000;

    private final Stores.Setup setup;
    private final ActiveHistory active;
    private final Historian historian;
    private Optional<PostgresSettings> wanted = Optional.empty();
    private volatile @Nullable Move move;
    private volatile long samples;
    private boolean saved;
    private long journalAfter;

    Mover(Stores.Setup setup, ActiveHistory active, Historian historian) throws IOException {
        this.setup = setup;
        this.active = active;
        this.historian = historian;
        MoveRecord.load(setup.state()).ifPresent(record -> {
            saved = true;
            samples = record.samples();
            journalAfter = record.journalAfter();
        });
    }

    /** Any thread. */
    long samples() {
        return samples;
    }

    boolean isFor(Optional<PostgresSettings> other) {
        return move != null && wanted.equals(other);
    }

    /** Takes over the target, and closes it unless it becomes the active store. */
    void begin(Optional<PostgresSettings> settings, History target) throws IOException {
        try {
            if (target.sealedThrough() > setup.journal().tail()) {
                throw new IOException(
                        "The new store is ahead of this hub's journal, so it holds another hub's history");
            }
            long from = active.released();
            // First, so that the journal is held from there, and an import that is committing has ended.
            active.beginMove(from);
            saved = true;
            wanted = settings;
            Move begun = new Move(address(), target, from, setup.state(), setup.journal(), setup.dictionary());
            begun.save();
            move = begun;
            note(begun);
        } catch (IOException | RuntimeException e) {
            try (target) {
                throw e;
            }
        }
    }

    private PostgresSettings.@Nullable Address address() {
        return wanted.map(PostgresSettings::address).orElse(null);
    }

    private void note(Move running) {
        samples = running.samples();
        journalAfter = running.journalAfter();
        active.beginMove(journalAfter);
    }

    /** Copies some more. False once little is left. */
    boolean step() throws IOException {
        Move running = requireNonNull(move);
        if (historian.position() < journalAfter) {
            // After a start, the old store lacks what it had not sealed.
            historian.awaitTail();
        }
        History source = active.get();
        long fed = historian.position();
        long behind = setup.journal().bytesAfter(journalAfter) - setup.journal().bytesAfter(fed);
        boolean more = (behind >= JOURNAL_BYTES && running.catchUp(source, fed))
                || running.step(source)
                || (fed - journalAfter >= LAST_RECORDS && running.catchUp(source, fed));
        note(running);
        return more;
    }

    /** @param skip whether to leave what has not been copied, and so not to need the old store */
    void finish(String sealedPassword, boolean skip) throws IOException {
        Move running = requireNonNull(move);
        History target = running.target();
        if (skip) {
            seal(target, journalAfter);
            switchTo(running, sealedPassword);
            return;
        }
        historian.awaitTail();
        History source = active.get();
        long through = historian.stopFeed();
        try {
            boolean more = true;
            while (more) {
                more = running.catchUp(source, through);
            }
            seal(target, through);
            switchTo(running, sealedPassword);
        } finally {
            if (source.equals(active.peek())) {
                historian.feed(source, through);
            }
        }
    }

    private static void seal(History target, long through) throws IOException {
        target.advance(through);
        target.seal();
    }

    private void switchTo(Move running, String sealedPassword) throws IOException {
        History target = running.target();
        active.replace(
                old -> new StoreRecord(address(), sealedPassword, running.mark(), running.samples(), old.gaps()),
                new Changes().delete(MoveRecord.KEY),
                target);
        move = null;
        forget();
        historian.feed(target, target.sealedThrough());
    }

    /** Makes a store the active one, with nothing copied. */
    void serve(History store) {
        active.set(store);
        historian.feed(store, store.sealedThrough());
    }

    /** After a failure. What has been copied is remembered, unless that would have the journal fill the disk. */
    void suspend() {
        close();
        if (saved && active.fault().isEmpty() && setup.journal().bytesAfter(journalAfter) >= 2 * JOURNAL_BYTES) {
            try {
                cancel();
            } catch (IOException e) {
                LOG.debug("The move of history could not be forgotten", e);
            }
        }
    }

    /** What has been copied stays in the target, where a later move finds it. */
    void cancel() throws IOException {
        close();
        if (saved) {
            setup.state().commit(new Changes().delete(MoveRecord.KEY));
            forget();
        }
    }

    private void forget() {
        saved = false;
        samples = 0;
        active.endMove();
    }

    /** Any thread. Cuts a step short, as the hub stops. */
    void interrupt() {
        Move running = move;
        if (running != null) {
            try {
                running.target().close();
            } catch (IOException e) {
                LOG.debug("The target of history's move did not close cleanly", e);
            }
        }
    }

    void close() {
        interrupt();
        move = null;
    }
}
