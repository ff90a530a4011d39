package io.tagwell.store.segment;

import io.tagwell.store.binary.BinaryWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The frames of one commit. They get their sequences and header checksums once their place is known. One thread. */
public final class FrameBuffer {
    private static final int KEPT_CAPACITY = 8 << 20;
    private static final byte[] BLANK_HEADER = new byte[Frame.HEADER_BYTES];

    private BinaryWriter out = new BinaryWriter();
    private int size;
    private int count;
    private long firstOffset;

    /** Starts a frame, in place of one that was begun and not finished. The payload goes to the writer returned. */
    public BinaryWriter begin() {
        out.truncate(size);
        return out.raw(BLANK_HEADER, 0, BLANK_HEADER.length);
    }

    /** Completes the frame as a record. */
    public void finish(int key) throws IOException {
        finish(Frame.RECORD, key, payloadLength());
    }

    void finishPack() throws IOException {
        finish(Frame.PACK, 0, payloadLength());
    }

    private int payloadLength() throws IOException {
        int length = out.size() - size - Frame.HEADER_BYTES;
        if (length > Frame.MAX_PAYLOAD_BYTES) {
            throw new IOException(
                    length + " bytes are too many to store at once; the limit is " + Frame.MAX_PAYLOAD_BYTES);
        }
        return length;
    }

    private void finish(int kind, int key, int length) {
        out.array()[size] = (byte) kind;
        out.int32At(size + 1, length);
        out.int32At(size + 5, key);
        out.int32At(size + 17, Frame.checksum(out.array(), size + Frame.HEADER_BYTES, length));
        size = out.size();
        count++;
    }

    void addMark() {
        begin();
        finish(Frame.MARK, 0, 0);
    }

    /** The bytes of the finished frames. */
    public int size() {
        return size;
    }

    public int count() {
        return count;
    }

    public void clear() {
        size = 0;
        count = 0;
        if (out.array().length > KEPT_CAPACITY) {
            out = new BinaryWriter();
        }
    }

    /** Shows each frame as it was last {@link #place placed}. */
    public void forEach(Consumer<Frame> action) {
        // Not a field, which would keep a large buffer alive after it has been let go.
        Frame view = new Frame();
        for (int at = 0; at < size; at += Frame.HEADER_BYTES + view.length) {
            view.parseHeader(out.array(), at, firstOffset + at);
            action.accept(view);
        }
    }

    /** Numbers the frames and ties them to a place in a segment. Returns the bytes to write there. */
    ByteBuffer place(Segment segment, long offset, long firstSequence) {
        firstOffset = offset;
        byte[] bytes = out.array();
        ByteBuffer frames = ByteBuffer.wrap(bytes, 0, size);
        long sequence = firstSequence;
        for (int at = 0; at < size; at += Frame.HEADER_BYTES + frames.getInt(at + 1)) {
            frames.putLong(at + Frame.SEQUENCE_AT, sequence++);
            frames.putInt(at + Frame.HEADER_CHECKSUM_AT, Frame.headerChecksum(bytes, at, segment.salt(), offset + at));
        }
        return frames;
    }
}
