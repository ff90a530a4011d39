package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.Claims;
import io.tagwell.engine.delivery.store.DeadLetters;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.delivery.store.Memory;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.engine.routing.Feed;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** All that one subscription keeps on disk: its lanes and its memory. Each change is one commit. Its lock guards it. */
final class Cursors {
    private final Surroundings around;
    private final HubServices hub;
    private final SubscriptionRecord opened;
    private final Memory memory;
    private final Seeds seeds;
    private final Backfills backfills;

    private JournalLane live;
    /** In the order in which they were made. */
    private final List<LaneReader> others = new ArrayList<>();
    /** Given up, but still named by the record on disk. */
    private final List<LaneReader> retired = new ArrayList<>();

    private boolean tracking;
    private byte[] saved;
    private volatile Runnable wake = () -> {};

    Cursors(Surroundings around, SubscriptionRecord record, Claims.Users users) throws IOException {
        this.around = around;
        hub = around.hub();
        opened = record;
        tracking = record.tracking();
        saved = record.encode();
        memory = Memory.open(hub, record, users);
        seeds = new Seeds(hub.state(), record.uid());
        backfills = new Backfills(around, record);
        live = journalLane(record.lanes().get(0));
        for (LaneRecord lane : record.lanes().subList(1, record.lanes().size())) {
            others.add(open(lane));
        }
    }

    /** Begins a subscription now: a snapshot of the current values, then every change. */
    static Cursors create(
            Surroundings around, String destinationId, String name, Selection selection, Claims.Users users)
            throws IOException {
        String uid = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        Map<String, Cells> values = new LinkedHashMap<>();
        Cursors cursors = around.hub().router().paused(now -> {
            LaneRecord live = LaneRecord.ofJournal(Lane.Kind.LIVE, selection, now, Feed.ENDLESS);
            Cursors made = new Cursors(
                    around,
                    new SubscriptionRecord(
                            uid, destinationId, name, now, needsValues(selection), 0, null, List.of(live), List.of()),
                    users);
            values.putAll(made.valuesAt(made.live));
            return made;
        });
        try {
            cursors.saved = new byte[0];
            cursors.addSnapshot(cursors.live.scope(), values);
            cursors.startFrom(values);
            cursors.save();
        } catch (IOException e) {
            cursors.lanes().forEach(LaneReader::close);
            throw e;
        }
        return cursors;
    }

    private static boolean needsValues(Selection selection) {
        return selection.mode() != Mode.TOPIC || (selection.emitFullRow() && !selection.raw());
    }

    /** What is known to have been true at a lane's cursor. */
    private Map<String, Cells> valuesAt(JournalLane lane) throws IOException {
        return CurrentRows.values(lane.scope().knownTopics(hub.dictionary()), lane.cursor());
    }

    private void startFrom(Map<String, Cells> values) {
        memory.lastValues().clear();
        if (tracking) {
            values.forEach(memory.lastValues()::seed);
        }
    }

    private LaneReader open(LaneRecord record) throws IOException {
        if (record.lane().kind() == Lane.Kind.BACKFILL) {
            return new BackfillLane(around, this::live, backfills, record);
        }
        return record.selection() == null ? new StoredLane(around, this::live, record) : journalLane(record);
    }

    private JournalLane journalLane(LaneRecord record) throws IOException {
        boolean isLive = record.lane().kind() == Lane.Kind.LIVE;
        Scopes scopes = new Scopes(hub.models(), hub.dictionary(), requireNonNull(record.selection()), this::warn);
        String holder = "the subscription " + opened.name() + " of the destination " + opened.destinationId();
        JournalLane lane = new JournalLane(around, scopes, holder, record, isLive ? seeds : null, () -> wake.run());
        lane.track(isLive && tracking ? memory.lastValues() : null);
        lane.saved(record);
        return lane;
    }

    void warn(String message) {
        hub.events().warn(opened.destinationId(), "In the subscription " + opened.name() + ": " + message);
    }

    private List<LaneReader> stored(Lane.Kind kind, List<RowContent> rows) throws IOException {
        return rows.isEmpty() ? List.of() : List.of(open(StoredLane.write(hub, kind, rows)));
    }

