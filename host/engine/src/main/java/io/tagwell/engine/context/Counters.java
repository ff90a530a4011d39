package io.tagwell.engine.context;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The counts of one source or decoder, by name. Thread-safe. */
public final class Counters {
    private static final int MAX_NAMES = 64;

    private final Map<String, LongAdder> byName = new ConcurrentHashMap<>();

    /** @param always the names that show from the start */
    public Counters(String... always) {
        Arrays.stream(always).forEach(this::named);
    }

    public void increment(String name) {
        if (byName.size() < MAX_NAMES || byName.containsKey(name)) {
            named(name).increment();
        }
    }

    private LongAdder named(String name) {
        return byName.computeIfAbsent(name, unused -> new LongAdder());
    }

    public Map<String, Long> values() {
        Map<String, Long> values = new TreeMap<>();
        byName.forEach((name, count) -> values.put(name, count.sum()));
        return values;
    }
}
