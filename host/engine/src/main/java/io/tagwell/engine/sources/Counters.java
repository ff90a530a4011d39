package io.tagwell.engine.sources;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** One source's counts: the host's two, and those that its plugin names. Thread-safe. */
final class Counters {
    private static final int MAX_NAMES = 64;

    private final Map<String, LongAdder> byName = new ConcurrentHashMap<>();
    final LongAdder stored = named("stored");
    final LongAdder refused = named("refused");

    void increment(String name) {
        if (byName.size() < MAX_NAMES || byName.containsKey(name)) {
            named(name).increment();
        }
    }

    private LongAdder named(String name) {
        return byName.computeIfAbsent(name, unused -> new LongAdder());
    }

    Map<String, Long> values() {
        Map<String, Long> values = new TreeMap<>();
        byName.forEach((name, count) -> values.put(name, count.sum()));
        return values;
    }
}
