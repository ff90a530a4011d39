package io.tagwell.store.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.value.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One column of a batch. Only filled cells take room: each is 64 bits, which for text and bytes index its entry. */
final class Cells {
    private static final int FIRST_CAPACITY = 8;
    private static final int ENTRY_OVERHEAD_BYTES = 128;

    final Column.Type type;
    final BitSet filledRows = new BitSet();
    final List<byte[]> entries = new ArrayList<>();
    private final Map<Value, Integer> indexes = new HashMap<>();
    private long[] bits = new long[FIRST_CAPACITY];
    private int count;

    Cells(Column.Type type) {
        this.type = type;
    }

    /** Rows must ascend. Returns about how many bytes the cell adds, in memory or written out. */
    long add(int row, Value value) {
        if (count == bits.length) {
            bits = Arrays.copyOf(bits, 2 * count);
        }
        int knownEntries = entries.size();
        long cell = switch (type) {
            case TIME, LONG, UNSIGNED_LONG -> value.asLong();
            case BOOLEAN -> value.asBoolean() ? 1 : 0;
            case DOUBLE -> Double.doubleToRawLongBits(value.asDouble());
            case TEXT, BYTES -> indexes.computeIfAbsent(value, this::addEntry);
        };
        filledRows.set(row);
        bits[count++] = cell;
        return Long.BYTES
                + (type.isBinary() ? entries.get((int) cell).length : 0)
                + (long) (entries.size() - knownEntries) * ENTRY_OVERHEAD_BYTES;
    }

    private int addEntry(Value value) {
        entries.add(
                type == Column.Type.BYTES ? value.asBytes() : value.toString().getBytes(UTF_8));
        return entries.size() - 1;
    }

    /** How many cells are filled. */
    int count() {
        return count;
    }

    /** Of the filled cell with this number. */
    long bits(int cell) {
        return bits[cell];
    }

    byte[] entry(int cell) {
        return entries.get((int) bits[cell]);
    }

    /** The size of the filled cells' text or bytes. */
    int binaryBytes() {
        int bytes = 0;
        for (int cell = 0; cell < count; cell++) {
            bytes += entry(cell).length;
        }
        return bytes;
    }

    /** Both formats are little-endian. */
    static ByteBuffer filling(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Both formats number the bits of a byte from its lowest. */
    static byte[] bitmap(BitSet set, int length) {
        return Arrays.copyOf(set.toByteArray(), bitmapBytes(length));
    }

    static int bitmapBytes(int length) {
        return (length + Byte.SIZE - 1) / Byte.SIZE;
    }
}
