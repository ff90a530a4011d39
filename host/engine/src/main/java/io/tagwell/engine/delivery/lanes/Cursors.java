package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Lane;
import io.tagwell.engine.context.HubServices;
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
    private final Baseline baseline;

    private JournalLane live;
    /** In the order in which they were made. */
    private final List<LaneReader> others = new ArrayList<>();
    /** Given up, but still named by the record on disk. */
    private final List<LaneReader> retired = new ArrayList<>();

    private byte[] saved;
    private volatile Runnable wake = () -> {};

    Cursors(Surroundings around, SubscriptionRecord record, Claims.Users users) throws IOException {
        this.around = around;
        hub = around.hub();
        opened = record;
        saved = record.encode();
        memory = Memory.open(hub, record, users);
        seeds = new Seeds(hub.state(), record.uid());
        backfills = new Backfills(around, record);
        baseline = new Baseline(around, this, record.tracking());
        live = journalLane(record.lanes().get(0));
        for (LaneRecord lane : record.lanes().subList(1, record.lanes().size())) {
            others.add(open(lane));
        }
    }

    /**
     * Begins a subscription now: a snapshot of the current values, then every change.
     *
     * @param withPast whether damage may have taken its cursor, so that its backlog is somewhere in the journal
     */
    static Cursors create(
            Surroundings around,
            String destinationId,
            String name,
            Selection selection,
            Claims.Users users,
            boolean withPast)
            throws IOException {
        String uid = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        Map<String, Cells> values = new LinkedHashMap<>();
        Cursors cursors = around.hub().router().paused(now -> {
            LaneRecord live = LaneRecord.ofJournal(Lane.Kind.LIVE, selection, now, Feed.ENDLESS);
            Cursors made = new Cursors(
                    around,
                    new SubscriptionRecord(
                            uid,
                            destinationId,
                            name,
                            now,
                            Baseline.needsValues(selection),
                            0,
                            null,
                            List.of(live),
                            List.of()),
                    users);
            values.putAll(made.baseline.valuesAt(made.live));
            return made;
        });
        try {
            cursors.saved = new byte[0];
            cursors.baseline.addSnapshot(cursors.live.scope(), values);
            cursors.baseline.startFrom(values);
            if (withPast) {
                cursors.put(cursors.journalLane(
                        LaneRecord.ofJournal(Lane.Kind.CATCH_UP, selection, 0, cursors.startedAfter())));
                cursors.warn("Damage may have taken its cursor, so all that the journal still has for it is sent as"
                        + " historical rows. Some may be repeats.");
            }
            cursors.save();
        } catch (IOException e) {
            cursors.lanes().forEach(LaneReader::close);
            throw e;
        }
        return cursors;
    }

    LaneReader open(LaneRecord record) throws IOException {
        if (record.lane().kind() == Lane.Kind.BACKFILL) {
            return new BackfillLane(around, this::live, backfills, record);
        }
        return record.selection() == null ? new StoredLane(around, this::live, record) : journalLane(record);
    }

    JournalLane journalLane(LaneRecord record) throws IOException {
        boolean isLive = record.lane().kind() == Lane.Kind.LIVE;
        Scopes scopes = new Scopes(hub.models(), hub.dictionary(), requireNonNull(record.selection()), this::warn);
        String holder = "the subscription " + opened.name() + " of the destination " + opened.destinationId();
        JournalLane lane = new JournalLane(around, scopes, holder, record, isLive ? seeds : null, this::wake);
        lane.track(isLive && baseline.isTracking() ? memory.lastValues() : null);
        lane.saved(record);
        return lane;
    }

    void warn(String message) {
        hub.events().warn(opened.destinationId(), "In the subscription " + opened.name() + ": " + message);
    }

    List<LaneReader> stored(Lane.Kind kind, List<RowContent> rows) throws IOException {
        return rows.isEmpty() ? List.of() : List.of(open(StoredLane.write(hub, kind, rows)));
    }

    /** It takes the place of any that waits, with the next save. */
    void replaceSnapshot(List<RowContent> rows) throws IOException {
        List<LaneReader> fresh = stored(Lane.Kind.SNAPSHOT, rows);
        List<LaneReader> superseded = all(Lane.Kind.SNAPSHOT);
        others.removeAll(superseded);
        retired.addAll(superseded);
        others.addAll(fresh);
    }

    /** Puts a journal lane in the place of the one with its id, which is closed, or else last. It counts from the next save. */
    void put(JournalLane lane) {
        if (lane.lane.equals(live.lane)) {
            live.close();
            live = lane;
            return;
        }
        for (int i = 0; i < others.size(); i++) {
            if (others.get(i).lane.equals(lane.lane)) {
                others.set(i, lane).close();
                return;
            }
        }
        others.add(lane);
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

    /** The sequence at which the subscription began. */
    long startedAfter() {
        return opened.startedAfter();
    }

    Baseline baseline() {
        return baseline;
    }

    Seeds seeds() {
        return seeds;
    }

    Backfills backfills() {
        return backfills;
    }

    void wake() {
        wake.run();
    }

    void onReady(Runnable listener) {
        wake = listener;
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

    /** Commits other changes together with the record, which gains these lanes only if that works. */
    void saveWith(Changes changes, List<LaneReader> added) throws IOException {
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

    void save(Changes changes) throws IOException {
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
                lane.deletePassed(changes);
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
                        baseline.isTracking(),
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

    void deleteRecord(Changes changes) {
        memory.deleteAll(changes);
        seeds.deleteAll(changes);
        changes.delete(SubscriptionRecord.PREFIX + uid());
    }
}
