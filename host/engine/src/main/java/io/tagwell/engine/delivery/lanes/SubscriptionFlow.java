package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Position;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.Claims;
import io.tagwell.engine.delivery.store.DeadLetter;
import io.tagwell.engine.delivery.store.DeadLetters;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One subscription as the rest of the hub sees it, and the lock that guards all its parts. It lives as long as its
 * cursors do, with or without a plugin. Thread-safe.
 */
public final class SubscriptionFlow {
    /** Past this much in a destination's dead letters its cursors wait. Backfills wait at half of it. */
    public static final long MAX_LETTER_BYTES = 64 << 20;

    private final Surroundings around;
    private final String name;
    private final Cursors cursors;
    private final Trimmer trimmer;
    private final Saver saver;
    private final Dispatcher dispatcher;
    private boolean deleted;

    private SubscriptionFlow(Surroundings around, String name, Cursors cursors) {
        this.around = around;
        this.name = name;
        this.cursors = cursors;
        trimmer = new Trimmer(cursors);
        saver = new Saver(cursors);
        dispatcher = new Dispatcher(around, cursors, trimmer, saver);
    }

    /** @param users shared by the destination's subscriptions */
    public static SubscriptionFlow open(Surroundings around, SubscriptionRecord record, Claims.Users users)
            throws IOException {
        return new SubscriptionFlow(around, record.name(), new Cursors(around, record, users));
    }

    /** Begins a subscription now. */
    public static SubscriptionFlow create(
            Surroundings around,
            String destinationId,
            String name,
            Selection selection,
            Claims.Users users,
            boolean withPast)
            throws IOException {
        return new SubscriptionFlow(
                around, name, Cursors.create(around, destinationId, name, selection, users, withPast));
    }

    public String name() {
        return name;
    }

    public String uid() {
        return cursors.uid();
    }

    public synchronized Selection selection() {
        return cursors.live().selection();
    }

    /** Under today's model. */
    public synchronized Scope scope() throws IOException {
        return cursors.live().latest();
    }

    /** Only while no destination is attached. */
    public synchronized void select(Selection selection) throws IOException {
        Reselection.apply(cursors, selection);
    }

    /** @param messages how far behind the live lane may fall, or Long.MAX_VALUE to keep everything */
    public synchronized void limit(long messages, int heldRowsPerInstance) {
        trimmer.limitMessages(messages);
        dispatcher.limitHolds(heldRowsPerInstance);
    }

    /** The bytes of the messages that wait, counted as finely as this limit needs. */
    public synchronized long measureBacklog(long limit) throws IOException {
        return deleted ? 0 : trimmer.measure(around.hub().router().position(), limit);
    }

    /** What was measured may take this many bytes. */
    public synchronized void limitBytes(long bytes) {
        trimmer.limitBytes(bytes);
    }

    /** Takes over what other subscriptions of the destination than these have left at their addresses. */
    public synchronized void inheritClaims(Set<String> livingUids) throws IOException {
        cursors.memory().claims().inheritAllBut(livingUids);
    }

    /** A destination is ready for rows. */
    public synchronized void attach(BoundSubscription subscription, DeliveryOptions options, Runnable wake)
            throws IOException {
        dispatcher.attach(subscription, options, wake);
    }

    /** The destination is gone. What it has not confirmed will be sent again. */
    public synchronized void detach(boolean afterOutage) {
        dispatcher.detach(afterOutage);
    }

    /** The lanes that the destination has yet to be asked about. */
    public synchronized List<Lane> lanesToResume() {
        return cursors.lanes().stream()
                .filter(lane -> !lane.resumed)
                .map(lane -> lane.lane)
                .toList();
    }

    public synchronized void resume(Lane asked, Optional<Position> committed) throws IOException {
        dispatcher.resume(asked, committed);
    }

    private DeadLetters letters() {
        return cursors.memory().deadLetters();
    }

    /**
     * The next chunk, or null. One that has rows is to be sent, and then {@link #settle settled}.
     *
     * @param letterBytes the size of the destination's dead letters
     */
    public synchronized @Nullable Chunk next(long letterBytes) throws IOException {
        return dispatcher.next(letterBytes);
    }

