package io.tagwell.engine.routing;

import io.tagwell.engine.records.JournalRecords;
import io.tagwell.engine.records.Refusal;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest refusals, with their payloads: a ring of bounded size. The journal keeps them until {@link #save}. */
public final class RejectFeed {
    static final int MAX_ENTRIES = 10_000;
    private static final long MAX_BYTES = 32 << 20;
    private static final String PREFIX = "reject/";
    private static final JournalRecords CODEC = new JournalRecords();

    /** A refusal, with an id that rises. */
    public record Reject(long id, Refusal refusal) {}

    /** @param unsaved the encoded refusal, until it is in the store */
    private record Slot(int bytes, byte @Nullable [] unsaved) {}

    private final StateStore store;
    private final NavigableMap<Long, Slot> ring = new TreeMap<>();
    private final List<Long> evicted = new ArrayList<>();
    private final Object saving = new Object();
    private long bytes;
    private long savedThrough;

    public RejectFeed(StateStore store) {
        this.store = store;
        for (String key : store.keys(PREFIX)) {
            savedThrough = HexFormat.fromHexDigitsToLong(key.substring(PREFIX.length()));
            Slot slot = new Slot((int) store.bytes(key), null);
            ring.put(savedThrough, slot);
            bytes += slot.bytes();
        }
    }

    synchronized void add(long sequence, Refusal refusal) {
        if (!ring.isEmpty() && sequence <= ring.lastKey()) {
            return;
        }
        BinaryWriter out = new BinaryWriter();
        CODEC.encode(refusal, out);
        ring.put(sequence, new Slot(out.size(), out.toBytes()));
        bytes += out.size();
        while (ring.size() > MAX_ENTRIES || bytes > MAX_BYTES) {
            Map.Entry<Long, Slot> oldest = ring.pollFirstEntry();
            bytes -= oldest.getValue().bytes();
            if (oldest.getKey() <= savedThrough) {
                evicted.add(oldest.getKey());
            }
        }
    }

    /** Puts every refusal added so far in the state store. */
    public void save() throws IOException {
        synchronized (saving) {
            Changes changes = new Changes();
            List<Long> written = new ArrayList<>();
            int deleted;
            synchronized (this) {
                evicted.forEach(id -> changes.delete(key(id)));
                deleted = evicted.size();
                ring.forEach((id, slot) -> {
                    if (slot.unsaved() != null) {
                        changes.put(key(id), slot.unsaved());
                        written.add(id);
                        savedThrough = id;
                    }
                });
            }
            if (!changes.isEmpty()) {
                store.commit(changes);
            }
            synchronized (this) {
                evicted.subList(0, deleted).clear();
                written.forEach(id -> ring.computeIfPresent(id, (unused, slot) -> new Slot(slot.bytes(), null)));
            }
        }
    }

    /** The newest first, starting before the given id. */
    public List<Reject> list(long beforeId, int limit) throws IOException {
        List<Map.Entry<Long, Slot>> slots;
        synchronized (this) {
            slots = ring.headMap(beforeId, false).descendingMap().entrySet().stream()
                    .limit(limit)
                    .map(entry -> Map.entry(entry.getKey(), entry.getValue()))
                    .toList();
        }
        List<Reject> rejects = new ArrayList<>();
        for (Map.Entry<Long, Slot> slot : slots) {
            byte[] unsaved = slot.getValue().unsaved();
            Optional<byte[]> encoded = unsaved != null ? Optional.of(unsaved) : store.get(key(slot.getKey()));
            encoded.ifPresent(
                    found -> rejects.add(new Reject(slot.getKey(), (Refusal) CODEC.decode(new BinaryReader(found)))));
        }
        return rejects;
    }

    private static String key(long id) {
        return PREFIX + HexFormat.of().toHexDigits(id);
    }
}
