package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.LastValues;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Interest;
import io.tagwell.engine.routing.Routed;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A lane whose rows are made from the journal: a subscription's live rows, or a gap that is caught up beside them. It
 * meets each change of the model at its place among the messages, and has {@link JournalItems} make the rows of both.
 */
final class JournalLane extends LaneReader {
    private static final int CHUNKS_PER_PACED_SECOND = 4;
    private static final TopicFilter EVERY_TOPIC = TopicFilter.parse("#");

    private final HubServices hub;
    private final Scopes scopes;
    private final JournalItems items;
    private final @Nullable ModelWatch watch;
    private final Feed feed;
    private final RewindWindow rewindWindow;
    private Deadline paced = Deadline.in(Duration.ZERO);
    private long takenMessages;
    /** Whether the chunk is to end with its item, so that messages can be given up. */
    private boolean dropWaits;

    /** @param seeds null for a lane that catches up */
    JournalLane(
            Surroundings around, Scopes scopes, String holder, LaneRecord record, @Nullable Seeds seeds, Runnable wake)
            throws IOException {
        super(record);
        this.hub = around.hub();
        this.scopes = scopes;
        long after = done.wholeSequence();
        rewindWindow = new RewindWindow(record.rewindAfter(), after);
        TopicFilter filter = selection().filter();
        watch = filter != null ? null : ModelWatch.open(around, scopes, after, seeds, wake);
        items = new JournalItems(around, scopes, watch, seeds, isCatchUp(), after);
        Interest interest = watch != null
                ? new Interest(EVERY_TOPIC, Facet.SAMPLES, watch)
                : new Interest(requireNonNull(filter), selection().raw() ? Facet.FORWARDED : Facet.SAMPLES);
        try {
            feed = hub.router().open(holder, interest, after, record.until());
        } catch (IOException e) {
            Optional.ofNullable(watch).ifPresent(ModelWatch::close);
            throw e;
        }
        feed.needsOnlyMatchesAnd(key -> false);
        feed.onReady(wake);
    }

    Feed feed() {
        return feed;
    }

    Selection selection() {
        return scopes.selection();
    }

    RewindWindow rewindWindow() {
        return rewindWindow;
    }

    void track(@Nullable LastValues values) {
        items.track(values);
    }

    /** As of the last item that was taken. */
    Scope scope() throws IOException {
        return items.scope();
    }

    Scope scopeAt(long sequence) throws IOException {
        return scopes.at(sequence);
    }

    /** Under today's model. */
    Scope latest() throws IOException {
        return watch != null ? watch.latest() : scope();
    }

    /** A topic's cells as of the last item that was taken. */
    Cells valuesOf(String topic) {
        LastValues tracked = items.lastValues();
        return tracked != null
                ? tracked.of(topic)
                : CurrentRows.cells(hub.dictionary().topic(topic), feed.cursor());
    }

    void review() throws IOException {
        if (watch != null) {
            watch.review();
        }
    }

