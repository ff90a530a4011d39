package io.tagwell.engine.delivery;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.context.HubServices;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's rows on their way out: which lane goes next, and what each answer does to the cursors. It lives as
 * long as the cursors do, with or without a plugin. Thread-safe.
 */
final class SubscriptionFlow {
    private static final Duration SAVE_INTERVAL = Duration.ofMillis(200);
    private static final Duration IDLE_SAVE_INTERVAL = Duration.ofSeconds(10);
    /** Last values are saved with the cursor, so the more have changed, the less often. */
    private static final long SAVE_NANOS_PER_TOPIC = 50_000;

    private static final long MAX_DROPPED_AT_ONCE = 200_000;
    private static final List<Lane.Kind> TURNS = List.of(Lane.Kind.LIVE, Lane.Kind.REPLAY, Lane.Kind.CATCH_UP);

    private final HubServices hub;
    private final String destinationId;
    private final String name;
    private final Cursors cursors;
    private final Outstanding outstanding = new Outstanding();
    private @Nullable ChunkFiller filler;
    private long dropLimit = Long.MAX_VALUE;
    private int turn;
    private boolean moved;
    private boolean deleted;
    private long savedNanos = System.nanoTime();

    SubscriptionFlow(HubServices hub, String destinationId, String name, Cursors cursors) {
        this.hub = hub;
        this.destinationId = destinationId;
        this.name = name;
        this.cursors = cursors;
    }

    String name() {
        return name;
    }

    /** Only while no destination is attached. */
    synchronized void select(Selection selection) throws IOException {
        cursors.select(selection);
    }

    /** @param messages how far behind the live lane may fall, or Long.MAX_VALUE to keep everything */
    synchronized void dropBeyond(long messages) {
        dropLimit = messages;
    }

    /** A destination is ready for rows. */
    synchronized void attach(BoundSubscription subscription, DeliveryOptions options, Runnable wake)
            throws IOException {
        Selection selection = subscription.selection();
        cursors.track((selection.emitFullRow() && !selection.raw()) || subscription.readsProperties());
        LaneRecord live = cursors.live().record();
        if (options.presentFirst().isPresent()
                && (cursors.live().backlog() > 0
                        || live.rewindAfter() < live.done().wholeSequence())) {
            cursors.putPresentFirst();
        }
        filler = new ChunkFiller(subscription, options);
        cursors.onReady(wake);
        noteRewindWindow();
    }

    /** The destination is gone. What it has not confirmed will be sent again. */
    synchronized void detach(boolean afterOutage) {
        if (!afterOutage && filler != null) {
            cursors.live().rewindWindow().close();
        }
        filler = null;
        cursors.onReady(() -> {});
        rewind();
    }

    private void rewind() {
        outstanding.clear();
        cursors.lanes().forEach(LaneReader::rewind);
    }

    /** The lanes that the destination has yet to be asked about. */
    synchronized List<Lane> lanesToResume() {
        return cursors.lanes().stream()
                .filter(lane -> !lane.resumed)
                .map(lane -> lane.lane)
                .toList();
    }

    synchronized void resume(Lane asked, Optional<Position> committed) throws IOException {
        for (LaneReader lane : cursors.lanes()) {
            if (lane.lane.equals(asked)) {
                lane.delivered = committed
                        .filter(lane::recognises)
                        .map(Mark::of)
                        .orElse(lane.done)
                        .max(lane.done);
                cursors.deadLetters().withdrawAfter(asked, lane.delivered);
                lane.resumed = true;
            }
        }
    }

    /**
     * The next chunk, or null. One that has rows is to be sent, and then {@link #settle settled}.
     *
     * @param lettersFull whether only dead letters themselves may go, since there is no room for more
     */
    synchronized @Nullable Chunk next(boolean lettersFull) throws IOException {
        boolean more = !lettersFull && cursors.lanes().stream().anyMatch(LaneReader::hasMore);
        if (outstanding.isPassOver(more)) {
            if (outstanding.isRested(more)) {
                rewind();
            }
            return null;
        }
        Chunk chunk = drop();
        for (int tried = 0; chunk == null && filler != null && tried < TURNS.size(); tried++) {
            turn = (turn + 1) % TURNS.size();
            LaneReader lane = lettersFull && TURNS.get(turn) != Lane.Kind.REPLAY ? null : laneFor(TURNS.get(turn));
            chunk = lane != null && lane.resumed ? lane.next(filler) : null;
            if (chunk != null) {
                admit(chunk);
            }
        }
        if (chunk == null && !more && outstanding.isEmpty() && !lettersFull) {
            outstanding.endDoubt();
        }
        return chunk;
    }

    /** The changes follow the snapshot that they change. */
    private @Nullable LaneReader laneFor(Lane.Kind kind) {
        return kind == Lane.Kind.LIVE
                ? cursors.first(Lane.Kind.SNAPSHOT, LaneReader::hasMore).orElse(cursors.live())
                : cursors.first(kind, LaneReader::hasMore).orElse(null);
    }

    private void admit(Chunk chunk) throws IOException {
        outstanding.add(chunk);
        cursors.deadLetters().refuse(chunk.lane.lane, chunk.unaddressed);
        if (chunk.rows.isEmpty()) {
            conclude(chunk, Chunk.State.SETTLED, null);
        }
    }

