package io.tagwell.store.table;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tagwell.store.history.file.Page;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** A Parquet file, written from start to end: a row group for each batch, then the footer that lists them. */
public final class ParquetStream {
    private static final int MAX_CELLS = 1 << 26;

    /** Until the footer is written, each column of each row group is remembered, in 16 bytes. */
    private static final int MAX_CHUNKS = 1 << 20;

    private static final String MAGIC = "PAR1";

    private ParquetStream() {}

    public static TableWriter open(List<Column> columns, OutputStream out) throws IOException {
        return new Batches(columns, MAX_CELLS, new Groups(columns, out));
    }

    /** What the footer says of a row group, by column. The library's own structures would take thirty times as much. */
    private static final class Group {
        final long offset;
        final int rows;
        final int[] filledCells;
        final int[] dictionaryBytes;
        final int[] dataBytes;
        final int[] uncompressedBytes;

        Group(long offset, int rows, int columns) {
            this.offset = offset;
            this.rows = rows;
            filledCells = new int[columns];
            dictionaryBytes = new int[columns];
            dataBytes = new int[columns];
            uncompressedBytes = new int[columns];
        }
    }

    private static final class Groups implements Batches.Format {
        private final List<Column> columns;
        private final OutputStream out;
        private final List<Group> groups = new ArrayList<>();
        private long position = MAGIC.length();

        Groups(List<Column> columns, OutputStream out) {
            this.columns = columns;
            this.out = out;
        }

        @Override
        public void begin() throws IOException {
            out.write(MAGIC.getBytes(US_ASCII));
        }

        @Override
        public void write(List<Cells> batch, int rows) throws IOException {
            if ((long) groups.size() * columns.size() >= MAX_CHUNKS) {
                throw new IOException("The table is too large for one Parquet file with so many columns."
                        + " Take fewer series, a shorter range or the long layout.");
            }
            Group group = new Group(position, rows, batch.size());
            for (int column = 0; column < batch.size(); column++) {
                Cells cells = batch.get(column);
                group.filledCells[column] = cells.count();
                if (!cells.entries.isEmpty()) {
                    group.dictionaryBytes[column] = append(ParquetPages.dictionary(cells), group, column);
                }
                group.dataBytes[column] = append(ParquetPages.data(cells, rows), group, column);
            }
            groups.add(group);
        }

        private int append(Page page, Group group, int column) throws IOException {
            out.write(page.stored());
            position += page.stored().length;
            group.uncompressedBytes[column] += page.uncompressedBytes();
            return page.stored().length;
        }

        @Override
        public void end() throws IOException {
            List<SchemaElement> schema = new ArrayList<>();
            schema.add(new SchemaElement("table").setNum_children(columns.size()));
            columns.forEach(column -> schema.add(schema(column)));
            List<RowGroup> describedOnDemand = new AbstractList<>() {
                @Override
                public RowGroup get(int index) {
                    return describe(groups.get(index));
                }

                @Override
                public int size() {
                    return groups.size();
                }
            };
            long rows = groups.stream().mapToLong(group -> group.rows).sum();
            DataOutputStream counted = new DataOutputStream(new BufferedOutputStream(out));
            Util.writeFileMetaData(
                    new FileMetaData(2, schema, rows, describedOnDemand).setCreated_by("tagwell"), counted);
            counted.writeInt(Integer.reverseBytes(counted.size()));
            counted.writeBytes(MAGIC);
            counted.flush();
        }

        private RowGroup describe(Group group) {
            List<ColumnChunk> chunks = new ArrayList<>();
            long offset = group.offset;
            long uncompressed = 0;
            for (int i = 0; i < columns.size(); i++) {
                Column column = columns.get(i);
                ColumnMetaData chunk = new ColumnMetaData()
                        .setType(storedAs(column.type()))
                        .setPath_in_schema(List.of(column.name()))
                        .setCodec(CompressionCodec.ZSTD)
                        .setNum_values(group.rows)
                        .setTotal_compressed_size((long) group.dictionaryBytes[i] + group.dataBytes[i])
                        .setTotal_uncompressed_size(group.uncompressedBytes[i])
                        .setData_page_offset(offset + group.dictionaryBytes[i])
                        .setStatistics(new Statistics().setNull_count((long) group.rows - group.filledCells[i]));
                chunk.addToEncodings(ParquetPages.encoding(column.type(), group.filledCells[i]));
                chunk.addToEncodings(Encoding.RLE);
                if (group.dictionaryBytes[i] > 0) {
                    chunk.setDictionary_page_offset(offset).addToEncodings(Encoding.PLAIN);
                }
                chunks.add(new ColumnChunk(0).setMeta_data(chunk));
                offset += chunk.getTotal_compressed_size();
                uncompressed += chunk.getTotal_uncompressed_size();
            }
            return new RowGroup(chunks, uncompressed, group.rows);
        }
    }

    private static Type storedAs(Column.Type type) {
        return switch (type) {
            case TIME, LONG, UNSIGNED_LONG -> Type.INT64;
            case BOOLEAN -> Type.BOOLEAN;
            case DOUBLE -> Type.DOUBLE;
            case TEXT, BYTES -> Type.BYTE_ARRAY;
        };
    }

    private static SchemaElement schema(Column column) {
        SchemaElement element = new SchemaElement(column.name())
                .setType(storedAs(column.type()))
                .setRepetition_type(FieldRepetitionType.OPTIONAL);
        return switch (column.type()) {
            case TEXT ->
                element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
            case TIME ->
                element.setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(
                                LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
            case UNSIGNED_LONG ->
                element.setConverted_type(ConvertedType.UINT_64)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) Long.SIZE, false)));
            case BOOLEAN, LONG, DOUBLE, BYTES -> element;
        };
    }
}
