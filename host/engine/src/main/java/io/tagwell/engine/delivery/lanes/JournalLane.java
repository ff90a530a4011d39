package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Position;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.ChangeDrafts;
import io.tagwell.engine.delivery.rows.Changeset;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.MessageDrafts;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.Effects;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.LastValues;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Interest;
import io.tagwell.engine.routing.Routed;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A lane whose rows are made from the journal: a subscription's live rows, or a gap that is caught up beside them. It
 * meets each change of the model at its place among the messages.
 */
final class JournalLane extends LaneReader {
    private static final int CHUNKS_PER_PACED_SECOND = 4;
    private static final TopicFilter EVERY_TOPIC = TopicFilter.parse("#");

    private final Surroundings around;
    private final HubServices hub;
    private final Scopes scopes;
    private final @Nullable Seeds seeds;
    private final @Nullable ModelWatch watch;
    private final Feed feed;
    private final RewindWindow rewindWindow;
    private @Nullable LastValues lastValues;
    private Deadline paced = Deadline.in(Duration.ZERO);
    private long takenMessages;
    /** Whether the chunk is to end with its item, so that messages can be given up. */
    private boolean dropWaits;

    /** Every change of the model up to here has been taken. */
    private long modelThrough;
    /** The scope there, once it has been asked for. */
    private @Nullable Scope scope;
    /** Where the model lacked what the subscription names: the first later scope that has it. */
    private @Nullable Scope standIn;

    /** @param seeds null for a lane that catches up */
    JournalLane(
            Surroundings around, Scopes scopes, String holder, LaneRecord record, @Nullable Seeds seeds, Runnable wake)
            throws IOException {
        super(record);
        this.around = around;
        this.hub = around.hub();
        this.scopes = scopes;
        this.seeds = seeds;
        modelThrough = done.wholeSequence();
        rewindWindow = new RewindWindow(record.rewindAfter(), modelThrough);
        TopicFilter filter = selection().filter();
        watch = filter != null ? null : ModelWatch.open(around, scopes, modelThrough, seeds, wake);
        Interest interest = watch != null
                ? new Interest(EVERY_TOPIC, Facet.SAMPLES, watch)
                : new Interest(requireNonNull(filter), selection().raw() ? Facet.FORWARDED : Facet.SAMPLES);
        try {
            feed = hub.router().open(holder, interest, modelThrough, record.until());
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
        lastValues = values;
    }

    /** As of the last item that was taken. */
    Scope scope() throws IOException {
        if (scope == null) {
            scope = scopes.at(modelThrough);
        }
        return scope;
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
        return lastValues != null
                ? lastValues.of(topic)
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
            return change == null || feed.hasMore() ? null : itemOf(change);
        }
        change = change != null ? change : nextChange();
        if (change != null && change.sequence() < message.sequence()) {
            feed.giveBack(message);
            return itemOf(change);
        }
        Scope under = scopeForMessages();
        if (under == null || !room.test(message.bytes())) {
            feed.giveBack(message);
            return null;
        }
        return itemOf(message, under);
    }

    private @Nullable ModelChange nextChange() {
        ModelChange change = watch == null ? null : watch.changeAfter(modelThrough);
        return change == null || change.sequence() > feed.until() ? null : change;
    }

    private boolean isWaitingForModel() {
        return watch != null
                && selection().mode() != Mode.TYPE_DESCRIPTION
                && scope != null
                && scope.fault() != null
                && watch.latest().fault() != null
                && feed.hasMore();
    }

    /** Null while there is none that has what the subscription names. */
    private @Nullable Scope scopeForMessages() throws IOException {
        if (scope().fault() == null || watch == null) {
            return scope();
        }
        for (ModelChange next = watch.changeAfter(modelThrough);
                standIn == null && next != null;
                next = watch.changeAfter(next.sequence())) {
            Scope later = scopes.at(next.sequence());
            standIn = later.fault() == null ? later : null;
        }
        return standIn;
    }

    private @Nullable Item itemOf(Routed from) throws IOException {
        Scope under = scopeForMessages();
        return under == null ? null : itemOf(from, under);
    }

    private Item itemOf(Routed from, Scope under) {
        String topic = from.record().topic();
        // A backlog that was thinned before the subscription became Raw has no bytes, and goes out as the rows it was.
        StoredMessage bytes = selection().raw() && from.record() instanceof StoredMessage stored ? stored : null;
        boolean fed = watch == null || !under.membersOf(topic).isEmpty();
        List<Changeset> changes = !fed || (bytes != null && lastValues == null)
                ? List.of()
                : Changeset.of(from.record().samples(), hub.dictionary());
        Cells before = lastValues == null ? null : lastValues.of(topic);
        if (fed && standIn != null && before != null && before.size() == 0) {
            before = CurrentRows.cells(hub.dictionary().topic(topic), from.sequence() - 1);
        }
        MessageDrafts drafts =
                new MessageDrafts(under, topic, changes, before, isCatchUp() ? () -> around.today(topic) : null);
        Iterator<Draft> rows = bytes == null
                ? drafts
                : List.of(Draft.of(
                                under.membersOf(topic).get(0),
                                rawRow(bytes),
                                isCatchUp() ? () -> around.today(topic) : drafts::after))
                        .iterator();
        Item item = new Item(from.epoch(), from.sequence(), true, rows);
        if (lastValues != null && !changes.isEmpty()) {
            item.effects.add(lastValues.change(topic, drafts.after()));
        }
        return item;
    }

    private RowContent rawRow(StoredMessage stored) {
        Samples samples = stored.samples();
        boolean late = samples.size() > 0;
        for (int sample = 0; sample < samples.size(); sample++) {
            late &= samples.late(sample);
        }
        // No destination retains a historical row.
        return RowContent.raw(
                stored.topic(),
                stored.arrivalMicros(),
                late || isCatchUp() || SparkplugTopics.isCommand(stored.topic()),
                stored.message().payload());
    }

    private Item itemOf(ModelChange change) throws IOException {
        Scope before = scope();
        Scope after = scopes.at(change.sequence());
        long epoch =
                hub.journal().epochOf(change.sequence()).orElse(hub.journal().epoch());
        LastValues values = lastValues;
        Effects effects = new Effects();
        Iterator<Draft> drafts = Collections.emptyIterator();
        if (values != null && seeds != null) {
            // In this order: the router may still be at the change, and goes on only once it has saved them.
            Map<String, Cells> current = Seeds.of(hub.dictionary(), before, after, change.sequence());
            Map<String, Cells> seed = seeds.at(change.sequence()).orElse(current);
            seed.forEach((topic, cells) ->
                    effects.add(values.change(topic, values.of(topic).with(cells))));
            List<String> topics = values.topics();
            topics.stream()
                    .filter(topic -> !after.feeds(topic))
                    .forEach(topic -> effects.add(values.change(topic, Cells.NONE)));
            drafts = ChangeDrafts.of(change, before, after, topics, values::of);
        }
        scope = after;
        standIn = null;
        modelThrough = change.sequence();
        Item item = new Item(epoch, change.sequence(), false, drafts);
        item.effects.addAll(effects);
        return item;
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
                chunk.effects.addAll(itemOf(next).effects);
            }
            Item item = lastValues == null ? null : itemOf(message);
            if (item != null) {
                chunk.effects.addAll(item.effects);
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
        if (modelThrough > done.wholeSequence()) {
            modelThrough = done.wholeSequence();
            scope = null;
            standIn = null;
        }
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
