package io.tagwell.store.history.file;

import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;

/** Sorting and searching by row number, which the JDK has only for objects. */
public final class RowSort {
    private RowSort() {}

    /** The first of so many rows that passes a test, which all later ones must pass too. Their count if none does. */
    public static int firstWhere(int rows, IntPredicate test) {
        int low = 0;
        int high = rows;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Stable, and linear when the rows are in order already. */
    public static void sort(int[] rows, IntBinaryOperator comparison) {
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
