package io.tagwell.store.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.disk.ReadableFile;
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

/** Decodes the rows of one row group that a query wants. It reads no page that it has no use for. */
final class RowGroupReader {
    private final ReadableFile file;
    private final RowGroup group;
    private final ZstdDecompressor zstd = new ZstdDecompressor();

    RowGroupReader(ReadableFile file, RowGroup group) {
        this.file = file;
        this.group = group;
    }

    /** In the file's order, with ranks in place of series. */
    Samples read(Query query) throws IOException {
        long[] series = new Cells(FileColumn.SERIES).numbers();
        int[] ranks = new int[series.length];
        int end = 0;
        int wanted = 0;
        for (int row = 0; row < series.length; row++) {
            ranks[row] = row > 0 && series[row] == series[row - 1] ? ranks[row - 1] : query.rank((int) series[row]);
            if (ranks[row] != Query.UNWANTED) {
                end = row + 1;
                wanted++;
            }
        }
        Samples samples = new Samples(wanted);
        if (wanted == 0) {
            return samples;
        }
        long[] times = new Cells(FileColumn.TIME).numbers();
        long[] qualities = new Cells(FileColumn.QUALITY).numbers();
        Values values = new Values(end);
        for (int row = 0; row < end; row++) {
            if (ranks[row] != Query.UNWANTED && query.includes(times[row])) {
                values.addTo(samples, row, ranks[row], times[row], (int) qualities[row]);
            }
        }
        return samples;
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
