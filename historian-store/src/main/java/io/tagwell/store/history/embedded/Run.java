package io.tagwell.store.history.embedded;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.file.Samples;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Samples in a read's order, from one row group or one part of a head, with a place in them. Series are ranks. */
final class Run implements Comparable<Run> {
    private static final int BLOCK_ROWS = 32;
    private static final int BLOCK_BYTES = 512;

    /** Orders versions: the file or head in the upper half, and the part of it in the lower. */
    private final long age;

    private Samples samples;
    private int row;
    private @Nullable Scratch scratch;
    private long nextBlockOffset;
    private int nextBlockBytes;

    /** The size of the current block if its large value was left on disk, or 0. */
    private int parkedBytes;

    /** There must be a sample. */
    Run(Samples unsorted, int source, int part) {
        samples = unsorted.inTimeOrder();
        age = ((long) source << Integer.SIZE) | part;
    }

    Samples samples() {
        return samples;
    }

    int row() {
        return row;
    }

    long time() {
        return samples.time(row);
    }

    /** False at the end. */
    boolean advance() throws IOException {
        if (++row < samples.size()) {
            return true;
        }
        if (nextBlockBytes == 0) {
            return false;
        }
        byte[] block = requireNonNull(scratch).read(nextBlockOffset, nextBlockBytes);
        nextBlockOffset += block.length;
        load(new BinaryReader(block));
        parkIfLarge(block.length);
        return true;
    }

    /** Thousands of runs may wait at once, so one that waits with a large value holds only its series and time. */
    private void parkIfLarge(int blockBytes) {
        if (isLarge(row)) {
            Samples key = new Samples(1);
            key.add(samples.series(row), samples.time(row), Value.NULL, 0);
            samples = key;
            parkedBytes = blockBytes;
        }
    }

    private boolean isLarge(int at) {
        return samples.value(at).weight() > BLOCK_BYTES;
    }

    /** Must be called before the current sample's value or quality is used. */
    Run withValue() throws IOException {
        if (parkedBytes > 0) {
            load(new BinaryReader(requireNonNull(scratch).read(nextBlockOffset - parkedBytes, parkedBytes)));
            parkedBytes = 0;
        }
        return this;
    }

    interface ScratchSupplier {
        Scratch get() throws IOException;
    }

    /** Keeps one small block in memory, and moves the rest to disk. Each block starts with the size of the next. */
    void spill(ScratchSupplier scratchFile) throws IOException {
        BinaryWriter out = new BinaryWriter();
        int firstBlockBytes = 0;
        int previousStart = -1;
        for (int next = row; next < samples.size(); ) {
            int start = out.size();
            next = writeBlock(out.int32(0), next);
            if (previousStart < 0) {
                firstBlockBytes = out.size();
            } else {
                out.int32At(previousStart, out.size() - start);
            }
            previousStart = start;
        }
        if (out.size() > firstBlockBytes || isLarge(row)) {
            scratch = scratchFile.get();
            nextBlockOffset = scratch.append(out.array(), out.size()) + firstBlockBytes;
        }
        load(new BinaryReader(out.array(), 0, firstBlockBytes));
        parkIfLarge(firstBlockBytes);
    }

    /** A large value gets a block to itself. */
    private int writeBlock(BinaryWriter out, int first) {
        int limit = out.size() + BLOCK_BYTES;
        int end = Math.min(first + BLOCK_ROWS, samples.size());
        int next = first;
        for (long time = 0; next < end && out.size() < limit && (next == first || !isLarge(next)); next++) {
            out.varint(samples.series(next)).signedVarint(samples.time(next) - time);
            out.value(samples.value(next)).varint(samples.quality(next));
            time = samples.time(next);
        }
        return next;
    }

    private void load(BinaryReader block) {
        nextBlockBytes = block.int32();
        samples = new Samples(BLOCK_ROWS);
        row = 0;
        for (long time = 0; block.remaining() > 0; ) {
            int rank = block.smallVarint();
            time += block.signedVarint();
            samples.add(rank, time, block.value(), block.smallVarint());
        }
    }

    @Override
    public int compareTo(Run other) {
        int order = Long.compare(time(), other.time());
        if (order == 0) {
            order = Integer.compare(samples.series(row), other.samples.series(other.row));
        }
        return order != 0 ? order : Long.compare(age, other.age);
    }
}
