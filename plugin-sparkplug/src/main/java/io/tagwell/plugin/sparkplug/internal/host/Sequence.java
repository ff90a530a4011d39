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
     * @param reused whether another message had this {@code seq} just before, so that the count has started over
     */
    record Place(long order, boolean follows, boolean reused) {}

    /** @param live whether the message that showed the gap had only just arrived */
    record Gap(long sinceMicros, boolean live) {}

    int last = UNKNOWN;
    long order;
    /** Of the message that had {@link #last}. */
    int lastChecksum;
    /** Whether {@code seq} has moved since the NBIRTH. Some nodes send the same in every message. */
    boolean counts;

    final NavigableMap<Long, Gap> missing = new TreeMap<>();

    long restart(Payload birth) {
        missing.clear();
        counts = false;
        last = birth.hasSeq() ? (int) birth.getSeq() & MASK : UNKNOWN;
        return ++order;
    }

    /** A message with no {@code seq}, or one that comes twice, shows neither a gap nor that there is none. */
    Place place(Payload payload, int checksum, long nowMicros, boolean live) {
        int seq = (int) payload.getSeq() & MASK;
        if (!payload.hasSeq() || seq == last) {
            boolean reused = payload.hasSeq() && counts && checksum != lastChecksum;
            lastChecksum = payload.hasSeq() ? checksum : lastChecksum;
            return new Place(++order, false, reused);
        }
        if (last == UNKNOWN) {
            last = seq;
            lastChecksum = checksum;
            return new Place(++order, false, false);
        }
        int skipped = (seq - last - 1) & MASK;
        if (skipped > 0) {
            long earlier = order - ((last - seq) & MASK);
            if (missing.remove(earlier) != null) {
                return new Place(earlier, true, false);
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
        lastChecksum = checksum;
        counts = true;
        return new Place(++order, skipped == 0, false);
    }

    boolean missesBefore(long place) {
        return missing.lowerKey(place) != null;
    }

    boolean missesBetween(long after, long before) {
        Long latest = missing.isEmpty() ? null : missing.lowerKey(before);
        return latest != null && latest > after;
    }

    /** The oldest gap, once it has lasted this long. */
    @Nullable
    Gap overdue(long nowMicros, long timeoutMicros) {
        Gap oldest = missing.isEmpty() ? null : missing.firstEntry().getValue();
        return oldest == null || Math.abs(nowMicros - oldest.sinceMicros()) < timeoutMicros ? null : oldest;
    }
}
