package io.tagwell.store.segment;

import io.airlift.compress.zstd.ZstdCompressor;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.function.BooleanSupplier;

/** Writes the file of a thinned segment. One thread. */
public final class PackWriter {
    /** Large enough to compress well, and small enough for a read to unpack it for a single record. */
    private static final int PACK_BYTES = 128 << 10;

    private final Segment segment;
    private final WritableFile file;
    private final BooleanSupplier stopped;
    private final ZstdCompressor zstd = new ZstdCompressor();
    private final BinaryWriter records = new BinaryWriter();
    private final FrameBuffer frames = new FrameBuffer();
    private long length = LogFormat.HEADER_BYTES;
    private long sequence;

    PackWriter(Segment segment, LogFormat format, WritableFile file, BooleanSupplier stopped) throws IOException {
        this.segment = segment;
        this.file = file;
        this.stopped = stopped;
        file.write(format.header());
    }

    /** Sequences must rise. */
    public void add(long recordSequence, int key, BinaryWriter payload) throws IOException {
        records.varint(recordSequence - sequence).varint(key).varint(payload.size());
        records.raw(payload.array(), 0, payload.size());
        sequence = recordSequence;
        if (records.size() >= PACK_BYTES) {
            pack();
        }
    }

    private void pack() throws IOException {
        if (stopped.getAsBoolean()) {
            throw new InterruptedIOException("The journal is closed");
        }
        byte[] packed = new byte[zstd.maxCompressedLength(records.size())];
        int size = zstd.compress(records.array(), 0, records.size(), packed, 0, packed.length);
        frames.begin().varint(records.size()).raw(packed, 0, size);
        frames.finishPack();
        write(sequence);
        records.truncate(0);
        sequence = 0;
    }

    private void write(long frameSequence) throws IOException {
        file.write(frames.place(segment, length, frameSequence));
        length += frames.size();
        frames.clear();
    }

    /** Makes the file durable. Its mark stands for the records that were left out at the end. */
    void finish(long through) throws IOException {
        if (records.size() > 0) {
            pack();
        }
        frames.addMark();
        write(through);
        file.sync();
        segment.extend(length, through);
    }
}
