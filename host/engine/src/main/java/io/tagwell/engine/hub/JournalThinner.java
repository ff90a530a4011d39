package io.tagwell.engine.hub;

import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.binary.BulkyWork;
import io.tagwell.store.journal.Journal;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Decides when the journal is thinned, and how far. {@link #work} has a thread to itself; the rest is for any thread. */
final class JournalThinner {
    private static final Duration HELD_FOR = Duration.ofMinutes(3);
    private static final Duration REVIEW_INTERVAL = Duration.ofHours(1);
    private static final Duration SHORT_REVIEW_INTERVAL = Duration.ofMinutes(1);
    private static final Duration RETRY_WAIT = Duration.ofSeconds(10);
    private static final long REAL_BACKLOG_BYTES = 64 << 10;

    private final Journal<JournalRecord> journal;
    private final Router router;
    private final LongSupplier settled;
    private final Clock clock;
    private final AtomicLong hurriedThrough = new AtomicLong();
    private volatile long thinnedThrough;

    private long position;
    private long due;
    private long dueNext;
    private long hurried;
    private Instant lastAged;
    private Instant lastReview;
    private Deadline retry = Deadline.in(Duration.ZERO);

    /** @param settled the sequence up to which history has sealed and the current values have a checkpoint */
    JournalThinner(Journal<JournalRecord> journal, Router router, LongSupplier settled, Clock clock) {
        this.journal = journal;
        this.router = router;
        this.settled = settled;
        this.clock = clock;
        lastAged = clock.instant();
        lastReview = lastAged;
    }

    /** Call before a seal: it then covers the whole of the segment that was being written. */
    void closeBacklog() throws IOException {
        if (router.oldestPin()
                .filter(pin -> journal.bytesAfter(pin.after()) >= REAL_BACKLOG_BYTES)
                .isPresent()) {
            journal.roll();
        }
    }

    /** Does not wait for what has been stored so far to be held for long. */
    void hurry() {
        hurriedThrough.accumulateAndGet(journal.tail(), Math::max);
    }

    /** What the journal takes only until it is trimmed or thinned. */
    long passingBytes() {
        return journal.bytesAfter(thinnedThrough);
    }

    void work(boolean spaceShort) throws IOException {
        // Read before the pins, which speak only of what has been routed.
        long through = settled.getAsLong();
        schedule(through, spaceShort);
        if (retry.passed()) {
            try {
                thin(spaceShort ? through : Math.min(through, Math.max(due, hurried)));
            } catch (IOException | RuntimeException e) {
                retry = Deadline.in(RETRY_WAIT);
                throw e;
            }
        }
    }

    private void schedule(long through, boolean spaceShort) {
        Instant now = clock.instant();
        if (hasPassed(HELD_FOR, lastAged, now)) {
            due = dueNext;
            dueNext = through;
            lastAged = now;
        }
        // Readers leave and filters narrow, so what is thinned is looked at again now and then.
        long asked = hurriedThrough.get();
        if (asked > hurried || hasPassed(spaceShort ? SHORT_REVIEW_INTERVAL : REVIEW_INTERVAL, lastReview, now)) {
            hurried = asked;
            position = 0;
            lastReview = now;
        }
    }

    /** A clock that is set back must not put the work off. */
    private static boolean hasPassed(Duration time, Instant since, Instant now) {
        return Duration.between(since, now).abs().compareTo(time) >= 0;
    }

    private void thin(long through) throws IOException {
        while (position < through) {
            List<Router.Pin> pins = router.pins();
            // What nobody holds is left to the trim.
            long held = pins.stream().mapToLong(Router.Pin::after).min().orElse(through);
            long from = Math.max(position, held);
            long reached;
            try (var unused = BulkyWork.begin()) {
                reached = from < through ? journal.thin(from, through, new Backlogs(pins)) : from;
            }
            if (reached == from) {
                return;
            }
            position = reached;
            thinnedThrough = Math.max(thinnedThrough, reached);
        }
    }
}
