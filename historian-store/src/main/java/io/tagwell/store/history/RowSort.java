package io.tagwell.store.history;

import java.util.function.IntBinaryOperator;

/** A stable sort of row numbers, which the JDK has only for objects. Linear when they are in order already. */
final class RowSort {
    private RowSort() {}

    static void sort(int[] rows, IntBinaryOperator comparison) {
        sort(rows, new int[(rows.length + 1) / 2], 0, rows.length, comparison);
    }

    private static void sort(int[] rows, int[] spare, int from, int to, IntBinaryOperator comparison) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(rows, spare, from, middle, comparison);
        sort(rows, spare, middle, to, comparison);
        if (comparison.applyAsInt(rows[middle - 1], rows[middle]) <= 0) {
            return;
        }
        int leftCount = middle - from;
        System.arraycopy(rows, from, spare, 0, leftCount);
        int left = 0;
        int right = middle;
        for (int out = from; left < leftCount; out++) {
            boolean leftFirst = right == to || comparison.applyAsInt(spare[left], rows[right]) <= 0;
            rows[out] = leftFirst ? spare[left++] : rows[right++];
        }
    }
}
