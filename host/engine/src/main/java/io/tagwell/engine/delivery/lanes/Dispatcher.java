package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.engine.delivery.store.DeadLetters;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.delivery.store.Refused;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Decides which of a subscription's lanes goes next, and what each answer does to the cursors. Its lock guards it. */
final class Dispatcher {
    private static final List<Lane.Kind> TURNS =
            List.of(Lane.Kind.LIVE, Lane.Kind.REPLAY, Lane.Kind.CATCH_UP, Lane.Kind.BACKFILL);

    private final Surroundings around;
    private final Cursors cursors;
    private final Trimmer trimmer;
    private final Saver saver;
    private final InFlightBudget.Share share;
    private final Outstanding outstanding = new Outstanding();
    private @Nullable Addresser addresser;
    private @Nullable ChunkFiller filler;
    private int holdCap = Integer.MAX_VALUE;
    private int turn;
    private boolean sweepDue;

    Dispatcher(Surroundings around, Cursors cursors, Trimmer trimmer, Saver saver) {
        this.around = around;
        this.cursors = cursors;
        this.trimmer = trimmer;
        this.saver = saver;
        share = around.inFlight().share(cursors::wake);
    }

    void limitHolds(int rowsPerInstance) {
        holdCap = rowsPerInstance;
    }

    void attach(BoundSubscription subscription, DeliveryOptions options, Runnable wake) throws IOException {
        cursors.baseline().track(subscription.readsProperties());
        if (options.presentFirst().isPresent() && PresentFirst.isDue(cursors.live())) {
            PresentFirst.apply(around.hub().router(), cursors);
        }
        if (addresser == null || !addresser.subscription().equals(subscription)) {
            addresser = new Addresser(subscription, cursors::warn);
        }
        filler = new ChunkFiller(
                new Placer(around, addresser, cursors.memory(), options, () -> holdCap, cursors::warn), options, share);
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

    void detach(boolean afterOutage) {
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
        releaseRoom();
    }

    /** Gives back the room of the large items that no lane or chunk has any more. */
    private void releaseRoom() {
        if (!share.isEmpty()) {
            share.keep(outstanding.largeBytes()
                    + cursors.lanes().stream().mapToLong(LaneReader::largeBytes).sum());
        }
    }

    void resume(Lane asked, Optional<Position> committed) throws IOException {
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

    /** See {@link SubscriptionFlow#next}. */
    @Nullable
    Chunk next(long letterBytes) throws IOException {
        ChunkFiller attached = requireNonNull(filler);
        if (outstanding.isEmpty() && isRoomBlocked(letterBytes)) {
            rewind();
        }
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
        if (chunk == null && !more && outstanding.isEmpty() && letterBytes < SubscriptionFlow.MAX_LETTER_BYTES) {
            outstanding.endDoubt();
        }
        return chunk;
    }

    /** A lane may wait for the operator for days, and must not keep room from others meanwhile. */
    private boolean isRoomBlocked(long letterBytes) {
        return !share.isEmpty()
                && cursors.lanes().stream()
                        .anyMatch(lane -> lane.largeBytes() > 0 && isBarred(lane.lane.kind(), letterBytes));
    }

    /** With no room for more dead letters, only those themselves may go. */
    private static boolean isBarred(Lane.Kind kind, long letterBytes) {
        long most = SubscriptionFlow.MAX_LETTER_BYTES;
        return kind != Lane.Kind.REPLAY && letterBytes >= (kind == Lane.Kind.BACKFILL ? most / 2 : most);
    }

    /** Changes follow the snapshot that they change. */
    private Optional<LaneReader> laneFor(Lane.Kind kind, long letterBytes) {
        if (isBarred(kind, letterBytes)) {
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
        chunk.caughtUp = cursors.first(LaneReader::hasMore).isEmpty();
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

    /** See {@link SubscriptionFlow#settle}. */
    boolean settle(Chunk chunk, SortedMap<Integer, String> rejections, boolean othersLanded) throws IOException {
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
        releaseRoom();
        boolean refusals = false;
        for (Chunk confirmed : outstanding.takeConfirmed()) {
            confirmed.reader.confirm(confirmed);
            refusals |= letters().anyProvisional();
            saver.moved();
        }
        if (refusals) {
            saver.save();
        }
    }

    /** Trims the backlog and moves the rewind window, with or without a destination. */
    void tick() throws IOException {
        if (outstanding.isEmpty()) {
            try {
                drop();
            } catch (IOException | RuntimeException e) {
                // What it had passed is neither counted nor in the gap, so it is to be read again.
                rewind();
                throw e;
            }
        }
        releaseRoom();
        noteRewindWindow();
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

    Optional<String> doubt() {
        return outstanding.doubt();
    }
}