    private @Nullable Chunk drop() throws IOException {
        Chunk chunk = dropLimit == Long.MAX_VALUE ? null : cursors.live().drop(dropLimit, MAX_DROPPED_AT_ONCE);
        if (chunk != null) {
            hub.events()
                    .warn(
                            destinationId,
                            "DropOldest is skipping messages of the subscription " + name + ": it is more than "
                                    + dropLimit + " behind. They are still in history.");
            admit(chunk);
        }
        return chunk;
    }

    /**
     * Takes the destination's answer for a chunk's rows.
     *
     * @return false if nothing landed and the chunk's remaining rows are to be sent again
     */
    synchronized boolean settle(Chunk chunk, SortedMap<Integer, String> rejections, boolean othersLanded)
            throws IOException {
        List<Chunk.Refused> refused = new ArrayList<>();
        List<PlacedRow> rest = rejections.isEmpty() ? chunk.rows : new ArrayList<>();
        for (int index = 0; !rejections.isEmpty() && index < chunk.rows.size(); index++) {
            PlacedRow row = chunk.rows.get(index);
            String reason = rejections.get(index);
            if (reason == null) {
                rest.add(row);
            } else {
                refused.add(new Chunk.Refused(row.position(), row.content(), reason));
            }
        }
        cursors.deadLetters().refuse(chunk.lane.lane, refused);
        chunk.refusedRows += refused.size();
        if (rest.isEmpty()) {
            // A replayed row has been judged before, and goes straight back.
            boolean replayed = chunk.lane.lane.kind() == Lane.Kind.REPLAY;
            conclude(
                    chunk,
                    replayed ? Chunk.State.SETTLED : Chunk.State.DOUBTED,
                    refused.get(0).reason());
        } else if (othersLanded) {
            conclude(chunk, Chunk.State.LANDED, null);
        } else {
            chunk.rows = rest;
            return false;
        }
        return true;
    }

    private void conclude(Chunk chunk, Chunk.State state, @Nullable String reason) throws IOException {
        outstanding.settle(chunk, state, reason);
        boolean refusals = false;
        for (Chunk confirmed : outstanding.takeConfirmed()) {
            confirmed.lane.confirm(confirmed);
            cursors.countDropped(confirmed.dropped ? confirmed.items : 0);
            refusals |= cursors.deadLetters().anyProvisional();
            moved = true;
        }
        if (refusals) {
            save();
        }
    }

    /** What is due whether or not a destination is attached. Call it a few times a second. */
    synchronized void tick() throws IOException {
        if (deleted) {
            return;
        }
        if (outstanding.isEmpty()) {
            drop();
        }
        noteRewindWindow();
        Duration interval =
                moved ? SAVE_INTERVAL.plusNanos(cursors.unsavedTopics() * SAVE_NANOS_PER_TOPIC) : IDLE_SAVE_INTERVAL;
        if (System.nanoTime() - savedNanos >= interval.toNanos()) {
            save();
        }
    }

    private void noteRewindWindow() {
        if (filler != null) {
            Duration window = filler.options()
                    .presentFirst()
                    .map(DeliveryOptions.PresentFirst::rewind)
                    .orElse(Duration.ZERO);
            cursors.live().rewindWindow().note(cursors.live().feed().cursor(), window);
        }
    }

    synchronized void save() throws IOException {
        if (!deleted) {
            cursors.save();
            moved = false;
            savedNanos = System.nanoTime();
        }
    }

    synchronized Optional<String> doubt() {
        return outstanding.doubt();
    }

    /** Whether a message up to this sequence, or a replayed row, has not been delivered. */
    synchronized boolean owes(long sequence) {
        return cursors.live().feed().cursor() < sequence
                || cursors.lanes().stream().skip(1).anyMatch(lane -> lane.backlog() > 0);
    }

    /** Not under the lock: the pump adds these up for every batch. */
    long letterBytes() {
        return cursors.deadLetters().bytes();
    }

    SubscriptionStatus status(boolean orphaned) throws IOException {
        List<LaneReader> lanes;
        long backlog;
        long dropped;
        synchronized (this) {
            lanes = cursors.lanes();
            backlog = lanes.stream().mapToLong(LaneReader::backlog).sum();
            dropped = cursors.dropped();
        }
        long now = Micros.of(hub.clock().instant());
        long oldest = now;
        for (LaneReader lane : lanes) {
            if (lane instanceof JournalLane fromJournal) {
                oldest = Math.min(
                        oldest, fromJournal.feed().oldestArrivalMicros().orElse(now));
            }
        }
        return new SubscriptionStatus(
                name,
                orphaned,
                backlog,
                Duration.of(now - oldest, ChronoUnit.MICROS),
                cursors.deadLetters().count(),
                dropped);
    }

    synchronized List<DeadLetter> deadLetters(String afterId, int limit) throws IOException {
        return cursors.deadLetters().list(afterId, limit, id -> true);
    }

    boolean hasDeadLetters() {
        return cursors.deadLetters().count() > 0;
    }

    synchronized int replay(Predicate<String> ids) throws IOException {
        return cursors.replay(ids);
    }

    synchronized int discardLetters(Predicate<String> ids) throws IOException {
        return cursors.discardLetters(ids);
    }

    /** Only one thread ever holds two subscriptions' locks: the one that holds {@link Deliveries}. */
    synchronized void adopt(SubscriptionFlow orphan) throws IOException {
        synchronized (orphan) {
            cursors.adopt(orphan.cursors);
            orphan.deleted = true;
        }
    }

    /** Only while no destination is attached. */
    synchronized void delete() throws IOException {
        cursors.delete();
        deleted = true;
    }
}
