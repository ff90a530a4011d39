package io.tagwell.store.history.file;

import java.util.Arrays;

/**
 * The distinct values of a column of doubles, and each row's index in them.
 *
 * <p>They are sorted by their last bits. Sensors send decimals, and those with the same digits after the point end in the
 * same bytes, which zstd then finds side by side.
 */
final class NumberDictionary {
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    private final long[] keys;
    private final boolean[] used;
    private final long[] entries;
    private final int[] indexes;

    NumberDictionary(long[] values) {
        keys = new long[Integer.highestOneBit(values.length) * 4];
        used = new boolean[keys.length];
        long[] distinct = new long[values.length];
        int count = 0;
        indexes = new int[values.length];
        for (int row = 0; row < values.length; row++) {
            int slot = slotOf(values[row]);
            if (!used[slot]) {
                used[slot] = true;
                keys[slot] = values[row];
                distinct[count++] = Long.reverseBytes(values[row]);
            }
            indexes[row] = slot;
        }
        entries = Arrays.copyOf(distinct, count);
        Arrays.sort(entries);
        int[] indexBySlot = new int[keys.length];
        for (int i = 0; i < count; i++) {
            entries[i] = Long.reverseBytes(entries[i]);
            indexBySlot[slotOf(entries[i])] = i;
        }
        Arrays.setAll(indexes, row -> indexBySlot[indexes[row]]);
    }

    private int slotOf(long value) {
        int slot = (int) ((value * SPREAD) >>> (Long.numberOfLeadingZeros(keys.length) + 1));
        while (used[slot] && keys[slot] != value) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    long[] entries() {
        return entries;
    }

    int[] indexes() {
        return indexes;
    }
}
