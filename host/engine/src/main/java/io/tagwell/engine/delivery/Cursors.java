package io.tagwell.engine.delivery;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.routing.Feed;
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
import org.jspecify.annotations.Nullable;

/**
 * All that one subscription keeps on disk: its lanes, its last values and its dead letters. Each change is one commit.
 * The subscription's lock guards it.
 */
final class Cursors {
    private final HubServices hub;
    private final String uid;
    private final String destinationId;
    private final String name;
    private final DeadLetters deadLetters;
    private final long startedAfter;

    private boolean raw;
    private JournalLane live;
    /** In the order in which they were made. */
    private final List<LaneReader> others = new ArrayList<>();
    /** Given up, but still named by the record on disk. */
    private final List<LaneReader> retired = new ArrayList<>();

    private @Nullable LastValues lastValues;
    private String tracked;
    private long dropped;
    private byte[] saved;
    private volatile Runnable wake = () -> {};

    Cursors(HubServices hub, SubscriptionRecord record) throws IOException {
        this.hub = hub;
        uid = record.uid();
        destinationId = record.destinationId();
        name = record.name();
        startedAfter = record.startedAfter();
        raw = record.raw();
        tracked = record.tracked();
        dropped = record.dropped();
        saved = record.encode();
        deadLetters = new DeadLetters(hub, uid, name);
        lastValues = tracked.isEmpty() ? null : new LastValues(hub.state(), uid);
        live = journalLane(record.lanes().get(0));
        for (LaneRecord lane : record.lanes().subList(1, record.lanes().size())) {
            others.add(lane.filter().isEmpty() ? new StoredLane(hub, lane) : journalLane(lane));
        }
    }

    /** Begins a subscription now: a snapshot of the current values, then every change. */
    static Cursors create(HubServices hub, String destinationId, String name, Selection selection) throws IOException {
        List<RowContent> snapshot = new ArrayList<>();
        Cursors cursors = hub.router().paused(now -> {
            snapshot.addAll(CurrentRows.of(hub.dictionary(), requireNonNull(selection.filter()), now));
            LaneRecord live =
                    LaneRecord.ofJournal(Lane.Kind.LIVE, requireNonNull(selection.filter()), now, Feed.ENDLESS);
            return new Cursors(
                    hub,
                    new SubscriptionRecord(newUid(), destinationId, name, selection.raw(), now, "", 0, List.of(live)));
        });
        try {
            cursors.saved = new byte[0];
            cursors.addSnapshot(snapshot);
            cursors.track(selection.emitFullRow() && !selection.raw());
            cursors.save();
        } catch (IOException e) {
            cursors.lanes().forEach(LaneReader::close);
            throw e;
        }
        return cursors;
    }

    private static String newUid() {
        return HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    }

    private JournalLane journalLane(LaneRecord record) throws IOException {
        JournalLane lane =
                new JournalLane(hub, "the subscription " + name + " of the destination " + destinationId, record, raw);
        lane.feed().onReady(() -> wake.run());
        lane.track(record.lane().kind() == Lane.Kind.LIVE ? lastValues : null);
        lane.saved(record);
        return lane;
    }

