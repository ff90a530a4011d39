package io.tagwell.store.table;

import io.tagwell.store.history.file.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;

/** The pages of one column of a row group: one of data, after a dictionary for text and bytes. */
final class ParquetPages {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
    private static final int FIRST_BUFFER_BYTES = 256;
    private static final int MAX_BUFFER_BYTES = 1 << 20;

    private ParquetPages() {}

    static Encoding encoding(Column.Type type, int filledCells) {
        if (filledCells == 0) {
            return Encoding.PLAIN;
        }
        return switch (type) {
            case TIME -> Encoding.DELTA_BINARY_PACKED;
            case TEXT, BYTES -> Encoding.RLE_DICTIONARY;
            case BOOLEAN, LONG, UNSIGNED_LONG, DOUBLE -> Encoding.PLAIN;
        };
    }

    static Page dictionary(Cells cells) throws IOException {
        byte[] bytes = new byte
                [cells.entries.stream()
                        .mapToInt(entry -> Integer.BYTES + entry.length)
                        .sum()];
        ByteBuffer body = Cells.filling(bytes);
        cells.entries.forEach(entry -> body.putInt(entry.length).put(entry));
        return Page.ofDictionary(bytes, cells.entries.size());
    }

    static Page data(Cells cells, int rows) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (var levels = new RunLengthBitPackingHybridValuesWriter(1, FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (int row = 0; row < rows; row++) {
                levels.writeBoolean(cells.filledRows.get(row));
            }
            levels.getBytes().writeAllTo(body);
        }
        Encoding encoding = encoding(cells.type, cells.count());
        switch (encoding) {
            case DELTA_BINARY_PACKED -> writeDeltas(cells, body);
            case RLE_DICTIONARY -> writeIndexes(cells, body);
            default -> body.write(cells.type == Column.Type.BOOLEAN ? booleans(cells) : numbers(cells));
        }
        return Page.ofData(body.toByteArray(), rows, encoding);
    }

    private static void writeDeltas(Cells cells, ByteArrayOutputStream body) throws IOException {
        try (var deltas = new DeltaBinaryPackingValuesWriterForLong(FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (int cell = 0; cell < cells.count(); cell++) {
                deltas.writeLong(cells.bits(cell));
            }
            deltas.getBytes().writeAllTo(body);
        }
    }

    private static void writeIndexes(Cells cells, ByteArrayOutputStream body) throws IOException {
        int width = Math.max(1, BytesUtils.getWidthFromMaxInt(cells.entries.size() - 1));
        try (var indexes = new RunLengthBitPackingHybridEncoder(width, FIRST_BUFFER_BYTES, MAX_BUFFER_BYTES, HEAP)) {
            for (int cell = 0; cell < cells.count(); cell++) {
                indexes.writeInt((int) cells.bits(cell));
            }
            body.write(width);
            indexes.toBytes().writeAllTo(body);
        }
    }

    private static byte[] booleans(Cells cells) {
        BitSet values = new BitSet();
        for (int cell = 0; cell < cells.count(); cell++) {
            values.set(cell, cells.bits(cell) != 0);
        }
        return Cells.bitmap(values, cells.count());
    }

    private static byte[] numbers(Cells cells) {
        byte[] bytes = new byte[cells.count() * Long.BYTES];
        ByteBuffer values = Cells.filling(bytes);
        for (int cell = 0; cell < cells.count(); cell++) {
            values.putLong(cells.bits(cell));
        }
        return bytes;
    }
}
