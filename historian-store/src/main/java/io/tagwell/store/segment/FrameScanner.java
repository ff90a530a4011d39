package io.tagwell.store.segment;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.store.binary.BulkyWork;
import io.tagwell.store.disk.ReadableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks through the valid frames of a file, and finds its footing again after bytes that are none. One thread. */
final class FrameScanner {
    private static final int WINDOW_BYTES = 64 << 10;

    private final ReadableFile file;
    private final Segment segment;
    private final LogFormat format;
    private final long limit;
    private final Frame frame = new Frame();
    private byte[] window = new byte[0];
    private long windowOffset;
    private int windowLength;
    private long offset;
    private long invalidFrom = -1;
    private @Nullable ZstdDecompressor zstd;

    /** The pack that has records left to show. */
    private @Nullable Pack pack;

    FrameScanner(ReadableFile file, Segment segment, LogFormat format, long offset) throws IOException {
        this.file = file;
        this.segment = segment;
        this.format = format;
        this.limit = Math.min(segment.length(), file.size());
        this.offset = Math.min(offset, limit);
    }

    /**
     * Moves to the next valid frame, or returns null at the end of the file. A pack is shown as its records.
     *
     * @param needsPayload sees each header. Where it says no, the payload is neither read nor checked.
     */
    @Nullable
    Frame next(Predicate<Frame> needsPayload) throws IOException {
        invalidFrom = -1;
        if (pack != null) {
            return unpack(pack, needsPayload);
        }
        if (offset == 0) {
            offset = Math.min(LogFormat.HEADER_BYTES, limit);
            if (!load(0, LogFormat.HEADER_BYTES) || !format.isIntactHeader(window, 0, segment.file())) {
                invalidFrom = 0;
            }
        }
        while (offset < limit) {
            boolean headerIsValid = readHeader();
            boolean packed = frame.kind == Frame.PACK;
            if (headerIsValid && ((!packed && invalidFrom < 0 && !needsPayload.test(frame)) || readPayload())) {
                offset = frame.end();
                return packed ? unpack(openPack(), needsPayload) : frame;
            }
            if (invalidFrom < 0) {
                invalidFrom = offset;
            }
            offset = headerIsValid ? frame.end() : offset + 1;
        }
        return null;
    }

    private Pack openPack() throws IOException {
        if (zstd == null) {
            zstd = new ZstdDecompressor();
        }
        return new Pack(frame, zstd);
    }

    private Frame unpack(Pack from, Predicate<Frame> needsPayload) {
        from.next(frame);
        pack = from.hasNext() ? from : null;
        if (invalidFrom < 0) {
            var unused = needsPayload.test(frame);
        }
        return frame;
    }

    /** Where the invalid bytes start that the last {@link #next} passed over, or -1 if there were none. */
    long invalidFrom() {
        return invalidFrom;
    }

    /** Where a scan would start in order to find the next frame. */
    long offset() {
        return pack == null ? offset : pack.offset();
    }

    private boolean readHeader() throws IOException {
        if (!load(offset, Frame.HEADER_BYTES)) {
            return false;
        }
        int at = (int) (offset - windowOffset);
        if (window[at] != Frame.RECORD && window[at] != Frame.MARK && window[at] != Frame.PACK) {
            return false;
        }
        return frame.parseHeader(window, at, offset) == Frame.headerChecksum(window, at, segment.salt(), offset)
                && frame.length >= 0
                && frame.length <= Frame.MAX_PAYLOAD_BYTES
                && frame.end() <= limit;
    }

    private boolean readPayload() throws IOException {
        if (!load(offset, Frame.HEADER_BYTES + frame.length)) {
            return false;
        }
        frame.array = window;
        frame.payloadAt = (int) (offset - windowOffset) + Frame.HEADER_BYTES;
        return Frame.checksum(window, frame.payloadAt, frame.length) == frame.payloadChecksum;
    }

    /** Brings these bytes into the window. False if the file ends before they do. */
    private boolean load(long from, int length) throws IOException {
        if (from + length > limit) {
            return false;
        }
        if (from + length > windowOffset + windowLength) {
            int wanted = (int) Math.min(Math.max(length, WINDOW_BYTES), limit - from);
            if (window.length < wanted) {
                BulkyWork.expect(wanted);
                window = new byte[wanted];
            }
            windowOffset = from;
            windowLength = file.read(from, ByteBuffer.wrap(window, 0, wanted));
        }
        return from + length <= windowOffset + windowLength;
    }
}
