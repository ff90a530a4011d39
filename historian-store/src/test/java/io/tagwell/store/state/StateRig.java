package io.tagwell.store.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A state store on a simulated disk, with the steps that its tests share. */
final class StateRig implements AutoCloseable {
    static final Path FOLDER = Path.of("/state");

    final List<String> reports = new CopyOnWriteArrayList<>();
    private final int segmentBytes;
    SimulatedDisk disk;
    StateStore store;

    StateRig(long seed, int segmentBytes) {
        this.disk = new SimulatedDisk(seed);
        this.segmentBytes = segmentBytes;
    }

    StateRig open() throws IOException {
        store = LogStateStore.open(disk, FOLDER, reports::add, segmentBytes);
        return this;
    }

    void cutPower() throws IOException {
        disk.cutPower();
        close();
        disk = disk.restart();
    }

    void put(String key, String value) throws IOException {
        store.commit(new Changes().put(key, value.getBytes(UTF_8)));
    }

    Map<String, String> contents() throws IOException {
        Map<String, String> contents = new TreeMap<>();
        store.forEach("", (key, value) -> contents.put(key, new String(value, UTF_8)));
        return contents;
    }

    List<Path> segments() throws IOException {
        return disk.list(FOLDER).stream()
                .filter(file -> file.toString().endsWith(".log"))
                .toList();
    }

    void flipByteOf(Path file, String text) throws IOException {
        disk.flipByte(file, new String(disk.content(file), StandardCharsets.ISO_8859_1).indexOf(text));
    }

    @Override
    public void close() throws IOException {
        if (store != null) {
            store.close();
        }
    }
}
