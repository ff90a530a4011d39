package io.tagwell.store.history.file;

import io.tagwell.store.disk.WritableFile;
import io.tagwell.store.history.Resolution;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Appends the parts of one file, and ends it with the footer that lists them. */
public final class FileOutput {
    /** A finished file. */
    public record Written(Extent extent, long samples, long bytes, int footerChecksum) {}

    private final WritableFile out;
    private final BooleanSupplier cancelled;
    private final List<List<ColumnMetaData>> groups = new ArrayList<>();
    private final List<SummaryBlock> blocks = new ArrayList<>();
    private @Nullable Extent extent;
    private long position;
    private long samples;

    public FileOutput(WritableFile out, BooleanSupplier cancelled) {
        this.out = out;
        this.cancelled = cancelled;
    }

    int groups() {
        return groups.size();
    }

    /** Takes the columns in the order of {@link FileColumn}. */
    void addGroup(Extent within, int rows, List<ColumnEncoder.Encoded> encodedColumns) throws IOException {
        begin(within);
        List<ColumnMetaData> columns = new ArrayList<>();
        ByteArrayOutputStream pages = new ByteArrayOutputStream();
        for (FileColumn column : FileColumn.ALL) {
            ColumnEncoder.Encoded encoded = encodedColumns.get(column.ordinal());
            ColumnMetaData described = new ColumnMetaData()
                    .setType(column.storedAs)
                    .setPath_in_schema(List.of(column.columnName()))
                    .setCodec(CompressionCodec.ZSTD)
                    .setNum_values(rows)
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
        groups.add(columns);
        samples += rows;
    }

    void addBlock(Resolution resolution, Summaries summaries, int firstGroup, int groupCount) throws IOException {
        Extent within = summaries.extent();
        begin(within);
        byte[] page = summaries.encode();
        blocks.add(new SummaryBlock(resolution, within, firstGroup, groupCount, position, page.length));
        append(page);
    }

    private void begin(Extent part) throws IOException {
        if (cancelled.getAsBoolean()) {
            throw new InterruptedIOException("History is closing");
        }
        if (extent == null) {
            append(ParquetFooter.magic());
        }
        extent = extent == null ? part : extent.plus(part);
    }

    /** Empty if nothing was added. */
    public Optional<Written> finish() throws IOException {
        Extent whole = extent;
        if (whole == null) {
            return Optional.empty();
        }
        byte[] footer = ParquetFooter.write(groups, blocks);
        append(footer);
        return Optional.of(new Written(whole, samples, position, ParquetFooter.checksum(footer)));
    }

    private void append(byte[] bytes) throws IOException {
        out.write(ByteBuffer.wrap(bytes));
        position += bytes.length;
    }
}
