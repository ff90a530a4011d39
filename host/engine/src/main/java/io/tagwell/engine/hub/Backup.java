package io.tagwell.engine.hub;

import io.tagwell.store.disk.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A home's files as they were at one moment. They stay readable, and keep their space, until read or closed. */
public final class Backup implements Closeable {
    /**
     * One file.
     *
     * @param name its path from the home
     * @param compressed whether compressing it again would be a waste
     */
    public record Entry(String name, long modifiedMillis, boolean compressed, Snapshot.Part content) {}

    private final Instant taken;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Long> times = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Long> decodedThrough = new HashMap<>();
    private boolean lacksHistory;

    Backup(Instant taken) {
        this.taken = taken;
    }

    public Instant taken() {
        return taken;
    }

    /** History comes last: it is the largest, and the rest holds on to space that the hub wants back. */
    public List<Entry> entries() {
        List<Entry> ordered = new ArrayList<>(entries);
        ordered.sort((one, other) -> Boolean.compare(one.compressed(), other.compressed()));
        return ordered;
    }

    /** Takes over the snapshot, whose parts are files of this folder. */
    void add(String folder, Snapshot snapshot) {
        add(folder, snapshot, false);
    }

    void addCompressed(String folder, Snapshot snapshot) {
        add(folder, snapshot, true);
    }

    private void add(String folder, Snapshot snapshot, boolean compressed) {
        snapshots.add(snapshot);
        for (Snapshot.Part part : snapshot.parts()) {
            String name = folder + part.name();
            entries.add(new Entry(name, times.getOrDefault(name, taken.toEpochMilli()), compressed, part));
        }
    }

    /** Gives a file that is yet to be added a time other than the backup's. */
    void date(String name, long modifiedMillis) {
        times.put(name, modifiedMillis);
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    void noteMissingHistory(String why) {
        lacksHistory = true;
        note(why);
    }

    /** See {@link Restored#decodedThrough}. */
    void endDecoding(String format, long sequence) {
        decodedThrough.put(format, sequence);
    }

    Restored manifest(String hubName, String historyPath) {
        return new Restored(taken, hubName, historyPath, lacksHistory, Map.copyOf(decodedThrough), notes());
    }

    /** For the operator: what it does not hold, or a restore leaves to do. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public void close() throws IOException {
        for (Snapshot snapshot : snapshots) {
            snapshot.close();
        }
    }
}
