package io.tagwell.store.journal;

/** How many records have each key: a hash table of primitives, as the writer touches it for every record. */
final class KeyCounts {
    private int[] keys = new int[16];
    /** Zero marks a free slot. */
    private int[] counts = new int[16];

    private int size;

    void add(int key, int count) {
        int mask = keys.length - 1;
        int slot = (key * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
        while (counts[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        size += counts[slot] == 0 ? 1 : 0;
        keys[slot] = key;
        counts[slot] += count;
        if (size * 2 > keys.length) {
            grow();
        }
    }

    private void grow() {
        int[] oldKeys = keys;
        int[] oldCounts = counts;
        keys = new int[oldKeys.length * 2];
        counts = new int[keys.length];
        size = 0;
        for (int slot = 0; slot < oldKeys.length; slot++) {
            if (oldCounts[slot] != 0) {
                add(oldKeys[slot], oldCounts[slot]);
            }
        }
    }

    /** A copy, in no order: each key in the high half of a long, and its count in the low. */
    long[] pairs() {
        long[] pairs = new long[size];
        int next = 0;
        for (int slot = 0; slot < keys.length; slot++) {
            if (counts[slot] != 0) {
                pairs[next++] = (long) keys[slot] << 32 | counts[slot];
            }
        }
        return pairs;
    }
}
