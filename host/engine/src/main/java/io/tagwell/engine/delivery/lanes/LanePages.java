package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The keys under which lanes keep data of their own, in pages. */
public final class LanePages {
    private static final String PREFIX = "lane/";

    private LanePages() {}

    static String prefix(Lane lane) {
        return PREFIX + lane.id() + "/";
    }

    /** A page is filed under its last sequence, so the first key after a sequence is the page of the next. */
    static String key(Lane lane, long lastSequence) {
        return prefix(lane) + HexFormat.of().toHexDigits(lastSequence);
    }

    /** Deletes the pages of the lanes that a crash has kept any subscription from naming. */
    public static void deleteUnowned(StateStore state, List<SubscriptionRecord> records) throws IOException {
        Set<String> lanes = new HashSet<>();
        records.forEach(
                record -> record.lanes().forEach(lane -> lanes.add(lane.lane().id())));
        Changes unowned = new Changes();
        state.keys(PREFIX).stream()
                .filter(key -> !lanes.contains(key.split("/")[1]))
                .forEach(unowned::delete);
        if (!unowned.isEmpty()) {
            state.commit(unowned);
        }
    }
}