    /** It takes the place of any that waits. */
    private void addSnapshot(Scope scope, Map<String, Cells> values) throws IOException {
        List<LaneReader> fresh = stored(Lane.Kind.SNAPSHOT, CurrentRows.snapshot(scope, values, around.nowMicros()));
        List<LaneReader> superseded = all(Lane.Kind.SNAPSHOT);
        others.removeAll(superseded);
        retired.addAll(superseded);
        others.addAll(fresh);
    }

    /** Adds a lane of these rows, if there are any. */
    void add(Lane.Kind kind, List<RowContent> rows) throws IOException {
        if (!rows.isEmpty()) {
            saveWith(new Changes(), stored(kind, rows));
        }
    }

    String uid() {
        return opened.uid();
    }

    JournalLane live() {
        return live;
    }

    /** The live lane first. */
    List<LaneReader> lanes() {
        List<LaneReader> all = new ArrayList<>(others.size() + 1);
        all.add(live);
        all.addAll(others);
        return all;
    }

    List<LaneReader> all(Lane.Kind kind) {
        return others.stream().filter(other -> other.lane.kind() == kind).toList();
    }

    Optional<LaneReader> first(Predicate<LaneReader> condition) {
        return others.stream().filter(condition).findFirst();
    }

    Memory memory() {
        return memory;
    }

    Backfills backfills() {
        return backfills;
    }

    void onReady(Runnable listener) {
        wake = listener;
    }

    /** What waits goes out under the new selection. Only while no chunk is outstanding. */
    void select(Selection selection) throws IOException {
        Selection was = live.selection();
        Changes changes = new Changes();
        if (!selection.equals(was)) {
            live = reopened(live, selection);
            for (int i = 0; i < others.size(); i++) {
                if (others.get(i) instanceof JournalLane gap) {
                    others.set(i, reopened(gap, inherited(gap.selection(), selection)));
                }
            }
        }
        if (!selection.hasScopeOf(was) || selection.raw() != was.raw()) {
            all(Lane.Kind.BACKFILL).forEach(job -> backfills.end(job.lane.id(), BackfillJob.State.CANCELLED));
        }
        if (!selection.hasScopeOf(was)) {
            seeds.deleteAll(changes);
            rescope(was.mode() == Mode.TOPIC && selection.mode() == Mode.TOPIC);
        }
        track(tracking || needsValues(selection));
        save(changes);
    }

    /** Last values are kept where they are known, and a subscription that names something else starts with a snapshot. */
    private void rescope(boolean onlyTheFilter) throws IOException {
        Map<String, Cells> values = valuesAt(live);
        for (String topic : memory.lastValues().topics()) {
            if (live.scope().feeds(topic)) {
                values.put(topic, memory.lastValues().of(topic));
            }
        }
        tracking |= needsValues(live.selection());
        live.track(tracking ? memory.lastValues() : null);
        startFrom(values);
        if (!onlyTheFilter) {
            addSnapshot(live.scope(), values);
        }
    }

    /** What was left to catch up keeps its topics or instances where it can, and is written as the new selection says. */
    private static Selection inherited(Selection was, Selection now) {
        if (was.filter() != null && now.filter() != null) {
            return new Selection(was.filter(), now.raw(), now.emitFullRow(), now.includeWatermarks());
        }
        boolean bothOfValues = was.filter() == null && now.filter() == null && now.mode() != Mode.TYPE_DESCRIPTION;
        return bothOfValues && was.mode() != Mode.TYPE_DESCRIPTION && !was.hasScopeOf(now) ? was : now;
    }

    private JournalLane reopened(JournalLane old, Selection selection) throws IOException {
        LaneRecord was = old.record();
        boolean sameRows = selection.raw() == old.selection().raw()
                && (selection.hasScopeOf(old.selection())
                        || (selection.filter() != null && old.selection().filter() != null));
        Mark done = sameRows ? was.done() : Mark.through(was.done().wholeSequence());
        JournalLane lane = journalLane(new LaneRecord(was.lane(), done, was.until(), selection, 0, was.rewindAfter()));
        old.close();
        return lane;
    }

