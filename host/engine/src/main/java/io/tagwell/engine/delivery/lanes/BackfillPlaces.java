package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.engine.delivery.store.StoredRows;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What each of a backfill's sequences stands for, until its cursor has passed it. A place is on disk before any of its
 * rows is sent, so a position names the same row whatever becomes of history and the model.
 */
final class BackfillPlaces {
    /**
     * One time of one topic, or with {@link TopicRows#END} that topic's end.
     *
     * @param model a sequence of the journal, at which the model that makes the rows was in force
     */
    record Place(long model, int topicId, long timeMicros) {}

    private static final Place ORIGIN = new Place(0, 0, 0);

    private final StateStore store;
    private final Lane lane;
    private final NavigableMap<Long, Place> places = new TreeMap<>();
    /** The sequence of the first that is not on disk, or 0. */
    private long firstUnwritten;

    BackfillPlaces(StateStore store, Lane lane) throws IOException {
        this.store = store;
        this.lane = lane;
        store.forEach(LanePages.prefix(lane), (key, page) -> readPage(page));
    }

    private void readPage(byte[] page) {
        BinaryReader in = new BinaryReader(page).expectVersion(StoredRows.VERSION, "backfill");
        Place place = ORIGIN;
        for (long sequence = in.varint(); in.remaining() > 0; sequence++) {
            place = new Place(
                    place.model() + in.signedVarint(),
                    place.topicId() + (int) in.signedVarint(),
                    place.timeMicros() + in.signedVarint());
            places.put(sequence, place);
        }
    }

    /** Null if the sequence has not been given out. */
    @Nullable
    Place at(long sequence) {
        return places.get(sequence);
    }

    void add(long sequence, Place place) {
        places.put(sequence, place);
        firstUnwritten = firstUnwritten == 0 ? sequence : firstUnwritten;
    }

    long oldestModel() {
        return places.values().stream().mapToLong(Place::model).min().orElse(Long.MAX_VALUE);
    }

    /** Before the rows of the places that were added are sent. After a failure they stay, since they may be on disk. */
    void writeAhead() throws IOException {
        if (firstUnwritten == 0) {
            return;
        }
        BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION).varint(firstUnwritten);
        Place before = ORIGIN;
        for (Place place : places.tailMap(firstUnwritten).values()) {
            out.signedVarint(place.model() - before.model()).signedVarint((long) place.topicId() - before.topicId());
            out.signedVarint(place.timeMicros() - before.timeMicros());
            before = place;
        }
        store.commit(new Changes().put(LanePages.key(lane, places.lastKey()), out.toBytes()));
        firstUnwritten = 0;
    }

    /** @param passed the cursor that is saved with these changes. The lane never goes back before it. */
    void deletePassed(Changes changes, long passed) {
        places.headMap(passed, true).clear();
        String last = LanePages.key(lane, passed);
        store.keys(LanePages.prefix(lane)).stream()
                .takeWhile(key -> key.compareTo(last) <= 0)
                .forEach(changes::delete);
    }
}
