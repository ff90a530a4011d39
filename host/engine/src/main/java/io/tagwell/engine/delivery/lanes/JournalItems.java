package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Mode;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.ChangeDrafts;
import io.tagwell.engine.delivery.rows.Changeset;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.MessageDrafts;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.Effects;
import io.tagwell.engine.delivery.store.LastValues;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Routed;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a journal lane's items of its messages and changes of the model, which it must be given in their order. */
final class JournalItems {
    private final Surroundings around;
    private final HubServices hub;
    private final Scopes scopes;
    private final @Nullable ModelWatch watch;
    private final @Nullable Seeds seeds;
    private final boolean catchUp;
    private @Nullable LastValues lastValues;

    /** Every change of the model up to here has been taken. */
    private long modelThrough;
    /** The scope there, once it has been asked for. */
    private @Nullable Scope scope;
    /** Where the model lacked what the subscription names: the first later scope that has it. */
    private @Nullable Scope standIn;

    /**
     * @param watch null in {@code Topic} mode
     * @param catchUp whether the rows are historical
     */
    JournalItems(
            Surroundings around,
            Scopes scopes,
            @Nullable ModelWatch watch,
            @Nullable Seeds seeds,
            boolean catchUp,
            long after) {
        this.around = around;
        this.hub = around.hub();
        this.scopes = scopes;
        this.watch = watch;
        this.seeds = seeds;
        this.catchUp = catchUp;
        modelThrough = after;
    }

    void track(@Nullable LastValues values) {
        lastValues = values;
    }

    /** Null if none are kept. */
    @Nullable
    LastValues lastValues() {
        return lastValues;
    }

    /** As of the last item. */
    Scope scope() throws IOException {
        if (scope == null) {
            scope = scopes.at(modelThrough);
        }
        return scope;
    }

    /** The first that has not been taken. */
    @Nullable
    ModelChange nextChange() {
        return watch == null ? null : watch.changeAfter(modelThrough);
    }

    /** Whether the model is known to lack what the subscription names, both at the last item and today. */
    boolean lacksModel() {
        return watch != null
                && scopes.selection().mode() != Mode.TYPE_DESCRIPTION
                && scope != null
                && scope.fault() != null
                && watch.latest().fault() != null;
    }

    /** Null while there is none that has what the subscription names. */
    @Nullable
    Scope scopeForMessages() throws IOException {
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

    /** @param under as {@link #scopeForMessages} gave it */
    Item of(Routed from, Scope under) {
        String topic = from.record().topic();
        // A backlog that was thinned before the subscription became Raw has no bytes, and goes out as the rows it was.
        StoredMessage bytes = scopes.selection().raw() && from.record() instanceof StoredMessage stored ? stored : null;
        boolean fed = watch == null || !under.membersOf(topic).isEmpty();
        List<Changeset> changes = !fed || (bytes != null && lastValues == null)
                ? List.of()
                : Changeset.of(from.record().samples(), hub.dictionary());
        Cells before = lastValues == null ? null : lastValues.of(topic);
        if (fed && standIn != null && before != null && before.size() == 0) {
            before = CurrentRows.cells(hub.dictionary().topic(topic), from.sequence() - 1);
        }
        MessageDrafts drafts =
                new MessageDrafts(under, topic, changes, before, catchUp ? () -> around.today(topic) : null);
        Iterator<Draft> rows = bytes == null
                ? drafts
                : List.of(Draft.of(
                                under.membersOf(topic).get(0),
                                rawRow(bytes),
                                catchUp ? () -> around.today(topic) : drafts::after))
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
                late || catchUp || SparkplugTopics.isCommand(stored.topic()),
                stored.message().payload());
    }

    /** Later messages are read under it. */
    Item of(ModelChange change) throws IOException {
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

    /** Forgets the changes of the model after this sequence. */
    void rewindTo(long sequence) {
        if (modelThrough > sequence) {
            modelThrough = sequence;
            scope = null;
            standIn = null;
        }
    }
}
