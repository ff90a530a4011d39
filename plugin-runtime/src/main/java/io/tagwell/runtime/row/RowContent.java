package io.tagwell.runtime.row;

import io.tagwell.api.destination.RowKind;

/** What a row says, apart from its place in a lane and its address. This much is stored when a row has to wait. */
public record RowContent(
        RowKind kind, String instance, long timeMicros, boolean historical, Cells cells, byte[] payload) {
    private static final byte[] NO_PAYLOAD = {};
    private static final long ENVELOPE_BYTES = 100;

    public static RowContent values(String instance, long timeMicros, boolean historical, Cells cells) {
        return new RowContent(RowKind.VALUES, instance, timeMicros, historical, cells, NO_PAYLOAD);
    }

    public static RowContent raw(String instance, long timeMicros, boolean historical, byte[] payload) {
        return new RowContent(RowKind.RAW, instance, timeMicros, historical, Cells.NONE, payload);
    }

    public RowContent asHistorical() {
        return new RowContent(kind, instance, timeMicros, true, cells, payload);
    }

    /** About its size when written out. */
    public long weight() {
        long bytes = ENVELOPE_BYTES + instance.length() + payload.length;
        for (int cell = 0; cell < cells.size(); cell++) {
            bytes += cells.fields()[cell].length() + cells.values()[cell].weight();
        }
        return bytes;
    }
}
