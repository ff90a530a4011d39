package io.tagwell.engine.payload;

import io.tagwell.api.value.Value;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds different values that one message gives for one series and time. */
final class Clashes {
    /** Up to here, comparing every pair is cheaper than a map. */
    private static final int FEW = 24;

    /** Comparable, so that names with equal hashes cannot make the map slow. */
    private record Place(String topic, String field, long timeMicros) implements Comparable<Place> {
        private static final Comparator<Place> ORDER = Comparator.comparing(Place::field)
                .thenComparingLong(Place::timeMicros)
                .thenComparing(Place::topic, (one, other) -> one.equals(other) ? 0 : one.compareTo(other));

        @Override
        public int compareTo(Place other) {
            return ORDER.compare(this, other);
        }
    }

    private Clashes() {}

    /** The first reading that contradicts an earlier one. */
    static @Nullable Reading first(List<Reading> readings) {
        // A batch mostly comes in order of time, and then only neighbours can share one.
        for (int i = 1; i < readings.size(); i++) {
            if (readings.get(i).timeMicros() < readings.get(i - 1).timeMicros()) {
                return firstAmong(readings);
            }
        }
        Reading clash = null;
        for (int from = 0, to = 1; clash == null && to <= readings.size(); to++) {
            if (to == readings.size()
                    || readings.get(to).timeMicros() != readings.get(from).timeMicros()) {
                clash = firstAmong(readings.subList(from, to));
                from = to;
            }
        }
        return clash;
    }

    private static @Nullable Reading firstAmong(List<Reading> readings) {
        if (readings.size() <= FEW) {
            return firstByPairs(readings);
        }
        Map<Place, Value> seen = new HashMap<>(readings.size() * 2);
        for (Reading reading : readings) {
            Value earlier = seen.putIfAbsent(
                    new Place(reading.topic(), reading.field(), reading.timeMicros()), reading.value());
            if (earlier != null && !earlier.equals(reading.value())) {
                return reading;
            }
        }
        return null;
    }

    private static @Nullable Reading firstByPairs(List<Reading> readings) {
        for (int i = 1; i < readings.size(); i++) {
            Reading reading = readings.get(i);
            int hash = reading.field().hashCode();
            for (int j = 0; j < i; j++) {
                Reading earlier = readings.get(j);
                if (earlier.field().hashCode() == hash
                        && earlier.timeMicros() == reading.timeMicros()
                        && earlier.field().equals(reading.field())
                        && earlier.topic().equals(reading.topic())
                        && !earlier.value().equals(reading.value())) {
                    return reading;
                }
            }
        }
        return null;
    }
}
