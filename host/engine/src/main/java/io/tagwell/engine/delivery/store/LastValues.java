package io.tagwell.engine.delivery.store;

import io.tagwell.runtime.row.Cells;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Each topic's cells as a live lane has seen them, for full rows and for tokens that name properties. */
public final class LastValues {
    private final String prefix;
    private final Tentative<Cells> topics = new Tentative<>();

    LastValues(StateStore store, String uid) throws IOException {
        prefix = "last/" + uid + "/";
        store.forEach(prefix, (key, bytes) -> {
            BinaryReader in = new BinaryReader(bytes).expectVersion(StoredRows.VERSION, "last values");
            topics.load(key.substring(prefix.length()), StoredRows.readCells(in));
        });
    }

    public Cells of(String topic) {
        return Objects.requireNonNullElse(topics.get(topic), Cells.NONE);
    }

    /** Returns what confirms the change. */
    public Runnable change(String topic, Cells cells) {
        return topics.change(topic, cells.size() == 0 ? null : cells);
    }

    /** In order. */
    public List<String> topics() {
        return topics.keys();
    }

    /** Takes in cells from outside the lane. Only while nothing is ahead, as for {@link #clear}. */
    public void seed(String topic, Cells cells) {
        topics.put(topic, of(topic).with(cells));
    }

    public void clear() {
        topics().forEach(topic -> topics.put(topic, null));
    }

    void rewind() {
        topics.rewind();
    }

    public int unsavedTopics() {
        return topics.unsavedCount();
    }

    void writeUnsaved(Changes changes) {
        BinaryWriter out = new BinaryWriter();
        topics.forEachUnsaved((topic, cells) -> {
            if (cells == null) {
                changes.delete(prefix + topic);
            } else {
                out.truncate(0);
                StoredRows.write(cells, out.u8(StoredRows.VERSION));
                changes.put(prefix + topic, out.toBytes());
            }
        });
    }

    void saved() {
        topics.saved();
    }

    void deleteAll(Changes changes) {
        changes.deletePrefix(prefix);
    }
}
