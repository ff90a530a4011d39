package io.tagwell.store.segment;

import java.util.List;
import java.util.stream.Stream;

/** The segments of a log, oldest first. Readers take no lock. */
public final class SegmentChain {
    private volatile List<Segment> segments = List.of();

    SegmentChain() {}

    /** A snapshot, never empty once the log is open. The last is the one being written. */
    public List<Segment> all() {
        return segments;
    }

    public Segment oldest() {
        return segments.get(0);
    }

    public Segment newest() {
        List<Segment> all = segments;
        return all.get(all.size() - 1);
    }

    /** Everything up to this sequence is trimmed. */
    public long trimmedThrough() {
        return oldest().previousTail();
    }

    /** The segments that reach past this sequence. */
    public List<Segment> after(long sequence) {
        List<Segment> all = segments;
        int low = 0;
        int high = all.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all.get(middle).through() > sequence) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return all.subList(low, all.size());
    }

    boolean isTrimmed(Segment segment) {
        return segment.number() < oldest().number();
    }

    synchronized void addAll(List<Segment> newer) {
        segments = Stream.concat(segments.stream(), newer.stream()).toList();
    }

    synchronized void replace(List<Segment> old, Segment thinned) {
        segments = segments.stream()
                .map(segment -> segment.equals(old.get(0)) ? thinned : segment)
                .filter(segment -> !old.contains(segment))
                .toList();
    }

    synchronized void dropBefore(Segment kept) {
        segments = segments.stream()
                .filter(segment -> segment.number() >= kept.number())
                .toList();
    }
}
