package io.tagwell.plugin.sparkplug.internal.host;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/** A node's {@code seq}, which wraps at 256, as a place that only rises, and the places that are missing. */
final class Sequence {
    static final int UNKNOWN = -1;
    private static final int MASK = 0xFF;

    /**
     * @param follows whether the message is the one that was expected, or one that was missing
     */
    record Place(long order, boolean follows) {}

    /** @param live whether the message that showed the gap had only just arrived */
    record Gap(long sinceMicros, boolean live) {}

    int last = UNKNOWN;
    long order;
    final NavigableMap<Long, Gap> missing = new TreeMap<>();

    long restart(Payload birth) {
        missing.clear();
        last = birth.hasSeq() ? (int) birth.getSeq() & MASK : UNKNOWN;
        return ++order;
    }

    /** A message with no {@code seq}, or the same as the one before, shows neither a gap nor that there is none. */
    Place place(Payload payload, long nowMicros, boolean live) {
        int seq = (int) payload.getSeq() & MASK;
        if (!payload.hasSeq() || seq == last) {
            return new Place(++order, false);
        }
        if (last == UNKNOWN) {
            last = seq;
            return new Place(++order, false);
        }
        int skipped = (seq - last - 1) & MASK;
        if (skipped > 0) {
            long earlier = order - ((last - seq) & MASK);
            if (missing.remove(earlier) != null) {
                return new Place(earlier, true);
            }
            // What was missing a whole turn ago can no longer be told from what is missing now: one of them stands for
            // all.
            while (missing.size() > MASK) {
                missing.remove(missing.higherKey(missing.firstKey()));
            }
            Gap gap = new Gap(nowMicros, live);
            for (int i = 0; i < skipped; i++) {
                missing.put(++order, gap);
            }
        }
        last = seq;
        return new Place(++order, skipped == 0);
    }

    boolean missesBefore(long place) {
        return missing.lowerKey(place) != null;
    }

    /** Gives up on all that is missing once the oldest gap has lasted this long, and gives that gap. */
    @Nullable
    Gap expire(long nowMicros, long timeoutMicros) {
        Gap oldest = missing.isEmpty() ? null : missing.firstEntry().getValue();
        if (oldest == null || nowMicros - oldest.sinceMicros() < timeoutMicros) {
            return null;
        }
        missing.clear();
        return oldest;
    }
}
