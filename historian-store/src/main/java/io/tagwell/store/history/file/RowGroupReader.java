package io.tagwell.store.history.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.history.Expiring;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForLong;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.plain.BooleanPlainValuesReader;
import org.apache.parquet.column.values.plain.PlainValuesReader.LongPlainValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes the rows of one row group that a reader wants. It reads no page that it has no use for. */
public final class RowGroupReader {
    private final ReadableFile file;
    private final RowGroup group;
    private final ZstdDecompressor zstd = new ZstdDecompressor();
    private long[] times = new long[0];

    public RowGroupReader(ReadableFile file, RowGroup group) {
        this.file = file;
        this.group = group;
    }

    /** The wanted rows of one series: from one up to, and without, another. */
    private record Span(int series, int from, int to) {}

    /** In the file's order, with ranks in place of series. */
    public Samples read(Selection wanted) throws IOException {
        List<Span> spans = find(wanted);
        Samples samples =
                new Samples(spans.stream().mapToInt(span -> span.to - span.from).sum());
        if (spans.isEmpty()) {
            return samples;
        }
        long[] qualities = new Cells(FileColumn.QUALITY).numbers();
        Values values = new Values(spans.get(spans.size() - 1).to);
        for (Span span : spans) {
            int rank = wanted.rank(span.series);
            for (int row = span.from; row < span.to; row++) {
                values.addTo(samples, row, rank, times[row], (int) qualities[row]);
            }
        }
        return samples;
    }

    /** For each series that has wanted rows, how many and at what times. */
    public List<Expiring> census(Selection wanted) throws IOException {
        Extent extent = group.extent();
        int only = extent.minSeries();
        if (extent.isOneSeries() && wanted.from(only) <= extent.minTime() && extent.maxTime() < wanted.to(only)) {
            return List.of(new Expiring(only, group.rows(), extent.minTime(), extent.maxTime()));
        }
        return find(wanted).stream()
                .map(span -> new Expiring(span.series, span.to - span.from, times[span.from], times[span.to - 1]))
                .toList();
    }

    private List<Span> find(Selection wanted) throws IOException {
        Extent extent = group.extent();
        long[] ids = extent.isOneSeries() ? new long[] {extent.minSeries()} : new Cells(FileColumn.SERIES).numbers();
        List<Span> spans = new ArrayList<>();
        int start = 0;
        while (start < group.rows()) {
            int series = (int) ids[start];
            int end = series == extent.maxSeries()
                    ? group.rows()
                    : RowSort.firstWhere(ids.length, row -> ids[row] > series);
            long from = wanted.from(series);
            long to = wanted.to(series);
            if (from < to && from <= extent.maxTime() && to > extent.minTime()) {
                if (times.length == 0) {
                    times = new Cells(FileColumn.TIME).numbers();
                }
                Span span = new Span(series, firstAtOrAfter(from, start, end), firstAtOrAfter(to, start, end));
                if (span.from < span.to) {
                    spans.add(span);
                }
            }
            start = end;
        }
        return spans;
    }

    private int firstAtOrAfter(long time, int start, int end) {
        return start + RowSort.firstWhere(end - start, i -> times[start + i] >= time);
    }

    /** The value columns of the first rows, put together. */
    private final class Values {
        private final ValueType[] types;
        private final long[] bitsOrIndexes;
        private final List<Value> objects = new ArrayList<>();

        Values(int rows) throws IOException {
            types = new ValueType[rows];
            bitsOrIndexes = new long[rows];
            Arrays.fill(types, ValueType.NULL);
            for (FileColumn column : FileColumn.ALL) {
                if (column.valueType != null && group.valueCounts()[column.ordinal()] > 0) {
                    spread(new Cells(column), column.valueType);
                }
            }
        }

        private void spread(Cells cells, ValueType type) throws IOException {
            long[] filled;
            int firstObject = 0;
            if (Samples.isObject(type)) {
                firstObject = objects.size();
                objects.addAll(cells.dictionaryValues(type));
                filled = cells.indexes();
            } else {
                filled = cells.numbers();
            }
            int next = 0;
            for (int row = 0; row < types.length; row++) {
                if (cells.levels.readBoolean()) {
                    types[row] = type;
                    bitsOrIndexes[row] = firstObject + filled[next++];
                }
            }
        }

        void addTo(Samples samples, int row, int rank, long time, int quality) {
            if (Samples.isObject(types[row])) {
                samples.add(rank, time, objects.get((int) bitsOrIndexes[row]), quality);
            } else {
                samples.addBits(rank, time, types[row], bitsOrIndexes[row], quality);
            }
        }
    }

    /** One column's pages, checked and decompressed. */
    private final class Cells {
        private final FileColumn column;
        private final Encoding encoding;
        private final int count;
        private final ByteBuffer dictionary;
        private final ByteBufferInputStream data;
        private final ValuesReader levels = new RunLengthBitPackingHybridValuesReader(1);

        Cells(FileColumn column) throws IOException {
            int index = column.ordinal();
            long start = group.offsets()[index];
            var pages = new ByteArrayInputStream(
                    ParquetFooter.readFully(file, start, Math.toIntExact(group.offsets()[index + 1] - start)));
            this.column = column;
            encoding = requireNonNull(Encoding.findByValue(group.encodings()[index]));
            count = group.valueCounts()[index];
            dictionary = ParquetFooter.littleEndian(
                    encoding == Encoding.RLE_DICTIONARY ? Page.readBody(pages, zstd) : new byte[0]);
            data = ByteBufferInputStream.wrap(ByteBuffer.wrap(Page.readBody(pages, zstd)));
            if (column.valueType != null) {
                levels.initFromPage(group.rows(), data);
            }
        }

        /** The 64 bits of each cell that is not null. */
        long[] numbers() throws IOException {
            if (encoding == Encoding.RLE_DICTIONARY) {
                long[] cells = indexes();
                Arrays.setAll(cells, i -> dictionary.getLong((int) cells[i] * Long.BYTES));
                return cells;
            }
            boolean flags = column.storedAs == Type.BOOLEAN;
            ValuesReader reader = switch (encoding) {
                case DELTA_BINARY_PACKED -> new DeltaBinaryPackingValuesReader();
                case BYTE_STREAM_SPLIT -> new ByteStreamSplitValuesReaderForLong();
                default -> flags ? new BooleanPlainValuesReader() : new LongPlainValuesReader();
            };
            reader.initFromPage(count, data);
            long[] cells = new long[count];
            for (int i = 0; i < count; i++) {
                if (flags) {
                    cells[i] = reader.readBoolean() ? 1 : 0;
                } else {
                    cells[i] = reader.readLong();
                }
            }
            return cells;
        }

        /** The dictionary entry of each cell that is not null. */
        long[] indexes() throws IOException {
            var decoder = new RunLengthBitPackingHybridDecoder(data.read(), data);
            long[] cells = new long[count];
            for (int i = 0; i < count; i++) {
                cells[i] = decoder.readInt();
            }
            return cells;
        }

        List<Value> dictionaryValues(ValueType type) {
            List<Value> values = new ArrayList<>();
            while (dictionary.hasRemaining()) {
                byte[] entry = new byte[dictionary.getInt()];
                dictionary.get(entry);
                values.add(
                        switch (type) {
                            case TEXT -> Value.of(new String(entry, UTF_8));
                            case JSON -> Value.ofJson(new String(entry, UTF_8));
                            default -> Value.ofBytes(entry);
                        });
            }
            return values;
        }
    }
}
