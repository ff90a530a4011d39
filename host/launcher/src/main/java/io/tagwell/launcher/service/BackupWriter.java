package io.tagwell.launcher.service;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Streams a backup: a ZIP archive that ends with a checksum of all its other bytes. Until {@link #finish} has returned,
 * what it has written is no backup. See docs/formats/backup.md.
 */
public final class BackupWriter implements AutoCloseable {
    public static final int FORMAT = 1;
    public static final int CHECKSUM_DIGITS = 8;

    /** The entry that describes the backup. In a home, it keeps the sources and destinations stopped. */
    public static final String MANIFEST = "data/restored.json";

    private static final int BUFFER_BYTES = 64 << 10;

    private final Outlet outlet;
    private final Zip zip;

    /** The stream is never closed, so that its owner can tell the other side of a failure. */
    public BackupWriter(OutputStream out) {
        outlet = new Outlet(out);
        zip = new Zip(outlet);
    }

    /**
     * @param name a path from the home
     * @param compress false for what is compressed already
     */
    public void add(String name, long modifiedMillis, boolean compress, InputStream content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTime(modifiedMillis);
        // ZIP's own times are too coarse to tell which of two plugins came last.
        entry.setComment(Long.toString(modifiedMillis));
        zip.setLevel(compress ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION);
        zip.putNextEntry(entry);
        content.transferTo(zip);
        zip.closeEntry();
    }

    public void finish() throws IOException {
        zip.setComment("Tagwell backup, format " + FORMAT + ", CRC-32C " + "0".repeat(CHECKSUM_DIGITS));
        zip.finish();
        outlet.endWithChecksum();
    }

    @Override
    public void close() {
        zip.release();
    }

    private static final class Zip extends ZipOutputStream {
        Zip(OutputStream out) {
            super(out);
            buf = new byte[BUFFER_BYTES];
        }

        /** Closing would write the archive's directory, and so make half a backup look whole. */
        void release() {
            def.end();
        }
    }

    /** Always holds the last bytes back, since those of the finished archive give way to the checksum. */
    private static final class Outlet extends OutputStream {
        private final OutputStream out;
        private final CRC32C checksum = new CRC32C();
        private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();

        Outlet(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int oneByte) {
            waiting.write(oneByte);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            waiting.write(bytes, offset, length);
            if (waiting.size() >= BUFFER_BYTES) {
                passOn();
            }
        }

        private void passOn() throws IOException {
            byte[] bytes = waiting.toByteArray();
            int length = bytes.length - CHECKSUM_DIGITS;
            checksum.update(bytes, 0, length);
            out.write(bytes, 0, length);
            waiting.reset();
            waiting.write(bytes, length, CHECKSUM_DIGITS);
        }

        void endWithChecksum() throws IOException {
            passOn();
            out.write(HexFormat.of().toHexDigits((int) checksum.getValue()).getBytes(US_ASCII));
            out.flush();
        }
    }
}
