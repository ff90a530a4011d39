package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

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
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.delivery.store.Refused;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's rows on their way out: which lane goes next, and what each answer does to the cursors. It lives as
 * long as the cursors do, with or without a plugin. Thread-safe.
 */
public final class SubscriptionFlow {
    /** Past this much in a destination's dead letters its cursors wait. Backfills wait at half of it. */
    public static final long MAX_LETTER_BYTES = 64 << 20;

    private static final Duration SAVE_INTERVAL = Duration.ofMillis(200);
    private static final Duration IDLE_SAVE_INTERVAL = Duration.ofSeconds(10);
    /** Last values are saved with the cursor, so the more have changed, the less often. */
    private static final long SAVE_NANOS_PER_TOPIC = 50_000;

    private static final List<Lane.Kind> TURNS =
            List.of(Lane.Kind.LIVE, Lane.Kind.REPLAY, Lane.Kind.CATCH_UP, Lane.Kind.BACKFILL);

    private final Surroundings around;
    private final String name;
    private final Cursors cursors;
    private final Trimmer trimmer;
    private final Outstanding outstanding = new Outstanding();
    private @Nullable Addresser addresser;
    private @Nullable ChunkFiller filler;
    private int holdCap = Integer.MAX_VALUE;
    private int turn;
    private boolean sweepDue;
    private boolean moved;
    private boolean deleted;
    private long savedNanos = System.nanoTime();

    private SubscriptionFlow(Surroundings around, String name, Cursors cursors) {
        this.around = around;
        this.name = name;
        this.cursors = cursors;
        trimmer = new Trimmer(cursors);
    }

    /** @param users shared by the destination's subscriptions */
    public static SubscriptionFlow open(Surroundings around, SubscriptionRecord record, Claims.Users users)
            throws IOException {
        return new SubscriptionFlow(around, record.name(), new Cursors(around, record, users));
    }

    /** Begins a subscription now. */
    public static SubscriptionFlow create(
            Surroundings around, String destinationId, String name, Selection selection, Claims.Users users)
            throws IOException {
        return new SubscriptionFlow(around, name, Cursors.create(around, destinationId, name, selection, users));
    }

    /** Deletes the rows of the lanes that a crash has kept any subscription from naming. */
    public static void deleteUnownedLanes(StateStore state, List<SubscriptionRecord> records) throws IOException {
        Set<String> lanes = new HashSet<>();
        records.forEach(
                record -> record.lanes().forEach(lane -> lanes.add(lane.lane().id())));
        Changes unowned = new Changes();
        state.keys(StoredLane.PREFIX).stream()
                .filter(key -> !lanes.contains(key.split("/")[1]))
                .forEach(unowned::delete);
        if (!unowned.isEmpty()) {
            state.commit(unowned);
        }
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
        cursors.select(selection);
    }

    /** @param messages how far behind the live lane may fall, or Long.MAX_VALUE to keep everything */
    public synchronized void limit(long messages, int heldRowsPerInstance) {
        trimmer.limitMessages(messages);
        holdCap = heldRowsPerInstance;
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
        cursors.track(subscription.readsProperties());
        LaneRecord live = cursors.live().record();
        if (options.presentFirst().isPresent()
                && scope().fault() == null
                && (cursors.live().backlog() > 0
                        || live.rewindAfter() < live.done().wholeSequence())
                && subscription.mode() != Mode.TYPE_DESCRIPTION) {
            cursors.putPresentFirst();
        }
        if (addresser == null || !addresser.subscription().equals(subscription)) {
            addresser = new Addresser(subscription, cursors::warn);
        }
        filler = new ChunkFiller(
                new Placer(around, addresser, cursors.memory(), options, () -> holdCap, cursors::warn), options);
        cursors.onReady(wake);
        sweep(filler);
        noteRewindWindow();
    }

    private void sweep(ChunkFiller attached) throws IOException {
        List<RowContent> waiting = new ArrayList<>();
        for (LaneReader lane : cursors.all(Lane.Kind.RELEASE)) {
            waiting.addAll(((StoredLane) lane).rowsAfter(lane.done.wholeSequence()));
        }
        cursors.add(
                Lane.Kind.RELEASE,
                Sweep.of(cursors.live(), cursors.memory(), attached.placer(), waiting, around.nowMicros()));
        sweepDue = false;
    }

    /** The destination is gone. What it has not confirmed will be sent again. */
    public synchronized void detach(boolean afterOutage) {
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
        cursors.memory().rewind();
        sweepDue = true;
    }

    /** The lanes that the destination has yet to be asked about. */
    public synchronized List<Lane> lanesToResume() {
        return cursors.lanes().stream()
                .filter(lane -> !lane.resumed)
                .map(lane -> lane.lane)
                .toList();
    }

