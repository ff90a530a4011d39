package io.tagwell.store.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.binary.BinaryReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Which store a segment file belongs to. The file's first bytes say so, and in which version of the format. */
public enum LogFormat {
    JOURNAL("TWJL", "journal"),
    STATE("TWST", "state store");

    static final int HEADER_BYTES = 12;
    private static final int VERSION = 1;
    private static final int CHECKED_BYTES = 8;

    private final int magic;
    private final String title;

    LogFormat(String magic, String title) {
        this.magic = ByteBuffer.wrap(magic.getBytes(UTF_8)).getInt();
        this.title = title;
    }

    String title() {
        return title;
    }

    ByteBuffer header() {
        byte[] bytes = new byte[HEADER_BYTES];
        ByteBuffer header = ByteBuffer.wrap(bytes).putInt(magic).putInt(VERSION);
        return header.putInt(Frame.checksum(bytes, 0, CHECKED_BYTES)).flip();
    }

    /**
     * False if the header is torn or damaged.
     *
     * @throws IOException if it is whole and not ours
     */
    boolean isIntactHeader(byte[] bytes, int offset, Path file) throws IOException {
        BinaryReader header = new BinaryReader(bytes, offset, HEADER_BYTES);
        int foundMagic = header.int32();
        int version = header.int32();
        if (header.int32() != Frame.checksum(bytes, offset, CHECKED_BYTES)) {
            return false;
        }
        if (foundMagic != magic) {
            throw new IOException(file + " is not a file of the " + title);
        }
        if (version != VERSION) {
            throw new IOException("The " + title + " file " + file + " has format " + version
                    + ", and this Tagwell reads format " + VERSION + ". Use the newer Tagwell that wrote it.");
        }
        return true;
    }
}