    @Override
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        Optional<DeliveryOptions.PresentFirst> pace =
                filler.options().presentFirst().filter(unused -> isCatchUp());
        if (pace.isPresent() && !paced.passed()) {
            return null;
        }
        Chunk chunk = fill(
                filler,
                pace.map(p -> (long) Math.max(1, p.cellsPerSecond() / CHUNKS_PER_PACED_SECOND))
                        .orElse(Long.MAX_VALUE));
        pace.ifPresent(p -> paced = Deadline.in(Duration.ofNanos(filler.cells() * 1_000_000_000 / p.cellsPerSecond())));
        takenMessages += chunk == null ? 0 : chunk.messages;
        return chunk;
    }

    @Override
    @Nullable
    Item nextItem(LongPredicate room) throws IOException {
        if (dropWaits || isWaitingForModel()) {
            dropWaits = false;
            return null;
        }
        // The router offers all that is before a change first, and shows the change before it offers what follows.
        ModelChange change = nextChange();
        Routed message = feed.poll();
        if (message == null) {
            return change == null || feed.hasMore() ? null : items.of(change);
        }
        change = change != null ? change : nextChange();
        if (change != null && change.sequence() < message.sequence()) {
            feed.giveBack(message);
            return items.of(change);
        }
        Scope under = items.scopeForMessages();
        if (under == null || !room.test(message.bytes())) {
            feed.giveBack(message);
            return null;
        }
        return items.of(message, under);
    }

    private @Nullable ModelChange nextChange() {
        ModelChange change = items.nextChange();
        return change == null || change.sequence() > feed.until() ? null : change;
    }

    private boolean isWaitingForModel() {
        return items.lacksModel() && feed.hasMore();
    }

    private boolean isCatchUp() {
        return lane.kind() == Lane.Kind.CATCH_UP;
    }

    /**
     * Gives up what is more than {@code limit} messages behind, a bounded part at a time. Null if nothing is.
     *
     * @param skipped hears of each message that is given up
     */
    @Nullable
    Chunk drop(long limit, long atMost, Consumer<Routed> skipped) throws IOException {
        long excess = feed.backlog() - takenMessages - limit;
        dropWaits = excess > 0 && isWithinItem();
        if (excess <= 0 || dropWaits) {
            return null;
        }
        Chunk chunk = new Chunk(this, done);
        Consumer<Routed> giveUp = skipped.andThen(message -> passOver(message, chunk));
        try {
            feed.skip(Math.min(excess, atMost), giveUp);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        takenMessages += chunk.messages;
        return chunk.messages > 0 ? chunk : null;
    }

    /** Its rows are never made, but last values follow it. */
    private void passOver(Routed message, Chunk chunk) {
        try {
            for (ModelChange next = nextChange();
                    next != null && next.sequence() < message.sequence();
                    next = nextChange()) {
                chunk.effects.addAll(items.of(next).effects);
            }
            Scope under = items.lastValues() == null ? null : items.scopeForMessages();
            if (under != null) {
                chunk.effects.addAll(items.of(message, under).effects);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        chunk.end = Mark.through(message.sequence());
        chunk.messages++;
    }

    @Override
    boolean hasMoreItems() {
        return !isWaitingForModel() && (feed.hasMore() || nextChange() != null);
    }

    @Override
    void confirm(Chunk chunk) {
        super.confirm(chunk);
        takenMessages -= chunk.messages;
        feed.confirm(chunk.end.wholeSequence(), chunk.messages);
    }

    @Override
    void rewind() {
        super.rewind();
        feed.rewind();
        takenMessages = 0;
        dropWaits = false;
        items.rewindTo(done.wholeSequence());
    }

    @Override
    boolean recognises(Position position) {
        return hub.journal().isOfEpoch(position.sequence(), position.epoch());
    }

    @Override
    long backlog() {
        return feed.backlog();
    }

    @Override
    boolean isFinished() {
        return isCatchUp() && feed.cursor() >= feed.until();
    }

    /** The feed's cursor moves on over what it does not match, but must not pass a change whose rows are unconfirmed. */
    long cursor() {
        long cursor = feed.cursor();
        ModelChange change = watch == null || isCatchUp() ? null : watch.changeAfter(done.wholeSequence());
        return change == null ? cursor : Math.min(cursor, change.sequence() - 1);
    }

    @Override
    LaneRecord record() {
        Mark mark = done.max(Mark.through(cursor()));
        return new LaneRecord(lane, mark, feed.until(), selection(), 0, rewindWindow.start(mark.wholeSequence()));
    }

    /** The model's old generations are kept as the journal is, so a lane that follows the model always holds it. */
    @Override
    void saved(LaneRecord record) {
        feed.keepAfter(record.done().wholeSequence());
        boolean holds = watch != null || record.rewindAfter() < record.done().wholeSequence();
        feed.holdBack(holds ? Math.min(record.rewindAfter(), record.done().wholeSequence()) : Feed.ENDLESS);
    }

    @Override
    void close() {
        feed.close();
        Optional.ofNullable(watch).ifPresent(ModelWatch::close);
    }
}
