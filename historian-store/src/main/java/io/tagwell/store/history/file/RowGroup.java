package io.tagwell.store.history.file;

/**
 * What a read needs to know of a row group. The arrays are by {@link FileColumn}.
 *
 * @param offsets where each column starts in the file and, last, where the group ends
 * @param encodings Parquet's number for each column's encoding
 * @param valueCounts how many of each column's cells are not null
 * @param plainBytes its size without compression
 */
public record RowGroup(int rows, Extent extent, long[] offsets, byte[] encodings, int[] valueCounts, long plainBytes) {}