    /** Starts or stops keeping last values. They start from what is known to have been true at the cursor. */
    void track(boolean wanted) throws IOException {
        boolean needed = wanted || needsValues(live.selection());
        if (needed == tracking) {
            return;
        }
        Map<String, Cells> values = new HashMap<>();
        if (needed) {
            for (LaneReader snapshot : all(Lane.Kind.SNAPSHOT)) {
                ((StoredLane) snapshot).rowsAfter(0).forEach(row -> values.put(row.instance(), row.cells()));
            }
            valuesAt(live).forEach((topic, cells) -> values.merge(topic, cells, Cells::with));
        }
        tracking = needed;
        startFrom(values);
        live.track(needed ? memory.lastValues() : null);
    }

    /**
     * Moves the live lane to the tail behind a fresh snapshot, and leaves what it skips, with its rewind window, to a
     * catch-up lane. Only while no chunk is outstanding.
     */
    void putPresentFirst() throws IOException {
        LaneRecord was = live.record();
        Selection selection = live.selection();
        Map<String, Cells> present = new LinkedHashMap<>();
        JournalLane moved = hub.router().paused(now -> {
            JournalLane atTail =
                    journalLane(new LaneRecord(was.lane(), Mark.through(now), Feed.ENDLESS, selection, 0, now));
            present.putAll(valuesAt(atTail));
            return atTail;
        });
        JournalLane gap = null;
        try {
            // Outages with nothing delivered between them make one gap.
            Optional<LaneReader> adjoining = first(other -> other.lane.kind() == Lane.Kind.CATCH_UP
                    && other.record().until() == was.rewindAfter()
                    && selection.equals(other.record().selection()));
            LaneRecord from = adjoining
                    .map(LaneReader::record)
                    .orElse(LaneRecord.ofJournal(Lane.Kind.CATCH_UP, selection, was.rewindAfter(), 0));
            gap = journalLane(
                    new LaneRecord(from.lane(), from.done(), moved.done.sequence(), selection, 0, from.rewindAfter()));
            addSnapshot(moved.scope(), present);
            adjoining.ifPresent(LaneReader::close);
            adjoining.ifPresent(others::remove);
        } catch (IOException e) {
            Optional.ofNullable(gap).ifPresent(LaneReader::close);
            moved.close();
            throw e;
        }
        others.add(gap);
        live.close();
        live = moved;
        startFrom(present);
        save();
    }

    BackfillJob backfill(Span span) throws IOException {
        Lane lane = LaneRecord.newLane(Lane.Kind.BACKFILL);
        BackfillJob job = BackfillJob.begin(lane.id(), span, around.nowMicros());
        backfills.put(job);
        try {
            saveWith(
                    new Changes(),
                    List.of(open(new LaneRecord(
                            lane, Mark.through(0), 0, null, hub.journal().epoch(), 0))));
        } catch (IOException e) {
            backfills.remove(job.id());
            throw e;
        }
        return job;
    }

    /** Turns dead letters into a lane of their own, and returns how many. */
    int replay(Predicate<String> ids) throws IOException {
        List<RowContent> rows = memory.deadLetters().list("", Integer.MAX_VALUE, ids).stream()
                .map(letter -> letter.row().asHistorical())
                .toList();
        if (!rows.isEmpty()) {
            Changes changes = new Changes();
            memory.deadLetters().remove(changes, ids);
            saveWith(changes, stored(Lane.Kind.REPLAY, rows));
        }
        return rows.size();
    }

    int discardLetters(Predicate<String> ids) throws IOException {
        Changes changes = new Changes();
        int count = memory.deadLetters().remove(changes, ids);
        saveWith(changes, List.of());
        return count;
    }

