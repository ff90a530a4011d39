package io.tagwell.it.faults;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** The numbers of one signal that have reached one place, held against what is promised there. */
final class Tally {
    enum Promise {
        /** No number arrives for the first time after a higher one. */
        IN_ORDER,
        ONCE
    }

    private final String place;
    private final Set<Promise> promises;
    private final BitSet seen = new BitSet();
    private final BitSet repeated = new BitSet();
    private final BitSet overtaken = new BitSet();
    private int mayRepeatBelow;

    Tally(String place, Promise... promises) {
        this.place = place;
        this.promises = Set.of(promises);
    }

    synchronized void add(int number) {
        if (seen.get(number)) {
            repeated.set(number, number >= mayRepeatBelow || repeated.get(number));
        } else if (number < seen.length()) {
            overtaken.set(number);
        }
        seen.set(number);
    }

    /** What has come so far may come again. */
    synchronized void allowReplay() {
        mayRepeatBelow = seen.length();
    }

    synchronized BitSet missing(BitSet expected) {
        BitSet missing = (BitSet) expected.clone();
        missing.andNot(seen);
        return missing;
    }

    /** Each broken promise, in words. */
    synchronized List<String> breaches(BitSet expected, int sent) {
        List<String> breaches = new ArrayList<>();
        BitSet invented = (BitSet) seen.clone();
        invented.clear(1, sent + 1);
        describe("lacks", missing(expected), breaches);
        describe("has, though nobody sent them,", invented, breaches);
        if (promises.contains(Promise.ONCE)) {
            describe("repeats", repeated, breaches);
        }
        if (promises.contains(Promise.IN_ORDER)) {
            describe("has out of order", overtaken, breaches);
        }
        return breaches;
    }

    private void describe(String breach, BitSet numbers, List<String> into) {
        if (!numbers.isEmpty()) {
            into.add("%s %s %d values, from %d to %d"
                    .formatted(place, breach, numbers.cardinality(), numbers.nextSetBit(0), numbers.length() - 1));
        }
    }
}
