package io.tagwell.store.history.embedded;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Keeps what was used last, up to a total weight. Thread-safe. */
final class Lru<K, V> {
    private final Map<K, V> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
    private final ToIntFunction<V> weigher;
    private final long maxWeight;
    private long weight;

    Lru(long maxWeight, ToIntFunction<V> weigher) {
        this.maxWeight = maxWeight;
        this.weigher = weigher;
    }

    synchronized @Nullable V get(K key) {
        return byLastUse.get(key);
    }

    synchronized void put(K key, V value) {
        if (byLastUse.putIfAbsent(key, value) == null) {
            weight += weigher.applyAsInt(value);
        }
        Iterator<V> oldest = byLastUse.values().iterator();
        while (weight > maxWeight) {
            weight -= weigher.applyAsInt(oldest.next());
            oldest.remove();
        }
    }
}