    /** Takes over what another subscription has not delivered, as historical rows, and deletes it. */
    void adopt(Cursors orphan) throws IOException {
        List<RowContent> held = new ArrayList<>();
        for (String instance : orphan.memory.holds().instances()) {
            orphan.memory.holds().rowsOf(instance).forEach(row -> held.add(row.asHistorical()));
        }
        List<LaneReader> adopted = new ArrayList<>(stored(Lane.Kind.REPLAY, held));
        Changes changes = new Changes();
        for (LaneReader lane : orphan.lanes()) {
            LaneRecord was = lane.record();
            if (lane instanceof JournalLane journal) {
                // One that the model never had a meaning for was meant to be this one.
                Selection selection = journal.latest().fault() != null
                        ? live.selection()
                        : inherited(journal.selection(), live.selection());
                boolean covered = was.lane().kind() == Lane.Kind.LIVE && selection.hasScopeOf(live.selection());
                long until = covered
                        ? opened.startedAfter()
                        : Math.min(was.until(), hub.router().position());
                long after = Math.min(was.done().wholeSequence(), until);
                adopted.add(journalLane(LaneRecord.ofJournal(Lane.Kind.CATCH_UP, selection, after, until)));
            } else if (was.lane().kind() == Lane.Kind.REPLAY) {
                adopted.add(open(was));
            } else {
                lane.delete(changes);
            }
        }
        memory.deadLetters().adopt(changes, orphan.memory.deadLetters());
        orphan.deleteRecord(changes);
        saveWith(changes, adopted);
        orphan.lanes().forEach(LaneReader::close);
    }

    /** Commits other changes together with the record, which gains these lanes only if that works. */
    private void saveWith(Changes changes, List<LaneReader> added) throws IOException {
        others.addAll(added);
        try {
            save(changes);
        } catch (IOException e) {
            others.removeAll(added);
            added.forEach(LaneReader::close);
            throw e;
        }
        memory.deadLetters().recount();
        wake.run();
    }

    void save() throws IOException {
        save(new Changes());
    }

    private void save(Changes changes) throws IOException {
        DeadLetters deadLetters = memory.deadLetters();
        Map<LaneReader, LaneRecord> staying = new LinkedHashMap<>();
        List<LaneReader> ending = new ArrayList<>(retired);
        int decided = 0;
        for (LaneReader lane : lanes()) {
            boolean finished = lane.isFinished();
            LaneRecord record = lane.record();
            decided += deadLetters.decide(changes, lane.lane, record.done());
            if (finished) {
                ending.add(lane);
            } else {
                staying.put(lane, record);
            }
        }
        for (LaneReader lane : ending) {
            lane.delete(changes);
            deadLetters.deleteLane(changes, lane.lane);
        }
        List<LaneRecord> lanes = List.copyOf(staying.values());
        memory.writeUnsaved(changes);
        seeds.deletePassed(changes, lanes.get(0).done().wholeSequence());
        backfills.prune(id -> others.stream().anyMatch(other -> other.lane.id().equals(id)));
        byte[] record = new SubscriptionRecord(
                        uid(),
                        opened.destinationId(),
                        opened.name(),
                        opened.startedAfter(),
                        tracking,
                        backfills.dropped(),
                        backfills.gap(),
                        lanes,
                        backfills.all())
                .encode();
        if (!changes.isEmpty() || !Arrays.equals(record, saved)) {
            hub.state().commit(changes.put(SubscriptionRecord.PREFIX + uid(), record));
        }
        saved = record;
        // Only now may the journal forget what the cursors have passed.
        staying.forEach(LaneReader::saved);
        ending.forEach(LaneReader::close);
        others.removeAll(ending);
        retired.clear();
        memory.saved();

        deadLetters.decided(decided);
        if (decided > 0) {
            hub.events()
                    .warn(
                            opened.destinationId(),
                            "Rows of the subscription " + opened.name() + " have become dead letters");
        }
    }

    void delete() throws IOException {
        Changes changes = new Changes();
        lanes().forEach(lane -> lane.delete(changes));
        deleteRecord(changes);
        hub.state().commit(changes);
        lanes().forEach(LaneReader::close);
    }

    private void deleteRecord(Changes changes) {
        memory.deleteAll(changes);
        seeds.deleteAll(changes);
        changes.delete(SubscriptionRecord.PREFIX + uid());
    }
}
