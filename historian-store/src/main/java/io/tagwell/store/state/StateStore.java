package io.tagwell.store.state;

import io.tagwell.store.disk.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Durable values by key. Thread-safe. Keys are held in memory, values on disk. Keys sort as Java strings do. */
public interface StateStore extends Closeable {
    Optional<byte[]> get(String key) throws IOException;

    /** Up to {@code limit} keys that start with the prefix and sort after {@code after}, in order. */
    List<String> keys(String prefix, String after, int limit);

    default List<String> keys(String prefix) {
        return keys(prefix, "", Integer.MAX_VALUE);
    }

    /**
     * Gives each key that starts with the prefix, in order, with its value. Far quicker than a get for each, and
     * it holds a mebibyte and one more value at most.
     */
    void forEach(String prefix, BiConsumer<String, byte[]> visitor) throws IOException;

    /** The total size of the values whose keys start with the prefix. Takes time in their number. */
    long bytes(String prefix);

    /**
     * Applies the changes in order, all or none, and returns once they are on disk. Concurrent commits share a sync.
     * If it throws, reads do not show them, but they may be there, whole, after the next start.
     */
    void commit(Changes changes) throws IOException;

    /** Every value, at a moment that lasts while {@code meanwhile} runs. Commits wait for that, and reads do not. */
    Snapshot snapshot(Snapshot.Meanwhile meanwhile) throws IOException;
}
