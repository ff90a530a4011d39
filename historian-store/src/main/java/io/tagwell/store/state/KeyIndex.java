package io.tagwell.store.state;

import io.tagwell.store.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The live values, by key and by age. Thread-safe; holding its monitor makes several calls one step. */
final class KeyIndex {
    private final NavigableMap<String, StoredValue> byKey = new TreeMap<>();
    private @Nullable StoredValue oldest;
    private @Nullable StoredValue newest;
    private long footprint;

    synchronized @Nullable StoredValue get(String key) {
        return byKey.get(key);
    }

    synchronized void put(StoredValue value) {
        // Not just a put: the map would keep the old key's string beside the new one's.
        delete(value.key());
        byKey.put(value.key(), value);
        link(newest, value);
        link(value, null);
        footprint += value.footprint();
    }

    synchronized void delete(String key) {
        forget(byKey.remove(key));
    }

    /** Drops a value that cannot be read, unless its key has a newer one. */
    synchronized void discard(StoredValue value) {
        if (byKey.remove(value.key(), value)) {
            forget(value);
        }
    }

    synchronized void deletePrefix(String prefix) {
        for (String key = byKey.ceilingKey(prefix); key != null && key.startsWith(prefix); key = byKey.higherKey(key)) {
            delete(key);
        }
    }

    private void forget(@Nullable StoredValue value) {
        if (value != null) {
            link(value.older, value.newer);
            value.older = null;
            value.newer = null;
            footprint -= value.footprint();
        }
    }

    /** Makes two values neighbours in age. Null stands for an end of the order. */
    private void link(@Nullable StoredValue older, @Nullable StoredValue newer) {
        if (older == null) {
            oldest = newer;
        } else {
            older.newer = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.older = older;
        }
    }

    /** Starts at {@code from}, and ends with the key whose value reaches so many bytes in all. */
    synchronized List<String> keys(String prefix, String from, int limit, long maxBytes) {
        List<String> keys = new ArrayList<>();
        long bytes = 0;
        for (StoredValue value : byKey.tailMap(from).values()) {
            if (keys.size() >= limit || bytes >= maxBytes || !value.key().startsWith(prefix)) {
                break;
            }
            keys.add(value.key());
            bytes += value.length();
        }
        return keys;
    }

    synchronized long bytes(String prefix) {
        long total = 0;
        for (StoredValue value : byKey.tailMap(prefix).values()) {
            if (!value.key().startsWith(prefix)) {
                break;
            }
            total += value.length();
        }
        return total;
    }

    /** The bytes that the live keys and values take in the log. */
    synchronized long footprint() {
        return footprint;
    }

    /** The live values of the log's oldest segment, in the order of the file. */
    synchronized List<StoredValue> valuesIn(Segment first) {
        List<StoredValue> values = new ArrayList<>();
        for (StoredValue value = oldest; value != null && value.segment().equals(first); value = value.newer) {
            values.add(value);
        }
        return values;
    }
}
