package io.tagwell.store.table;

import io.tagwell.api.value.Value;
import java.io.IOException;
import java.util.List;

/** Gathers rows into columns, and hands them to a format a batch at a time. */
final class Batches implements TableWriter {
    private static final int MAX_ROWS = 1 << 16;
    private static final long MAX_BYTES = 6 << 20;

    /** A columnar format. Its first batch comes after {@link #begin}. */
    interface Format {
        void begin() throws IOException;

        void write(List<Cells> batch, int rows) throws IOException;

        void end() throws IOException;
    }

    private final List<Column> columns;
    private final Format format;
    private final int maxRows;
    private List<Cells> batch;
    private int rows;
    private long bytes;

    /** @param maxCells the most that a batch may have, filled or not */
    Batches(List<Column> columns, int maxCells, Format format) throws IOException {
        this.columns = columns;
        this.format = format;
        maxRows = Math.max(1, Math.min(MAX_ROWS, maxCells / columns.size()));
        batch = emptyBatch(columns);
        format.begin();
    }

    private static List<Cells> emptyBatch(List<Column> columns) {
        return columns.stream().map(column -> new Cells(column.type())).toList();
    }

    @Override
    public void set(int column, Value value) {
        if (!value.isNull()) {
            bytes += batch.get(column).add(rows, value);
        }
    }

    @Override
    public void endRow() throws IOException {
        if (++rows == maxRows || bytes >= MAX_BYTES) {
            writeBatch();
        }
    }

    private void writeBatch() throws IOException {
        format.write(batch, rows);
        batch = emptyBatch(columns);
        rows = 0;
        bytes = 0;
    }

    @Override
    public void finish() throws IOException {
        if (rows > 0) {
            writeBatch();
        }
        format.end();
    }
}
