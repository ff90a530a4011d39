package io.tagwell.engine.delivery;

import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Each topic's cells as a live lane has seen them, for full rows and for tokens that name fields. They are saved in the
 * same commit as the cursor, so a row sent after a restart is the row that would have been sent live.
 */
final class LastValues {
    private final String prefix;
    private final Map<String, Cells> confirmed = new HashMap<>();
    /** What rows that are not confirmed have changed since. */
    private final Map<String, Cells> ahead = new HashMap<>();

    private final Set<String> unsaved = new HashSet<>();

    LastValues(StateStore store, String uid) throws IOException {
        prefix = prefix(uid);
        for (String key : store.keys(prefix)) {
            store.get(key)
                    .ifPresent(bytes -> confirmed.put(
                            key.substring(prefix.length()),
                            StoredRows.readCells(
                                    new BinaryReader(bytes).expectVersion(StoredRows.VERSION, "last values"))));
        }
    }

    static String prefix(String uid) {
        return "last/" + uid + "/";
    }

    Cells of(String topic) {
        Cells cells = ahead.get(topic);
        return cells != null ? cells : confirmed.getOrDefault(topic, Cells.NONE);
    }

    /** A chunk has changed a topic. */
    void set(String topic, Cells cells) {
        ahead.put(topic, cells);
    }

    void confirm(Map<String, Cells> changed) {
        confirmed.putAll(changed);
        unsaved.addAll(changed.keySet());
    }

    /** Takes in rows from outside the lane. Only while nothing is ahead. */
    void seed(List<RowContent> rows) {
        for (RowContent row : rows) {
            confirm(Map.of(
                    row.instance(),
                    confirmed.getOrDefault(row.instance(), Cells.NONE).with(row.cells())));
        }
    }

    void rewind() {
        ahead.clear();
    }

    int unsavedTopics() {
        return unsaved.size();
    }

    void writeUnsaved(Changes changes) {
        for (String topic : unsaved) {
            BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION);
            StoredRows.write(confirmed.getOrDefault(topic, Cells.NONE), out);
            changes.put(prefix + topic, out.toBytes());
        }
    }

    void saved() {
        unsaved.clear();
    }
}
