package io.tagwell.store.segment;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.store.binary.BinaryReader;
import java.io.IOException;

/** The records of one compressed frame, read one by one. */
final class Pack {
    private final byte[] bytes;
    private final BinaryReader records;
    private final long offset;
    private long sequence;

    /** The frame's payload has been read and checked. */
    Pack(Frame frame, ZstdDecompressor zstd) throws IOException {
        try {
            BinaryReader in = frame.payload();
            bytes = new byte[in.smallVarint()];
            int length = in.remaining();
            zstd.decompress(frame.array, in.take(length), length, bytes, 0, bytes.length);
        } catch (RuntimeException e) {
            throw new IOException("The records up to " + frame.sequence + " are intact but cannot be unpacked", e);
        }
        records = new BinaryReader(bytes);
        offset = frame.offset;
    }

    long offset() {
        return offset;
    }

    boolean hasNext() {
        return records.remaining() > 0;
    }

    /** Shows the next record as if it were a frame, at the offset of the pack. */
    void next(Frame into) {
        sequence += records.varint();
        into.kind = Frame.RECORD;
        into.sequence = sequence;
        into.key = records.smallVarint();
        into.length = records.smallVarint();
        into.offset = offset;
        into.array = bytes;
        into.payloadAt = records.take(into.length);
    }
}
