package io.tagwell.store.history.file;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.history.Summarizer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples in primitive columns, with an object only for text, JSON and bytes. Rows never change once added. */
public final class Samples {
    private static final int ROW_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;
    private static final int OBJECT_BYTES = 80;
    private static final int TYPE_BITS = 3;
    private static final ValueType[] TYPES = ValueType.values();

    private final int[] series;
    private final long[] times;
    private final long[] bits;
    private final int[] qualitiesAndTypes;
    private Value @Nullable [] objects;
    private int size;
    private long bytes;

    public Samples(int capacity) {
        series = new int[capacity];
        times = new long[capacity];
        bits = new long[capacity];
        qualitiesAndTypes = new int[capacity];
    }

    public void add(int id, long time, Value value, int quality) {
        ValueType type = value.type();
        switch (type) {
            case NULL -> addBits(id, time, type, 0, quality);
            case BOOLEAN -> addBits(id, time, type, value.asBoolean() ? 1 : 0, quality);
            case LONG, UNSIGNED_LONG -> addBits(id, time, type, value.asLong(), quality);
            case DOUBLE -> addBits(id, time, type, Double.doubleToRawLongBits(value.asDouble()), quality);
            case TEXT, JSON, BYTES -> {
                if (objects == null) {
                    objects = new Value[series.length];
                }
                objects[size] = value;
                bytes += OBJECT_BYTES + (long) value.weight();
                addBits(id, time, type, 0, quality);
            }
        }
    }

    /** Adds a value that fits in 64 bits. */
    public void addBits(int id, long time, ValueType type, long valueBits, int quality) {
        series[size] = id;
        times[size] = time;
        bits[size] = valueBits;
        qualitiesAndTypes[size] = (quality << TYPE_BITS) | type.ordinal();
        size++;
        bytes += ROW_BYTES;
    }

    /** Copies a row, under the given series. */
    public void addRow(int id, Samples from, int row) {
        ValueType type = from.type(row);
        if (isObject(type)) {
            add(id, from.times[row], from.value(row), from.quality(row));
        } else {
            addBits(id, from.times[row], type, from.bits[row], from.quality(row));
        }
    }

    public static boolean isObject(ValueType type) {
        return type == ValueType.TEXT || type == ValueType.JSON || type == ValueType.BYTES;
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size == series.length;
    }

    /** About how much memory the rows hold. */
    public long bytes() {
        return bytes;
    }

    public int series(int row) {
        return series[row];
    }

    public long time(int row) {
        return times[row];
    }

    public long bits(int row) {
        return bits[row];
    }

    public int quality(int row) {
        return qualitiesAndTypes[row] >> TYPE_BITS;
    }

    public ValueType type(int row) {
        return TYPES[qualitiesAndTypes[row] & ((1 << TYPE_BITS) - 1)];
    }

    Set<ValueType> types() {
        Set<ValueType> types = EnumSet.noneOf(ValueType.class);
        for (int row = 0; row < size; row++) {
            types.add(type(row));
        }
        return types;
    }

    long[] allSeries() {
        long[] ids = new long[size];
        for (int row = 0; row < size; row++) {
            ids[row] = series[row];
        }
        return ids;
    }

    long[] allTimes() {
        return Arrays.copyOf(times, size);
    }

    long[] bitsOf(ValueType type) {
        long[] found = new long[size];
        int count = 0;
        for (int row = 0; row < size; row++) {
            if (type(row) == type) {
                found[count++] = bits[row];
            }
        }
        return count == size ? found : Arrays.copyOf(found, count);
    }

    Stream<Value> valuesOf(ValueType type) {
        return IntStream.range(0, size).filter(row -> type(row) == type).mapToObj(this::value);
    }

    public Value value(int row) {
        return switch (type(row)) {
            case NULL -> Value.NULL;
            case BOOLEAN -> Value.of(bits[row] != 0);
            case LONG -> Value.of(bits[row]);
            case UNSIGNED_LONG -> Value.ofUnsigned(bits[row]);
            case DOUBLE -> Value.of(Double.longBitsToDouble(bits[row]));
            case TEXT, JSON, BYTES -> requireNonNull(objects)[row];
        };
    }

    public void addTo(Summarizer summary, int row) {
        summary.add(times[row], type(row), bits[row], quality(row));
    }

    /** The rows from one up to another, with room for so many in all. */
    Samples copy(int from, int to, int capacity) {
        Samples copy = new Samples(capacity);
        if (objects != null) {
            for (int row = from; row < to; row++) {
                copy.addRow(series[row], this, row);
            }
            return copy;
        }
        copy.size = to - from;
        copy.bytes = (long) copy.size * ROW_BYTES;
        System.arraycopy(series, from, copy.series, 0, copy.size);
        System.arraycopy(times, from, copy.times, 0, copy.size);
        System.arraycopy(bits, from, copy.bits, 0, copy.size);
        System.arraycopy(qualitiesAndTypes, from, copy.qualitiesAndTypes, 0, copy.size);
        return copy;
    }

    /** There must be a row, and the series must ascend. */
    Extent extent() {
        var range = Arrays.stream(times, 0, size).summaryStatistics();
        return new Extent(series[0], series[size - 1], range.getMin(), range.getMax());
    }

    /** Whether two rows are versions of one sample. */
    public boolean sameSeriesAndTime(int row, Samples other, int otherRow) {
        return times[row] == other.times[otherRow] && series[row] == other.series[otherRow];
    }

    public boolean sameValueAndQuality(int row, Samples other, int otherRow) {
        return bits[row] == other.bits[otherRow]
                && qualitiesAndTypes[row] == other.qualitiesAndTypes[otherRow]
                && (!isObject(type(row)) || value(row).equals(other.value(otherRow)));
    }

    /** A copy with no spare room, by time and then series. Versions keep their order. */
    public Samples inTimeOrder() {
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
        RowSort.sort(
                rows,
                (a, b) -> times[a] != times[b]
                        ? Long.compare(times[a], times[b])
                        : Integer.compare(series[a], series[b]));
        Samples sorted = new Samples(size);
        for (int row : rows) {
            sorted.addRow(series[row], this, row);
        }
        return sorted;
    }
}
