package io.tagwell.store.journal;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.segment.Frame;
import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.Place;
import io.tagwell.store.segment.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * What one segment holds, up to a sequence. Immutable.
 *
 * @param keyCounts as {@link KeyCounts#pairs()} gives them
 * @param places a place every so many bytes, in order, from the segment's start
 */
record SegmentIndex(long through, long[] keyCounts, List<Place> places) {
    private static final int MAGIC = 0x5457_4958; // "TWIX"
    private static final int VERSION = 1;
    private static final int PLACE_EVERY_BYTES = 64 << 10;

    long count(IntPredicate keys) {
        long total = 0;
        for (long pair : keyCounts) {
            if (keys.test((int) (pair >>> 32))) {
                total += (int) pair;
            }
        }
        return total;
    }

    boolean hasAny(IntPredicate keys) {
        return Arrays.stream(keyCounts).anyMatch(pair -> keys.test((int) (pair >>> 32)));
    }

    /** The last of these places from which a scan misses nothing after the sequence. */
    static Place placeBefore(List<Place> places, long sequence) {
        int found = Collections.binarySearch(places, new Place(0, sequence), Comparator.comparingLong(Place::sequence));
        return places.get(found >= 0 ? found : Math.max(0, -found - 2));
    }

    byte[] encode(Segment segment) {
        BinaryWriter out = new BinaryWriter()
                .int32(MAGIC)
                .u8(VERSION)
                .int64(segment.salt())
                .varint(through);
        out.varint(keyCounts.length);
        long previousKey = 0;
        for (long pair : Arrays.stream(keyCounts).sorted().toArray()) {
            out.varint((pair >>> 32) - previousKey).varint(pair & Integer.MAX_VALUE);
            previousKey = pair >>> 32;
        }
        out.varint(places.size());
        places.forEach(place -> out.varint(place.offset()).varint(place.sequence()));
        return out.int32(Frame.checksum(out.array(), 0, out.size())).toBytes();
    }

    /** Nothing if the bytes are not a whole index, in this format, of the whole of this segment. */
    static Optional<SegmentIndex> decode(byte[] bytes, Segment segment) {
        int checked = bytes.length - Integer.BYTES;
        if (checked <= 0 || ByteBuffer.wrap(bytes).getInt(checked) != Frame.checksum(bytes, 0, checked)) {
            return Optional.empty();
        }
        BinaryReader in = new BinaryReader(bytes, 0, checked);
        if (in.int32() != MAGIC
                || in.u8() != VERSION
                || in.int64() != segment.salt()
                || in.varint() != segment.through()) {
            return Optional.empty();
        }
        long[] keyCounts = new long[in.count()];
        long key = 0;
        for (int i = 0; i < keyCounts.length; i++) {
            key += in.varint();
            keyCounts[i] = key << 32 | in.varint();
        }
        List<Place> places = new ArrayList<>();
        for (int left = in.smallVarint(); left > 0; left--) {
            places.add(new Place(in.varint(), in.varint()));
        }
        return Optional.of(new SegmentIndex(segment.through(), keyCounts, places));
    }

    /** An index that grows with its segment. One thread adds while others look. */
    static final class Builder {
        private final Segment segment;
        private final KeyCounts counts = new KeyCounts();
        private final List<Place> places = new ArrayList<>();
        private long nextPlaceOffset = PLACE_EVERY_BYTES;
        private long through;

        Builder(Segment segment) {
            this.segment = segment;
            through = segment.through();
            places.add(segment.start());
        }

        Segment segment() {
            return segment;
        }

        synchronized void addAll(FrameBuffer frames) {
            frames.forEach(this::add);
        }

        /** Not synchronized: for a builder that no other thread has yet. */
        void add(Frame frame) {
            counts.add(frame.key(), 1);
            through = Math.max(through, frame.sequence());
            if (frame.offset() >= nextPlaceOffset) {
                places.add(new Place(frame.offset(), frame.sequence() - 1));
                nextPlaceOffset = frame.offset() + PLACE_EVERY_BYTES;
            }
        }

        synchronized Place placeBefore(long sequence) {
            return SegmentIndex.placeBefore(places, sequence);
        }

        synchronized SegmentIndex build() {
            return new SegmentIndex(through, counts.pairs(), List.copyOf(places));
        }
    }
}
