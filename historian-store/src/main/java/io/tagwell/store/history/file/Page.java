package io.tagwell.store.history.file;

import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * A Parquet page as it is stored: a header with a checksum, then a zstd frame.
 *
 * @param uncompressedBytes the size that it would have without compression, header included
 */
public record Page(byte[] stored, int uncompressedBytes) {
    private static final int WORTH_TIGHTENING = 256;

    public static Page ofData(byte[] body, int rows, Encoding encoding) throws IOException {
        return compress(
                body,
                new PageHeader()
                        .setType(PageType.DATA_PAGE)
                        .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)));
    }

    public static Page ofDictionary(byte[] body, int entries) throws IOException {
        return compress(
                body,
                new PageHeader()
                        .setType(PageType.DICTIONARY_PAGE)
                        .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)));
    }

    /** Lies between or after the row groups, where no other Parquet reader looks. */
    static Page ofIndex(byte[] body) throws IOException {
        return compress(body, new PageHeader().setType(PageType.INDEX_PAGE));
    }

    private static Page compress(byte[] body, PageHeader header) throws IOException {
        ZstdCompressor zstd = new ZstdCompressor();
        byte[] frame = new byte[zstd.maxCompressedLength(body.length)];
        int length = zstd.compress(body, 0, body.length, frame, 0, frame.length);
        return of(header, body, frame, length);
    }

    /** The same page, smaller if trying harder can make it so. */
    Page tightened() throws IOException {
        if (stored.length < WORTH_TIGHTENING) {
            return this;
        }
        byte[] body = readBody(new ByteArrayInputStream(stored), new ZstdDecompressor());
        PageHeader header = Util.readPageHeader(new ByteArrayInputStream(stored));
        Optional<byte[]> frame =
                ThoroughZstd.compress(body).filter(bytes -> bytes.length < header.getCompressed_page_size());
        return frame.isPresent() ? of(header, body, frame.get(), frame.get().length) : this;
    }

    private static Page of(PageHeader header, byte[] body, byte[] frame, int length) throws IOException {
        header.setUncompressed_page_size(body.length)
                .setCompressed_page_size(length)
                .setCrc(checksum(frame, length));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Util.writePageHeader(header, out);
        int headerBytes = out.size();
        byte[] stored = Arrays.copyOf(out.toByteArray(), headerBytes + length);
        System.arraycopy(frame, 0, stored, headerBytes, length);
        return new Page(stored, headerBytes + body.length);
    }

    /** Reads the next page's body. No checksum covers the header, so nothing in it is believed unchecked. */
    static byte[] readBody(ByteArrayInputStream in, ZstdDecompressor zstd) throws DamagedFileException {
        PageHeader header;
        byte[] frame;
        try {
            // Ours hold no text and no list, for which a damaged length would otherwise be allocated.
            header = new PageHeader();
            header.read(new TCompactProtocol(new TIOStreamTransport(in), 0, 0));
            frame = in.readNBytes(header.getCompressed_page_size());
        } catch (IOException | TException | RuntimeException e) {
            throw new DamagedFileException("a page's header is unreadable", e);
        }
        if (frame.length == 0 || checksum(frame, frame.length) != header.getCrc()) {
            throw new DamagedFileException("a page fails its checksum");
        }
        if (ZstdDecompressor.getDecompressedSize(frame, 0, frame.length) != header.getUncompressed_page_size()) {
            throw new DamagedFileException("a page's header gives the wrong size");
        }
        byte[] body = new byte[header.getUncompressed_page_size()];
        zstd.decompress(frame, 0, frame.length, body, 0, body.length);
        return body;
    }

    private static int checksum(byte[] frame, int length) {
        CRC32 crc = new CRC32();
        crc.update(frame, 0, length);
        return (int) crc.getValue();
    }
}
