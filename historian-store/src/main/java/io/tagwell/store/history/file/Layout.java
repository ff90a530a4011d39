package io.tagwell.store.history.file;

/** The sizes of a file's parts, which all follow from the most rows that a row group has. */
public record Layout(int groupRows) {
    /** A row group is what a read decodes at once, so it is small. */
    public static final Layout DEFAULT = new Layout(16_384);

    /** A series this long shares no row group, which gives it its own encodings, time ranges and summaries. */
    int ownGroupRows() {
        return groupRows / 2;
    }

    /** A summary takes as much space as some 25 samples, and is stored beside them only if it stands for this many. */
    int samplesPerSummary() {
        return Math.max(2, groupRows / 80);
    }

    int blockSummaries() {
        return Math.max(8, groupRows / 8);
    }
}
