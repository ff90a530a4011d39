package io.tagwell.store.history.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.ReadableFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes and reads the end of a sealed file: our index, then Parquet's metadata. The hub reads only the index, since
 * parsing the metadata of a full file would be most of the time of its first read.
 */
public final class ParquetFooter {
    public static final int FORMAT = 1;

    private static final String MAGIC = "PAR1";

    private ParquetFooter() {}

    static byte[] magic() {
        return MAGIC.getBytes(UTF_8);
    }

    /** Takes each row group's columns. */
    static byte[] write(List<List<ColumnMetaData>> groups, List<SummaryBlock> blocks) throws IOException {
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(new SchemaElement("sample").setNum_children(FileColumn.ALL.size()));
        FileColumn.ALL.forEach(column -> schema.add(column.schema()));
        var described = groups.stream().map(ParquetFooter::describe).toList();
        long rows = described.stream().mapToLong(group -> group.getNum_rows()).sum();
        FileMetaData metadata = new FileMetaData(2, schema, rows, described)
                .setCreated_by("tagwell")
                .setColumn_orders(
                        Collections.nCopies(FileColumn.ALL.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())))
                .setKey_value_metadata(List.of(new KeyValue("tagwell.format").setValue(Integer.toString(FORMAT))));

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(new Footer(groups.stream().map(ParquetFooter::summarize).toList(), blocks).encode());
        out.write(lengthOf(out.size()));
        int start = out.size();
        Util.writeFileMetaData(metadata, out);
        out.write(lengthOf(out.size() - start));
        out.write(magic());
        return out.toByteArray();
    }

    private static byte[] lengthOf(int bytes) {
        return littleEndian(new byte[Integer.BYTES]).putInt(bytes).array();
    }

    private static org.apache.parquet.format.RowGroup describe(List<ColumnMetaData> columns) {
        return new org.apache.parquet.format.RowGroup(
                        columns.stream()
                                .map(column -> new ColumnChunk(0).setMeta_data(column))
                                .toList(),
                        columns.stream()
                                .mapToLong(ColumnMetaData::getTotal_uncompressed_size)
                                .sum(),
                        columns.get(0).getNum_values())
                .setSorting_columns(Stream.of(FileColumn.SERIES, FileColumn.TIME)
                        .map(column -> new SortingColumn(column.ordinal(), false, false))
                        .toList());
    }

    static int checksum(byte[] footer) {
        CRC32C crc = new CRC32C();
        crc.update(footer);
        return (int) crc.getValue();
    }

    public static Footer read(ReadableFile in, FileOutput.Written file) throws IOException {
        long size = in.size();
        if (size != file.bytes()) {
            throw new DamagedFileException("it has " + size + " bytes in place of " + file.bytes());
        }
        long metadataStart = startOfPart(in, size - MAGIC.length());
        long start = startOfPart(in, metadataStart);
        byte[] footer = readFully(in, start, Math.toIntExact(size - start));
        if (checksum(footer) != file.footerChecksum()) {
            throw new DamagedFileException("its footer fails its checksum");
        }
        return Footer.decode(footer);
    }

    /** A part ends with its length. */
    private static long startOfPart(ReadableFile in, long end) throws IOException {
        long lengthAt = end - Integer.BYTES;
        int length = littleEndian(readFully(in, lengthAt, Integer.BYTES)).getInt();
        if (length < 0 || length > lengthAt - MAGIC.length()) {
            throw new DamagedFileException("its footer has an impossible length");
        }
        return lengthAt - length;
    }

    private static RowGroup summarize(List<ColumnMetaData> columns) {
        int rows = Math.toIntExact(columns.get(0).getNum_values());
        long[] offsets = new long[columns.size() + 1];
        byte[] encodings = new byte[columns.size()];
        int[] valueCounts = new int[columns.size()];
        for (int i = 0; i < columns.size(); i++) {
            ColumnMetaData column = columns.get(i);
            offsets[i] = column.isSetDictionary_page_offset()
                    ? column.getDictionary_page_offset()
                    : column.getData_page_offset();
            offsets[i + 1] = offsets[i] + column.getTotal_compressed_size();
            encodings[i] = (byte) column.getEncodings().get(0).getValue();
            valueCounts[i] = rows - (int) column.getStatistics().getNull_count();
        }
        Statistics series = columns.get(FileColumn.SERIES.ordinal()).getStatistics();
        Statistics times = columns.get(FileColumn.TIME.ordinal()).getStatistics();
        Extent extent = new Extent(
                littleEndian(series.getMin_value()).getInt(),
                littleEndian(series.getMax_value()).getInt(),
                littleEndian(times.getMin_value()).getLong(),
                littleEndian(times.getMax_value()).getLong());
        long plainBytes = columns.stream()
                .mapToLong(ColumnMetaData::getTotal_uncompressed_size)
                .sum();
        return new RowGroup(rows, extent, offsets, encodings, valueCounts, plainBytes);
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static byte[] readFully(ReadableFile in, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.read(offset, ByteBuffer.wrap(bytes)) != length) {
            throw new DamagedFileException("it ends early");
        }
        return bytes;
    }
}
