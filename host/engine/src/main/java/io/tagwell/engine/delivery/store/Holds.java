package io.tagwell.engine.delivery.store;

import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that wait for a token's value, in order for each instance. Once saved they take no memory but their keys. */
public final class Holds {
    /** Past this much, an instance's oldest row gives way as at the cap: rows that stop the cursor could never be released. */
    private static final long MAX_BYTES = 32 << 20;

    private static final int NUMBER_DIGITS = 16;

    private static final class Held {
        final long number;
        final long bytes;
        /** Until it is on disk. */
        @Nullable
        RowContent row;

        Held(long number, long bytes, @Nullable RowContent row) {
            this.number = number;
            this.bytes = bytes;
            this.row = row;
        }
    }

    private final StateStore store;
    private final String prefix;
    private final Tentative<List<Held>> instances = new Tentative<>();
    private final Map<String, List<Held>> onDisk = new HashMap<>();
    private long nextNumber;
    private long count;
    private long bytes;

    Holds(StateStore store, String uid) {
        this.store = store;
        prefix = "held/" + uid + "/";
        for (String key : store.keys(prefix)) {
            int end = prefix.length() + NUMBER_DIGITS;
            Held held = new Held(HexFormat.fromHexDigitsToLong(key, prefix.length(), end), store.bytes(key), null);
            onDisk.computeIfAbsent(key.substring(end + 1), unused -> new ArrayList<>())
                    .add(held);
            nextNumber = held.number + 1;
            count++;
            bytes += held.bytes;
        }
        onDisk.forEach(instances::load);
    }

    private String key(String instance, Held held) {
        return prefix + HexFormat.of().toHexDigits(held.number) + "/" + instance;
    }

    private List<Held> of(String instance) {
        return Objects.requireNonNullElse(instances.get(instance), List.of());
    }

    public int countOf(String instance) {
        return of(instance).size();
    }

    /** Those whose holding is confirmed. */
    public long count() {
        return count;
    }

    public List<String> instances() {
        return instances.keys();
    }

    /**
     * Holds one more row.
     *
     * @param effects gains what confirms it
     * @return the row that has to give way, if one has
     */
    public Optional<RowContent> add(RowContent row, int cap, Effects effects) throws IOException {
        List<Held> rows = new ArrayList<>(of(row.instance()));
        Held added = new Held(nextNumber++, row.weight(), row);
        rows.add(added);
        Held oldest = rows.size() > cap || bytes >= MAX_BYTES ? rows.remove(0) : null;
        effects.add(instances.change(row.instance(), rows.isEmpty() ? null : rows));
        effects.add(accounting(List.of(added), 1));
        if (oldest == null) {
            return Optional.empty();
        }
        effects.add(accounting(List.of(oldest), -1));
        return read(row.instance(), oldest);
    }

    /** Ends an instance's hold, and gives its rows. */
    public List<RowContent> release(String instance, Effects effects) throws IOException {
        List<Held> held = of(instance);
        List<RowContent> rows = rowsOf(instance);
        effects.add(instances.change(instance, null));
        effects.add(accounting(held, -1));
        return rows;
    }

    public List<RowContent> rowsOf(String instance) throws IOException {
        List<RowContent> rows = new ArrayList<>();
        for (Held held : of(instance)) {
            read(instance, held).ifPresent(rows::add);
        }
        return rows;
    }

    /** It does not keep the rows in memory. */
    private Runnable accounting(List<Held> rows, int sign) {
        long moreRows = (long) sign * rows.size();
        long moreBytes = sign * rows.stream().mapToLong(held -> held.bytes).sum();
        return () -> {
            count += moreRows;
            bytes += moreBytes;
        };
    }

    /** Nothing if it was lost to damage, which the store has reported. */
    private Optional<RowContent> read(String instance, Held held) throws IOException {
        return held.row != null
                ? Optional.of(held.row)
                : store.get(key(instance, held))
                        .map(stored -> StoredRows.readRow(
                                new BinaryReader(stored).expectVersion(StoredRows.VERSION, "held row"), null));
    }

    void rewind() {
        instances.rewind();
    }

    /** Rows leave a hold at its front and join it at its end. */
    void writeUnsaved(Changes changes) {
        instances.forEachUnsaved((instance, rows) -> {
            long first = rows == null ? Long.MAX_VALUE : rows.get(0).number;
            onDisk.getOrDefault(instance, List.of()).stream()
                    .takeWhile(held -> held.number < first)
                    .forEach(held -> changes.delete(key(instance, held)));
            for (Held held : rows == null ? List.<Held>of() : rows) {
                if (held.row != null) {
                    BinaryWriter out = new BinaryWriter().u8(StoredRows.VERSION);
                    StoredRows.write(held.row, null, out);
                    changes.put(key(instance, held), out.toBytes());
                }
            }
        });
    }

    void saved() {
        instances.forEachUnsaved((instance, rows) -> {
            if (rows == null) {
                onDisk.remove(instance);
            } else {
                onDisk.put(instance, rows);
                rows.forEach(held -> held.row = null);
            }
        });
        instances.saved();
    }

    void deleteAll(Changes changes) {
        changes.deletePrefix(prefix);
    }
}
