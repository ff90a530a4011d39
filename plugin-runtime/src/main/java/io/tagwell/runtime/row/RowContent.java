package io.tagwell.runtime.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * What a row says, apart from its place in a lane and its address. This much is stored when a row has to wait.
 *
 * @param sampled whether its time is that of a sample or a message, and not only when the row was made
 * @param schema null in {@code Topic} mode. Otherwise the cells are some of its columns, in its order.
 */
public record RowContent(
        RowKind kind,
        String instance,
        long timeMicros,
        boolean sampled,
        boolean historical,
        @Nullable TypedSchema schema,
        Cells cells,
        byte[] payload) {
    private static final byte[] NO_PAYLOAD = {};
    private static final long ENVELOPE_BYTES = 100;

    public static RowContent values(String instance, long timeMicros, boolean historical, Cells cells) {
        return new RowContent(RowKind.VALUES, instance, timeMicros, true, historical, null, cells, NO_PAYLOAD);
    }

    public static RowContent typed(
            String instance, long timeMicros, boolean historical, TypedSchema schema, Cells cells) {
        return new RowContent(RowKind.VALUES, instance, timeMicros, true, historical, schema, cells, NO_PAYLOAD);
    }

    public static RowContent raw(String instance, long timeMicros, boolean historical, byte[] payload) {
        return new RowContent(RowKind.RAW, instance, timeMicros, true, historical, null, Cells.NONE, payload);
    }

    public static RowContent heartbeat(String instance, long timeMicros, TypedSchema schema) {
        return new RowContent(RowKind.HEARTBEAT, instance, timeMicros, true, false, schema, Cells.NONE, NO_PAYLOAD);
    }

    public static RowContent description(String typeUri, long timeMicros, byte[] document) {
        return new RowContent(
                RowKind.DESCRIPTION, typeUri, timeMicros, false, false, TypedSchema.EMPTY, Cells.NONE, document);
    }

    /** It carries its address, which no template gives any more. */
    public static RowContent removal(String instance, long timeMicros, String address) {
        return new RowContent(
                RowKind.REMOVAL, instance, timeMicros, false, false, null, Cells.NONE, address.getBytes(UTF_8));
    }

    public String removedAddress() {
        return new String(payload, UTF_8);
    }

    public RowContent asHistorical() {
        return new RowContent(kind, instance, timeMicros, sampled, true, schema, cells, payload);
    }

    /** For an instance that has static values, but no sample yet. */
    public RowContent asUnsampled() {
        return new RowContent(kind, instance, timeMicros, false, historical, schema, cells, payload);
    }

    boolean anchored() {
        return sampled && kind != RowKind.HEARTBEAT;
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
