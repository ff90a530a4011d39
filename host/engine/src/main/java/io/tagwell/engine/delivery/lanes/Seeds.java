package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.StoredRows;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.runtime.row.Cells;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * The cells that topics had when a change of the model brought them into a subscription. The live lane may come to that
 * change days later, and its full rows then start from these.
 */
final class Seeds {
    static final String NOT_SAVED =
            "The values of the topics that the model has added cannot be saved, so rows that wait may lack some: ";

    private final StateStore store;
    private final String prefix;

    Seeds(StateStore store, String uid) {
        this.store = store;
        prefix = "seed/" + uid + "/";
    }

    /** Exact only until later messages replace the current values. */
    static Map<String, Cells> of(SeriesDictionary dictionary, Scope before, Scope after, long sequence) {
        return CurrentRows.values(after.knownTopics(dictionary).filter(topic -> !before.feeds(topic.name())), sequence);
    }

    /** On the router's thread, so they are on disk before the change is reported as made. */
    void save(long sequence, Map<String, Cells> values) throws IOException {
        if (!values.isEmpty()) {
            BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION);
            values.forEach((topic, cells) -> StoredRows.write(cells, out.text(topic)));
            store.commit(new Changes().put(key(sequence), out.toBytes()));
        }
    }

    private String key(long sequence) {
        return prefix + HexFormat.of().toHexDigits(sequence);
    }

    /** Nothing if there were none, or they could not be saved. */
    Optional<Map<String, Cells>> at(long sequence) throws IOException {
        return store.get(key(sequence)).map(Seeds::decode);
    }

    private static Map<String, Cells> decode(byte[] bytes) {
        BinaryReader in = new BinaryReader(bytes).expectVersion(StoredRows.VERSION, "seed");
        Map<String, Cells> values = new HashMap<>();
        while (in.remaining() > 0) {
            values.put(in.text(), StoredRows.readCells(in));
        }
        return values;
    }

    /** @param passed the cursor that is saved with these changes */
    void deletePassed(Changes changes, long passed) {
        store.keys(prefix).stream()
                .takeWhile(key -> key.compareTo(key(passed)) <= 0)
                .forEach(changes::delete);
    }

    void deleteAll(Changes changes) {
        changes.deletePrefix(prefix);
    }
}