    /**
     * Takes the destination's answer for a chunk's rows.
     *
     * @return false if nothing landed and the chunk's remaining rows are to be sent again
     */
    public synchronized boolean settle(Chunk chunk, SortedMap<Integer, String> rejections, boolean othersLanded)
            throws IOException {
        return dispatcher.settle(chunk, rejections, othersLanded);
    }

    /** What is due whether or not a destination is attached. Call it a few times a second. */
    public synchronized void tick() throws IOException {
        if (!deleted) {
            cursors.live().review();
            dispatcher.tick();
            saver.saveIfDue();
        }
    }

    public synchronized void save() throws IOException {
        if (!deleted) {
            saver.save();
        }
    }

    public synchronized Optional<String> doubt() {
        return dispatcher.doubt();
    }

    /** Whether a message up to this sequence, or a replayed row, has not been delivered. */
    public synchronized boolean owes(long sequence) {
        return cursors.live().feed().cursor() < sequence
                || cursors.lanes().stream().skip(1).anyMatch(lane -> lane.backlog() > 0);
    }

    /** Not under the lock: the pump adds these up for every batch. */
    public long letterBytes() {
        return letters().bytes();
    }

    public SubscriptionStatus status(boolean orphaned) throws IOException {
        List<LaneReader> lanes;
        synchronized (this) {
            lanes = cursors.lanes();
        }
        long now = around.nowMicros();
        long oldest = now;
        for (LaneReader lane : lanes) {
            if (lane instanceof JournalLane fromJournal) {
                oldest = Math.min(
                        oldest, fromJournal.feed().oldestArrivalMicros().orElse(now));
            }
        }
        synchronized (this) {
            return new SubscriptionStatus(
                    name,
                    orphaned,
                    scope().fault(),
                    cursors.lanes().stream().mapToLong(LaneReader::backlog).sum(),
                    Duration.of(now - oldest, ChronoUnit.MICROS),
                    cursors.memory().holds().count(),
                    letters().count(),
                    cursors.backfills().dropped(),
                    cursors.backfills().gap());
        }
    }

    public synchronized List<DeadLetter> deadLetters(String afterId, int limit) throws IOException {
        return letters().list(afterId, limit, id -> true);
    }

    /** Whether it has dead letters or held rows. */
    public synchronized boolean keepsRows() {
        return letters().count() > 0 || cursors.memory().holds().count() > 0;
    }

    public synchronized int replay(Predicate<String> ids) throws IOException {
        return cursors.replay(ids);
    }

    public synchronized int discardLetters(Predicate<String> ids) throws IOException {
        return cursors.discardLetters(ids);
    }

    /** Queues today's description. Only in {@code TypeDescription} mode. */
    public synchronized void describe() throws IOException {
        cursors.add(Lane.Kind.SNAPSHOT, CurrentRows.snapshot(scope(), Map.of(), around.nowMicros()));
    }

    /** A type's description goes out whenever its destination starts, unless one is waiting already. */
    public synchronized void describeAtStart() throws IOException {
        if (selection().mode() == Mode.TYPE_DESCRIPTION
                && cursors.all(Lane.Kind.SNAPSHOT).isEmpty()
                && !isChangeOfShapeWaiting()) {
            describe();
        }
    }

    private boolean isChangeOfShapeWaiting() throws IOException {
        String type = selection().typeUri();
        Member atCursor = cursors.live().scope().member(type);
        Member today = scope().member(type);
        return atCursor == null || today == null || today.differsFrom(atCursor, Cells.NONE);
    }

    public synchronized BackfillJob backfill(Span span) throws IOException {
        return cursors.backfill(span);
    }

    /** Those that run, and the last few that have ended. */
    public synchronized List<BackfillJob> backfills() {
        return cursors.backfills().all();
    }

    public synchronized void cancelBackfill(String id) throws IOException {
        cursors.backfills().end(id, BackfillJob.State.CANCELLED);
        save();
    }

    /** Only one thread ever holds two subscriptions' locks: the one that changes the destinations. */
    public synchronized void adopt(SubscriptionFlow orphan) throws IOException {
        synchronized (orphan) {
            Adoption.apply(around.hub().router(), cursors, orphan.cursors);
            orphan.deleted = true;
        }
    }

    /** Only while no destination is attached. */
    public synchronized void delete() throws IOException {
        cursors.delete();
        deleted = true;
    }
}
