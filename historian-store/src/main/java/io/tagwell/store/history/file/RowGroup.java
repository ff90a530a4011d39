package io.tagwell.store.history.file;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/**
 * What a read needs to know of a row group. The arrays are by {@link FileColumn}.
 *
 * @param offsets where each column starts in the file and, last, where the group ends
 * @param encodings Parquet's number for each column's encoding
 * @param valueCounts how many of each column's cells are not null
 * @param plainBytes its size without compression
 */
public record RowGroup(int rows, Extent extent, long[] offsets, byte[] encodings, int[] valueCounts, long plainBytes) {
    void writeTo(BinaryWriter out) {
        extent.writeTo(out.varint(rows));
        out.varint(plainBytes).varint(offsets[0]);
        for (int i = 0; i < encodings.length; i++) {
            out.varint(offsets[i + 1] - offsets[i]).u8(encodings[i]).varint(valueCounts[i]);
        }
    }

    static RowGroup readFrom(BinaryReader in) {
        int columns = FileColumn.ALL.size();
        RowGroup group = new RowGroup(
                in.smallVarint(),
                Extent.readFrom(in),
                new long[columns + 1],
                new byte[columns],
                new int[columns],
                in.varint());
        group.offsets[0] = in.varint();
        for (int i = 0; i < columns; i++) {
            group.offsets[i + 1] = group.offsets[i] + in.varint();
            group.encodings[i] = (byte) in.u8();
            group.valueCounts[i] = in.smallVarint();
        }
        return group;
    }
}
