package io.tagwell.engine.hub;

import io.tagwell.engine.broker.LocalBrokerStorage;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.ingest.Admission;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.routing.RejectFeed;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.journal.Journal;
import java.io.IOException;
import java.time.Duration;

/** Lets the journal go as soon as nobody needs it, and stops acknowledging before the disk is full. */
final class JournalKeeper {
    /** These two bound what a start has to apply again. */
    private static final long CHECKPOINT_JOURNAL_BYTES = 32 << 20;

    private static final Duration CHECKPOINT_AGE = Duration.ofSeconds(30);
    private static final Duration RECLAIM_INTERVAL = Duration.ofSeconds(2);
    private static final long RESUME_MARGIN_BYTES = 1 << 20;

    private final Engine.Setup setup;
    private final Journal<JournalRecord> journal;
    private final CurrentValues values;
    private final Router router;
    private final RejectFeed rejects;
    private final Models models;
    private final Historian historian;
    private final LocalBrokerStorage broker;
    private final Admission admission;
    private final Events events;
    private final JournalThinner thinner;
    private final DiskForecast forecast = new DiskForecast();

    private volatile long reserveBytes;
    private volatile boolean spaceShort;
    private boolean refusing;
    private Deadline checkpointBy = Deadline.in(CHECKPOINT_AGE);
    private Deadline nextReclaim = Deadline.in(Duration.ZERO);

    JournalKeeper(
            Engine.Setup setup,
            Storage storage,
            Router router,
            RejectFeed rejects,
            Models models,
            Historian historian,
            LocalBrokerStorage broker,
            Admission admission,
            Events events) {
        this.setup = setup;
        this.journal = storage.journal();
        this.values = storage.values();
        this.router = router;
        this.rejects = rejects;
        this.models = models;
        this.historian = historian;
        this.broker = broker;
        this.admission = admission;
        this.events = events;
        thinner = new JournalThinner(journal, router, this::settled, setup.clock());
    }

    void reserve(long bytes) {
        reserveBytes = bytes;
    }

    DiskStatus status() throws IOException {
        long free = setup.disk().usableBytes(setup.journal());
        return new DiskStatus(
                free,
                reserveBytes,
                historian.stats().fileBytes(),
                journal.bytesAfter(0),
                holder().holder(),
                forecast.timeToFill(free - reserveBytes)
                        .map(Duration::toSeconds)
                        .orElse(null));
    }

    /** Quick, and on a thread of its own: a slow checkpoint must not let ingest run into the reserve. */
    synchronized void watchDisk() throws IOException {
        long free = setup.disk().usableBytes(setup.journal());
        forecast.note(setup.clock().instant(), free + thinner.passingBytes());
        boolean full = free - (refusing ? RESUME_MARGIN_BYTES : 0) < reserveBytes;
        spaceShort = full || free / 2 < reserveBytes;
        String reason = full ? describeShortage(free) : null;
        admission.setNoSpace(reason);
        if (reason != null && !refusing) {
            events.error(Events.HUB, reason);
        } else if (reason == null && refusing) {
            events.info(Events.HUB, "The disk has room again, and messages are acknowledged");
        }
        refusing = full;
    }

    private String describeShortage(long free) {
        Router.Pin holder = holder();
        return "Nothing is acknowledged: the disk has " + mebibytes(free) + " free, and Disk:ReserveBytes is "
                + mebibytes(reserveBytes)
                + ". History takes " + mebibytes(historian.stats().fileBytes()) + ", and the journal keeps "
                + mebibytes(journal.bytesAfter(holder.after())) + " for " + holder.holder() + ".";
    }

    private static String mebibytes(long bytes) {
        return (bytes >> 20) + " MiB";
    }

    /** Who needs the oldest records. The hub's own needs are read first: a feed's pin speaks only of what is routed. */
    private Router.Pin holder() {
        Router.Pin own = new Router.Pin("history", settled());
        return router.oldestPin().filter(pin -> pin.after() <= own.after()).orElse(own);
    }

    private long settled() {
        return Math.min(historian.sealedThrough(), values.checkpointed());
    }

    /** Seals all that was acknowledged before the call. Thinning follows in the background. */
    void seal() throws IOException {
        // A backlog shows only once it is routed.
        router.awaitTail();
        thinner.closeBacklog();
        historian.seal();
        thinner.hurry();
    }

    /** On a thread of its own, since it may take long. */
    void thin() throws IOException {
        thinner.work(spaceShort);
    }

    /** One thread at a time. Trims first, since that needs no space and may make the room for the rest. */
    void tidy() throws IOException {
        long unneeded = holder().after();
        try {
            journal.trim(unneeded);
            models.release(unneeded);
        } finally {
            // On a disk that is full to the last byte the trim can fail, and then the rest is needed most.
            reclaimAndSave();
        }
    }

    private void reclaimAndSave() throws IOException {
        boolean reclaim = spaceShort && nextReclaim.passed();
        if (reclaim) {
            nextReclaim = Deadline.in(RECLAIM_INTERVAL);
            broker.askToCut(reserveBytes / 4);
            try {
                thinner.closeBacklog();
            } finally {
                var unused = historian.sealSoon();
            }
        }
        rejects.save();
        if (reclaim
                || checkpointBy.passed()
                || historian.sealedThrough() > values.checkpointed()
                || journal.bytesAfter(values.checkpointed()) >= CHECKPOINT_JOURNAL_BYTES) {
            checkpoint();
            checkpointBy = Deadline.in(CHECKPOINT_AGE);
        }
    }

    /** The router starts from the checkpoint, so the refusals, counts and model changes before it are saved first. */
    void checkpoint() throws IOException {
        long routed = router.position();
        rejects.save();
        router.traffic().save();
        models.save();
        values.checkpoint(routed);
    }
}
