package io.tagwell.store.history.file;

import io.tagwell.api.value.ValueType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter.LongByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Encodes one column of a row group: one data page, after a dictionary where there is one. */
final class ColumnEncoder {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
    private static final int FIRST_BUFFER_BYTES = 1024;
    private static final int MAX_BUFFER_BYTES = 1 << 20;
    private static final int MAX_STATISTIC_BYTES = 256;
    private static final int FEW_DISTINCT = 4;
    private static final double NEAR = 1.125;

    record Encoded(Encoding encoding, @Nullable Page dictionary, Page data, Statistics statistics) {
        int storedBytes() {
            return data.stored().length + (dictionary == null ? 0 : dictionary.stored().length);
        }

        Encoded tightened() throws IOException {
            return new Encoded(
                    encoding, dictionary == null ? null : dictionary.tightened(), data.tightened(), statistics);
        }

        int uncompressedBytes() {
            return data.uncompressedBytes() + (dictionary == null ? 0 : dictionary.uncompressedBytes());
        }
    }

    private final FileColumn column;
    private final boolean hurried;
    private final int rows;
    private final byte[] definitionLevels;
    private final Statistics statistics = new Statistics();

    ColumnEncoder(FileColumn column, Samples group, boolean hurried) throws IOException {
        this.hurried = hurried;
        this.column = column;
        this.rows = group.size();
        definitionLevels = column.valueType == null ? new byte[0] : levelsOf(column.valueType, group);
    }

