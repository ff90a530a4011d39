package io.tagwell.store.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.WritableFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;

/** Writes one head as one Parquet file, a row group at a time. */
final class SealWriter {
    /** A row group is what a read decodes at once, so it is small. */
    private static final int GROUP_ROWS = 16_384;

    private static final int GROUP_BYTES = 2 << 20;

    /** A series this long shares no row group, which gives it its own encodings and time ranges. */
    private static final int OWN_GROUP_ROWS = 4096;

    private final WritableFile out;
    private final SeriesNames names;
    private final long after;
    private final long through;
    private final List<List<ColumnMetaData>> written = new ArrayList<>();
    private final String[] topics = new String[GROUP_ROWS];
    private final String[] fields = new String[GROUP_ROWS];
    private final int[] revisions = new int[GROUP_ROWS];
    private Samples group = new Samples(GROUP_ROWS);
    private long groupNameBytes;
    private long position;
    private long samples;

    SealWriter(WritableFile out, SeriesNames names, long after, long through) {
        this.out = out;
        this.names = names;
        this.after = after;
        this.through = through;
    }

    /** The head must have a published row. */
    SealedFile write(Head head) throws IOException {
        Head.Published published = head.published();
        int minSeries = Integer.MAX_VALUE;
        int maxSeries = 0;
        append(ParquetFooter.magic());
        for (int series : head.series()) {
            int[] rows = head.rowsOf(series, published.rows(), time -> true);
            if (rows.length > 0) {
                minSeries = Math.min(minSeries, series);
                maxSeries = series;
                writeSeries(head, series, rows);
            }
        }
        endGroup();
        byte[] footer = ParquetFooter.write(written, after, through);
        append(footer);
        Extent extent = new Extent(minSeries, maxSeries, published.minTime(), published.maxTime());
        return new SealedFile(after, through, extent, samples, position, ParquetFooter.checksum(footer));
    }

    private void writeSeries(Head head, int series, int[] rows) throws IOException {
        boolean alone = rows.length >= OWN_GROUP_ROWS;
        if (alone) {
            endGroup();
        }
        String topic = names.topic(series);
        String field = names.field(series);
        groupNameBytes += (long) topic.length() + field.length();
        int revision = 0;
        for (int i = 0; i < rows.length; i++) {
            Samples chunk = head.chunkOf(rows[i]);
            int row = Head.offset(rows[i]);
            if (i == 0 || !chunk.sameSeriesAndTime(row, head.chunkOf(rows[i - 1]), Head.offset(rows[i - 1]))) {
                revision = 0;
            } else if (chunk.sameValueAndQuality(row, head.chunkOf(rows[i - 1]), Head.offset(rows[i - 1]))) {
                continue;
            } else {
                revision++;
            }
            topics[group.size()] = topic;
            fields[group.size()] = field;
            revisions[group.size()] = revision;
            group.addRow(series, chunk, row);
            if (group.isFull() || group.bytes() + groupNameBytes >= GROUP_BYTES) {
                endGroup();
            }
        }
        if (alone) {
            endGroup();
        }
    }

    private void endGroup() throws IOException {
        if (group.size() == 0) {
            return;
        }
        List<ColumnMetaData> columns = new ArrayList<>();
        ByteArrayOutputStream pages = new ByteArrayOutputStream();
        for (FileColumn column : FileColumn.ALL) {
            ColumnEncoder.Encoded encoded = encode(column);
            ColumnMetaData described = new ColumnMetaData()
                    .setType(column.storedAs)
                    .setPath_in_schema(List.of(column.columnName()))
                    .setCodec(CompressionCodec.ZSTD)
                    .setNum_values(group.size())
                    .setTotal_compressed_size(encoded.storedBytes())
                    .setTotal_uncompressed_size(encoded.uncompressedBytes())
                    .setStatistics(encoded.statistics());
            // The values' encoding comes first, where our reader looks for it.
            described.addToEncodings(encoded.encoding());
            described.addToEncodings(Encoding.RLE);
            Page dictionary = encoded.dictionary();
            if (dictionary != null) {
                described.addToEncodings(Encoding.PLAIN);
                described.setDictionary_page_offset(position + pages.size());
                pages.write(dictionary.stored());
            }
            columns.add(described.setData_page_offset(position + pages.size()));
            pages.write(encoded.data().stored());
        }
        append(pages.toByteArray());
        written.add(columns);
        samples += group.size();
        group = new Samples(GROUP_ROWS);
        groupNameBytes = 0;
    }

    private ColumnEncoder.Encoded encode(FileColumn column) throws IOException {
        ColumnEncoder encoder = new ColumnEncoder(column, group);
        return switch (column) {
            case SERIES -> encoder.numbers(group::series);
            case TOPIC -> encoder.binaries(row -> topics[row], topic -> topic.getBytes(UTF_8));
            case FIELD -> encoder.binaries(row -> fields[row], field -> field.getBytes(UTF_8));
            case TIME -> encoder.numbers(group::time);
            case QUALITY -> encoder.numbers(group::quality);
            case VALUE_DOUBLE, VALUE_LONG, VALUE_UNSIGNED, VALUE_BOOLEAN -> encoder.numbers(group::bits);
            case VALUE_TEXT, VALUE_JSON ->
                encoder.binaries(row -> group.value(row).asText(), text -> text.getBytes(UTF_8));
            case VALUE_BYTES ->
                encoder.binaries(row -> ByteBuffer.wrap(group.value(row).asBytes()), ByteBuffer::array);
            case SEAL -> encoder.numbers(row -> through);
            case REVISION -> encoder.numbers(row -> revisions[row]);
        };
    }

    private void append(byte[] bytes) throws IOException {
        out.write(ByteBuffer.wrap(bytes));
        position += bytes.length;
    }
}