    public synchronized void resume(Lane asked, Optional<Position> committed) throws IOException {
        for (LaneReader lane : cursors.lanes()) {
            if (lane.lane.equals(asked)) {
                lane.delivered = committed
                        .filter(lane::recognises)
                        .map(Mark::of)
                        .orElse(lane.done)
                        .max(lane.done);
                letters().withdrawAfter(asked, lane.delivered);
                lane.resumed = true;
            }
        }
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
        ChunkFiller attached = requireNonNull(filler);
        boolean more =
                TURNS.stream().anyMatch(kind -> laneFor(kind, letterBytes).isPresent());
        if (outstanding.isPassOver(more)) {
            if (outstanding.isRested(more)) {
                rewind();
                sweep(attached);
            }
            return null;
        }
        if (sweepDue && outstanding.isEmpty() && cursors.lanes().stream().noneMatch(LaneReader::isWithinItem)) {
            sweep(attached);
        }
        Chunk chunk = drop();
        for (int tried = 0; chunk == null && tried < TURNS.size(); tried++) {
            turn = (turn + 1) % TURNS.size();
            LaneReader lane = laneFor(TURNS.get(turn), letterBytes).orElse(null);
            chunk = lane != null && lane.resumed ? lane.next(attached) : null;
            if (chunk != null) {
                chunk.schema = attached.hasSchema()
                        ? chunk.schema
                        : cursors.live().scope().schema();
                admit(chunk);
            }
        }
        if (chunk == null && !more && outstanding.isEmpty() && letterBytes < MAX_LETTER_BYTES) {
            outstanding.endDoubt();
        }
        return chunk;
    }

    /** Changes follow the snapshot that they change. With no room for more dead letters, only those themselves may go. */
    private Optional<LaneReader> laneFor(Lane.Kind kind, long letterBytes) {
        if (kind != Lane.Kind.REPLAY
                && letterBytes >= (kind == Lane.Kind.BACKFILL ? MAX_LETTER_BYTES / 2 : MAX_LETTER_BYTES)) {
            return Optional.empty();
        }
        if (kind != Lane.Kind.LIVE) {
            return cursors.first(other -> other.lane.kind() == kind && other.hasMore());
        }
        JournalLane live = cursors.live();
        // The lanes of the present share holds and claims, so none breaks into another's item.
        return live.isWithinItem()
                ? Optional.of(live)
                : cursors.first(other -> Placer.isOfThePresent(other.lane.kind()) && other.hasMore())
                        .or(() -> Optional.of(live).filter(LaneReader::hasMore));
    }

    private void admit(Chunk chunk) throws IOException {
        chunk.reader.openChunks++;
        outstanding.add(chunk);
        cursors.memory().claims().writeAhead();
        letters().refuse(chunk.lane(), chunk.unaddressed);
        if (chunk.rows.isEmpty()) {
            conclude(chunk, Chunk.State.SETTLED, null);
        }
    }

    private @Nullable Chunk drop() throws IOException {
        boolean interrupts = cursors.first(other -> Placer.isOfThePresent(other.lane.kind()) && other.isWithinItem())
                .isPresent();
        Chunk chunk = interrupts ? null : trimmer.drop();
        if (chunk != null) {
            sweepDue = true;
            admit(chunk);
        }
        return chunk;
    }

    /**
     * Takes the destination's answer for a chunk's rows.
     *
     * @return false if nothing landed and the chunk's remaining rows are to be sent again
     */
    public synchronized boolean settle(Chunk chunk, SortedMap<Integer, String> rejections, boolean othersLanded)
            throws IOException {
        List<Refused> refused = new ArrayList<>();
        List<PlacedRow> rest = rejections.isEmpty() ? chunk.rows : new ArrayList<>();
        for (int index = 0; !rejections.isEmpty() && index < chunk.rows.size(); index++) {
            PlacedRow row = chunk.rows.get(index);
            String reason = rejections.get(index);
            if (reason == null) {
                rest.add(row);
            } else {
                refused.add(new Refused(row.position(), row.content(), reason));
            }
        }
        letters().refuse(chunk.lane(), refused);
        chunk.refusedRows += refused.size();
        if (rest.isEmpty()) {
            // A replayed row has been judged before, and goes straight back.
            boolean replayed = chunk.lane().kind() == Lane.Kind.REPLAY;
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
            confirmed.reader.confirm(confirmed);
            refusals |= letters().anyProvisional();
            moved = true;
        }
        if (refusals) {
            save();
        }
    }

    /** What is due whether or not a destination is attached. Call it a few times a second. */
    public synchronized void tick() throws IOException {
        if (deleted) {
            return;
        }
        cursors.live().review();
        if (outstanding.isEmpty()) {
            try {
                drop();
            } catch (IOException | RuntimeException e) {
                // What it had passed is neither counted nor in the gap, so it is to be read again.
                rewind();
                throw e;
            }
        }
        noteRewindWindow();
        Duration interval = moved
                ? SAVE_INTERVAL.plusNanos(cursors.memory().lastValues().unsavedTopics() * SAVE_NANOS_PER_TOPIC)
                : IDLE_SAVE_INTERVAL;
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
            cursors.live().rewindWindow().note(cursors.live().cursor(), window);
        }
    }

    public synchronized void save() throws IOException {
        if (!deleted) {
            cursors.save();
            moved = false;
            savedNanos = System.nanoTime();
        }
    }

    public synchronized Optional<String> doubt() {
        return outstanding.doubt();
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
            cursors.adopt(orphan.cursors);
            orphan.deleted = true;
        }
    }

    /** Only while no destination is attached. */
    public synchronized void delete() throws IOException {
        cursors.delete();
        deleted = true;
    }
}