    private static byte[] levelsOf(ValueType type, Samples group) throws IOException {
        try (var levels = new RunLengthBitPackingHybridValuesWriter(1, FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (int row = 0; row < group.size(); row++) {
                levels.writeBoolean(group.type(row) == type);
            }
            return toArray(levels.getBytes());
        }
    }

    /** Takes the 64 bits of each row that fills the column. */
    Encoded numbers(long[] values) throws IOException {
        statistics.setNull_count(rows - values.length);
        if (values.length == 0) {
            return encoded(Encoding.PLAIN, null, BytesInput.empty());
        }
        if (column == FileColumn.SERIES || column == FileColumn.TIME) {
            int width = column == FileColumn.SERIES ? Integer.BYTES : Long.BYTES;
            var range = Arrays.stream(values).summaryStatistics();
            statistics.setMin_value(Arrays.copyOf(plain(range.getMin()), width));
            statistics.setMax_value(Arrays.copyOf(plain(range.getMax()), width));
        }
        return switch (column.storedAs) {
            case BOOLEAN -> booleans(values);
            case INT32 -> integers(values);
            case DOUBLE -> doubles(values);
            default ->
                tightened(longs(
                        Encoding.DELTA_BINARY_PACKED,
                        new DeltaBinaryPackingValuesWriterForLong(FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP),
                        values));
        };
    }

    private Encoded booleans(long[] values) throws IOException {
        try (var writer = new BooleanPlainValuesWriter()) {
            for (long value : values) {
                writer.writeBoolean(value != 0);
            }
            return encoded(Encoding.PLAIN, null, writer.getBytes());
        }
    }

    private Encoded integers(long[] values) throws IOException {
        try (var writer = new DeltaBinaryPackingValuesWriterForInteger(FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (long value : values) {
                writer.writeInteger((int) value);
            }
            return encoded(Encoding.DELTA_BINARY_PACKED, null, writer.getBytes());
        }
    }

    private Encoded longs(Encoding encoding, ValuesWriter writer, long[] values) throws IOException {
        try (writer) {
            for (long value : values) {
                writer.writeLong(value);
            }
            return encoded(encoding, null, writer.getBytes());
        }
    }

    /** Which encoding suits a sensor cannot be told beforehand, so the smallest wins. Doubles encode as their bits do. */
    private Encoded doubles(long[] bits) throws IOException {
        NumberDictionary dictionary = new NumberDictionary(bits);
        Page entries = Page.ofDictionary(plain(dictionary.entries()), dictionary.entries().length);
        int width = widthOf(dictionary.entries().length);
        // Indexes of whole bytes are longer, but zstd can see their patterns.
        int wholeBytes = (width + Byte.SIZE - 1) / Byte.SIZE * Byte.SIZE;
        List<Encoded> candidates = new ArrayList<>();
        candidates.add(indexed(entries, dictionary.indexes(), width));
        if (hurried && dictionary.entries().length < bits.length / 2) {
            return candidates.get(0);
        }
        if (wholeBytes != width && dictionary.entries().length < bits.length / FEW_DISTINCT) {
            candidates.add(indexed(entries, dictionary.indexes(), wholeBytes));
        }
        candidates.add(encoded(Encoding.PLAIN, null, BytesInput.from(plain(bits))));
        candidates.add(longs(
                Encoding.BYTE_STREAM_SPLIT,
                new LongByteStreamSplitValuesWriter(bits.length * Long.BYTES, MAX_BUFFER_BYTES, HEAP),
                bits));
        return smallest(candidates);
    }

    /** Only those that are near the smallest get the slow compression, which gains nothing on split streams. */
    private Encoded smallest(List<Encoded> candidates) throws IOException {
        Comparator<Encoded> bySize = Comparator.comparingInt(Encoded::storedBytes);
        double near = Collections.min(candidates, bySize).storedBytes() * NEAR;
        List<Encoded> finalists = new ArrayList<>();
        for (Encoded candidate : candidates) {
            if (candidate.storedBytes() <= near) {
                finalists.add(candidate.encoding() == Encoding.BYTE_STREAM_SPLIT ? candidate : tightened(candidate));
            }
        }
        return Collections.min(finalists, bySize);
    }

    private Encoded tightened(Encoded encoded) throws IOException {
        return hurried ? encoded : encoded.tightened();
    }

    private static int widthOf(int entries) {
        return Math.max(1, BytesUtils.getWidthFromMaxInt(entries - 1));
    }

    private Encoded indexed(Page dictionary, int[] indexes, int width) throws IOException {
        try (var encoder = new RunLengthBitPackingHybridEncoder(width, FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (int index : indexes) {
                encoder.writeInt(index);
            }
            return encoded(
                    Encoding.RLE_DICTIONARY,
                    dictionary,
                    BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), encoder.toBytes()));
        }
    }

    /** Takes the text or bytes of each row that fills the column. Each distinct cell is turned into bytes once. */
    <T> Encoded binaries(T[] cells, Function<T, byte[]> toBytes) throws IOException {
        statistics.setNull_count(rows - cells.length);
        if (cells.length == 0) {
            return encoded(Encoding.PLAIN, null, BytesInput.empty());
        }
        Map<T, Integer> known = new LinkedHashMap<>();
        Function<T, Integer> nextIndex = unused -> known.size();
        int[] indexes = new int[cells.length];
        for (int i = 0; i < indexes.length; i++) {
            // Names come in long runs.
            boolean repeats = i > 0 && Objects.equals(cells[i], cells[i - 1]);
            indexes[i] = repeats ? indexes[i - 1] : known.computeIfAbsent(cells[i], nextIndex);
        }
        byte[] body = dictionaryBody(known.keySet().stream().map(toBytes).toList());
        return indexed(Page.ofDictionary(body, known.size()), indexes, widthOf(known.size()));
    }

    /** Sized exactly, since one entry may be many megabytes. */
    private byte[] dictionaryBody(List<byte[]> entries) {
        if (column.valueType == null) {
            describeRange(entries);
        }
        ByteBuffer body = ByteBuffer.allocate(entries.stream()
                        .mapToInt(entry -> Integer.BYTES + entry.length)
                        .sum())
                .order(ByteOrder.LITTLE_ENDIAN);
        entries.forEach(entry -> body.putInt(entry.length).put(entry));
        return body.array();
    }

    /** Lets other readers skip row groups by topic and field. */
    private void describeRange(List<byte[]> entries) {
        byte[] min = Collections.min(entries, Arrays::compareUnsigned);
        byte[] max = Collections.max(entries, Arrays::compareUnsigned);
        if (Math.max(min.length, max.length) <= MAX_STATISTIC_BYTES) {
            statistics.setMin_value(min).setMax_value(max);
        }
    }

    private Encoded encoded(Encoding encoding, @Nullable Page dictionary, BytesInput values) throws IOException {
        byte[] body = toArray(BytesInput.concat(BytesInput.from(definitionLevels), values));
        return new Encoded(encoding, dictionary, Page.ofData(body, rows, encoding), statistics);
    }

    private static byte[] plain(long... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(values);
        return bytes.array();
    }

    private static byte[] toArray(BytesInput bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream(Math.toIntExact(bytes.size()));
        bytes.writeAllTo(out);
        return out.toByteArray();
    }
}
