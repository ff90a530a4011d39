package io.tagwell.store.segment;

import io.tagwell.store.binary.BinaryReader;
import java.util.zip.CRC32C;

/** The frame that a scan has reached. The view is reused, so it is valid only during the call that it is given to. */
public final class Frame {
    /** Kind, payload length, key, sequence, payload checksum, header checksum. */
    public static final int HEADER_BYTES = 25;

    public static final int MAX_PAYLOAD_BYTES = 256 << 20;

    static final int RECORD = 1;
    /** Written after a sync has succeeded, so it proves that all before it was durable. */
    static final int MARK = 2;

    /** Records, compressed together. It carries the last one's sequence. */
    static final int PACK = 3;

    static final int SEQUENCE_AT = 9;
    static final int HEADER_CHECKSUM_AT = 21;

    int kind;
    int length;
    int key;
    long sequence;
    int payloadChecksum;
    long offset;
    byte[] array = new byte[0];
    int payloadAt;

    Frame() {}

    public static int checksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Ties a header to its segment and its place, so that no copy of a frame, inside a payload or not, passes for one. */
    static int headerChecksum(byte[] bytes, int at, long salt, long offset) {
        return checksum(bytes, at, HEADER_CHECKSUM_AT) ^ (int) (((salt + offset) * 0x9E3779B97F4A7C15L) >>> 32);
    }

    /** Reads the header's fields, and returns the checksum that it claims. */
    int parseHeader(byte[] bytes, int at, long fileOffset) {
        BinaryReader header = new BinaryReader(bytes, at, HEADER_BYTES);
        kind = header.u8();
        length = header.int32();
        key = header.int32();
        sequence = header.int64();
        payloadChecksum = header.int32();
        offset = fileOffset;
        array = bytes;
        payloadAt = at + HEADER_BYTES;
        return header.int32();
    }

    public int key() {
        return key;
    }

    public long sequence() {
        return sequence;
    }

    /** Where the frame starts in its file. */
    public long offset() {
        return offset;
    }

    public int payloadLength() {
        return length;
    }

    public BinaryReader payload() {
        return new BinaryReader(array, payloadAt, length);
    }

    /** The array that {@link #payload()} reads from. */
    public byte[] array() {
        return array;
    }

    /** Where a byte of {@link #array()} lies in the file. */
    public long fileOffsetOf(int arrayIndex) {
        return offset + HEADER_BYTES + (arrayIndex - payloadAt);
    }

    long end() {
        return offset + HEADER_BYTES + length;
    }
}
