package io.tagwell.engine.series;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A topic that the hub has seen, with its series in the order in which they appeared. Thread-safe. */
public final class Topic {
    private static final int INDEXED_FROM = 9;

    private final int id;
    private final String name;
    /** Not a list, whose own object would count in a hub with a million topics. */
    private Series[] series = new Series[1];

    private int count;
    private @Nullable Map<String, Series> byField;

    /** Of the last synced payload. */
    volatile long fingerprint;
    /** The sequences of the last record, and of the last message, that were applied since the start; else 0. */
    volatile long lastRecord;

    volatile long lastMessage;
    /** Whether it waits for the next checkpoint. */
    volatile boolean changed;

    /** Changed under this object's lock. */
    volatile @Nullable Deletion deletion;

    Topic(int id, String name) {
        this.id = id;
        this.name = name;
    }

    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public long fingerprint() {
        return fingerprint;
    }

    /** The sequence of its last message since the start, or 0. */
    public long lastMessage() {
        return lastMessage;
    }

    /** Whether a series has a current value or an imported one, so that the topic is listed. */
    public synchronized boolean hasValue() {
        for (int i = 0; i < count; i++) {
            if (series[i].current != null || series[i].imported != null) {
                return true;
            }
        }
        return false;
    }

    /** Null unless the topic is deleted. */
    public @Nullable Deletion deletion() {
        return deletion;
    }

    public synchronized List<Series> series() {
        return List.of(Arrays.copyOf(series, count));
    }

    public @Nullable Series find(String field) {
        return find(field, 0);
    }

    /** @param guess its place in its message: most devices send their fields in the same order, once or over and over */
    public synchronized @Nullable Series find(String field, int guess) {
        Series likely = count == 0 ? null : series[guess % count];
        if (likely != null && likely.field().equals(field)) {
            return likely;
        }
        if (byField != null) {
            return byField.get(field);
        }
        for (int i = 0; i < count; i++) {
            if (series[i].field().equals(field)) {
                return series[i];
            }
        }
        return null;
    }

    synchronized int seriesCount() {
        return count;
    }

    synchronized void add(Series added) {
        if (count == series.length) {
            series = Arrays.copyOf(series, 2 * count);
        }
        series[count++] = added;
        if (byField != null) {
            byField.put(added.field(), added);
        } else if (count == INDEXED_FROM) {
            byField = series().stream().collect(Collectors.toMap(Series::field, s -> s, (a, b) -> b, HashMap::new));
        }
    }
}