    /** There are no bytes of current values to forward. */
    private void addSnapshot(List<RowContent> rows) throws IOException {
        if (!raw && !rows.isEmpty()) {
            others.add(StoredLane.create(hub, Lane.Kind.SNAPSHOT, rows));
        }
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

    Optional<LaneReader> first(Lane.Kind kind, Predicate<LaneReader> condition) {
        return others.stream()
                .filter(other -> other.lane.kind() == kind && condition.test(other))
                .findFirst();
    }

    DeadLetters deadLetters() {
        return deadLetters;
    }

    void onReady(Runnable listener) {
        wake = listener;
    }

    long dropped() {
        return dropped;
    }

    void countDropped(long messages) {
        dropped += messages;
    }

    /** What waits goes out under the new selection. Only while no chunk is outstanding. */
    void select(Selection selection) throws IOException {
        if (selection.raw() != raw
                || !requireNonNull(selection.filter())
                        .equals(live.feed().interest().filter())) {
            boolean sameRows = selection.raw() == raw;
            raw = selection.raw();
            live = reopened(live, requireNonNull(selection.filter()).toString(), sameRows);
            for (int i = 0; i < others.size(); i++) {
                if (others.get(i) instanceof JournalLane gap && !sameRows) {
                    others.set(i, reopened(gap, gap.record().filter(), false));
                }
            }
        }
        if (selection.emitFullRow() && !raw) {
            track(true);
        }
        save();
    }

    private JournalLane reopened(JournalLane old, String filter, boolean sameRows) throws IOException {
        LaneRecord was = old.record();
        Mark done = sameRows ? was.done() : Mark.through(was.done().wholeSequence());
        JournalLane lane = journalLane(new LaneRecord(was.lane(), done, was.until(), filter, 0, was.rewindAfter()));
        old.close();
        return lane;
    }

    /** Starts or stops keeping last values. They start from what is known to have been true at the cursor. */
    void track(boolean needed) throws IOException {
        TopicFilter filter = live.feed().interest().filter();
        String wanted = needed ? filter.toString() : "";
        if (wanted.equals(tracked)) {
            return;
        }
        if (needed) {
            if (lastValues == null) {
                hub.state().commit(new Changes().deletePrefix(LastValues.prefix(uid)));
                lastValues = new LastValues(hub.state(), uid);
            }
            for (LaneReader other : others) {
                if (other instanceof StoredLane snapshot && other.lane.kind() == Lane.Kind.SNAPSHOT) {
                    lastValues.seed(snapshot.allRows());
                }
            }
            lastValues.seed(CurrentRows.of(hub.dictionary(), filter, live.feed().cursor()));
        } else {
            lastValues = null;
        }
        tracked = wanted;
        live.track(lastValues);
    }

    /**
     * Moves the live lane to the tail behind a fresh snapshot, and leaves what it skips, with its rewind window, to a
     * catch-up lane. Only while no chunk is outstanding.
     */
    void putPresentFirst() throws IOException {
        LaneRecord was = live.record();
        TopicFilter filter = live.feed().interest().filter();
        List<RowContent> present = new ArrayList<>();
        JournalLane moved = hub.router().paused(now -> {
            present.addAll(CurrentRows.of(hub.dictionary(), filter, now));
            return journalLane(new LaneRecord(was.lane(), Mark.through(now), Feed.ENDLESS, was.filter(), 0, now));
        });
        JournalLane gap = null;
        try {
            // Outages with nothing delivered between them make one gap.
            Optional<LaneReader> adjoining = first(
                    Lane.Kind.CATCH_UP,
                    other -> other.record().until() == was.rewindAfter()
                            && other.record().filter().equals(was.filter()));
            LaneRecord from = adjoining
                    .map(LaneReader::record)
                    .orElse(LaneRecord.ofJournal(Lane.Kind.CATCH_UP, filter, was.rewindAfter(), 0));
            gap = journalLane(new LaneRecord(
                    from.lane(), from.done(), moved.done.sequence(), was.filter(), 0, from.rewindAfter()));
            List<LaneReader> superseded = others.stream()
                    .filter(other -> other.lane.kind() == Lane.Kind.SNAPSHOT)
                    .toList();
            addSnapshot(present);
            others.removeAll(superseded);
            retired.addAll(superseded);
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
        if (lastValues != null) {
            lastValues.seed(present);
        }
        save();
    }

    /** Turns dead letters into a lane of their own, and returns how many. */
    int replay(Predicate<String> ids) throws IOException {
        List<RowContent> rows = deadLetters.list("", Integer.MAX_VALUE, ids).stream()
                .map(letter -> letter.row().asHistorical())
                .toList();
        if (!rows.isEmpty()) {
            Changes changes = new Changes();
            deadLetters.remove(changes, ids);
            saveWith(changes, List.of(StoredLane.create(hub, Lane.Kind.REPLAY, rows)));
        }
        return rows.size();
    }

    int discardLetters(Predicate<String> ids) throws IOException {
        Changes changes = new Changes();
        int count = deadLetters.remove(changes, ids);
        saveWith(changes, List.of());
        return count;
    }

    /** Takes over what another subscription has not delivered, as historical rows, and deletes it. */
    void adopt(Cursors orphan) throws IOException {
        List<LaneReader> adopted = new ArrayList<>();
        Changes changes = new Changes();
        for (LaneReader lane : orphan.lanes()) {
            LaneRecord was = lane.record();
            if (lane instanceof JournalLane) {
                boolean covered = was.lane().kind() == Lane.Kind.LIVE
                        && was.filter().equals(live.record().filter());
                long until = covered
                        ? startedAfter
                        : Math.min(was.until(), hub.router().position());
                long after = Math.min(was.done().wholeSequence(), until);
                adopted.add(journalLane(
                        LaneRecord.ofJournal(Lane.Kind.CATCH_UP, TopicFilter.parse(was.filter()), after, until)));
            } else if (was.lane().kind() == Lane.Kind.REPLAY) {
                adopted.add(new StoredLane(hub, was));
            } else {
                lane.delete(changes);
            }
        }
        deadLetters.adopt(changes, orphan.deadLetters);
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
        deadLetters.recount();
        wake.run();
    }

    int unsavedTopics() {
        return lastValues == null ? 0 : lastValues.unsavedTopics();
    }

    void save() throws IOException {
        save(new Changes());
    }

    private void save(Changes changes) throws IOException {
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
        if (lastValues != null) {
            lastValues.writeUnsaved(changes);
        }
        byte[] record = new SubscriptionRecord(
                        uid, destinationId, name, raw, startedAfter, tracked, dropped, List.copyOf(staying.values()))
                .encode();
        if (changes.isEmpty() && Arrays.equals(record, saved)) {
            return;
        }
        hub.state().commit(changes.put(SubscriptionRecord.PREFIX + uid, record));
        saved = record;
        // Only now may the journal forget what the cursors have passed.
        staying.forEach(LaneReader::saved);
        ending.forEach(LaneReader::close);
        others.removeAll(ending);
        retired.clear();
        deadLetters.decided(decided);
        if (decided > 0) {
            hub.events().warn(destinationId, "Rows of the subscription " + name + " have become dead letters");
        }
        if (lastValues != null) {
            lastValues.saved();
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
        deadLetters.deleteAll(changes);
        changes.deletePrefix(LastValues.prefix(uid)).delete(SubscriptionRecord.PREFIX + uid);
    }
}
