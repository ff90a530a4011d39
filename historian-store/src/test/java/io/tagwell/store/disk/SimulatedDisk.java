package io.tagwell.store.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A disk in memory that can be filled, failed, delayed and power-cut. A cut drops, tears and reorders whatever was not
 * synced: each page of a file, and each create, rename and delete in a folder, survives or not by itself.
 */
public final class SimulatedDisk implements Disk {
    /** A name that goes, a name that comes, or both at once. */
    private record NameChange(
            Path folder, @Nullable Path removed, @Nullable Path added, SimulatedFile file) {
        void applyTo(Map<Path, SimulatedFile> names) {
            if (removed != null) {
                names.remove(removed, file);
            }
            if (added != null) {
                names.put(added, file);
            }
        }
    }

    private final Random random;
    private final Set<Path> folders = new TreeSet<>();
    private final Map<Path, SimulatedFile> names = new TreeMap<>();
    private final Map<Path, SimulatedFile> storedNames = new TreeMap<>();
    private final List<NameChange> unsyncedNames = new ArrayList<>();
    private final List<Handle> handles = new ArrayList<>();
    private long capacity = 1L << 40;
    private long operations;
    private long faultAt = -1;
    private Runnable fault = () -> {};
    private long syncs;
    private long bytesRead;
    private long syncsToFail;
    private boolean holdingSyncs;
    private int heldSyncs;
    private boolean down;

    public SimulatedDisk(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** A write past this total is cut short and fails. A deleted file counts for as long as it is open. */
    public synchronized void setCapacity(long bytes) {
        capacity = bytes;
    }

    public synchronized long usedBytes() {
        return Stream.concat(names.values().stream(), handles.stream().map(handle -> handle.file))
                .distinct()
                .mapToLong(SimulatedFile::size)
                .sum();
    }

    /** Fails every sync, of files and folders, until called with false. */
    public synchronized void failSyncs(boolean failing) {
        syncsToFail = failing ? Long.MAX_VALUE : 0;
    }

    public synchronized void failNextSyncs(int count) {
        syncsToFail = count;
    }

    /** Makes syncs wait for {@link #releaseSyncs()}. */
    public synchronized void holdSyncs() {
        holdingSyncs = true;
    }

    public synchronized void releaseSyncs() {
        holdingSyncs = false;
        notifyAll();
    }

    /** How many threads are waiting in a sync. */
    public synchronized int heldSyncs() {
        return heldSyncs;
    }

    /** How many syncs, of files and folders, have succeeded. */
    public synchronized long syncs() {
        return syncs;
    }

    /** How many operations that change something have begun. Reads do not count. */
    public synchronized long operations() {
        return operations;
    }

    public synchronized long bytesRead() {
        return bytesRead;
    }

    public synchronized int openFiles() {
        return handles.size();
    }

    /** Runs the action just before the nth {@link #operations() operation} from now; 1 is the next. */
    public synchronized void atOperation(long nth, Runnable action) {
        faultAt = operations + nth;
        fault = action;
    }

    public void cutPowerAt(long nth) {
        atOperation(nth, this::cutPower);
    }

    /** From now on this disk and its open files throw. {@link #restart()} gives what survived. */
    public synchronized void cutPower() {
        if (down) {
            return;
        }
        kill();
        unsyncedNames.stream().filter(change -> random.nextBoolean()).forEach(change -> change.applyTo(storedNames));
        unsyncedNames.clear();
        names.clear();
        names.putAll(storedNames);
        names.values().stream().distinct().forEach(file -> file.cutPower(random));
    }

    /** As {@code kill -9}: this disk throws from now on, and what was not synced stays in the cache, still unsynced. */
    public synchronized void kill() {
        down = true;
        notifyAll();
    }

    public synchronized boolean isDown() {
        return down;
    }

    /** Cuts the power unless the disk is down already, and returns it as it survived, with the same capacity. */
    public synchronized SimulatedDisk restart() {
        cutPower();
        SimulatedDisk next = new SimulatedDisk(random.nextLong());
        next.folders.addAll(folders);
        next.names.putAll(names);
        next.storedNames.putAll(storedNames);
        next.unsyncedNames.addAll(unsyncedNames);
        next.capacity = capacity;
        return next;
    }

    public synchronized byte[] content(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) find(file).size());
        find(file).read(0, bytes);
        return bytes.array();
    }

    /** Changes a file's stored bytes in place, as decay does. Those who have it open see the change. */
    public synchronized void overwrite(Path file, byte[] content) throws IOException {
        SimulatedFile found = find(file);
        found.truncate(0);
        found.append(ByteBuffer.wrap(content), content.length);
        found.sync();
    }

    public synchronized void flipByte(Path file, int offset) throws IOException {
        byte[] content = content(file);
        content[offset] = (byte) (content[offset] ^ (1 + random.nextInt(255)));
        overwrite(file, content);
    }

    @Override
    public synchronized void createDirectories(Path folder) throws IOException {
        begin();
        for (Path path = key(folder); path != null; path = path.getParent()) {
            folders.add(path);
        }
    }

    @Override
    public synchronized WritableFile create(Path file) throws IOException {
        begin();
        SimulatedFile created = new SimulatedFile();
        change(new NameChange(folderKey(key(file).getParent()), null, key(file), created));
        return open(created);
    }

    @Override
    public synchronized WritableFile append(Path file) throws IOException {
        return open(find(file));
    }

    @Override
    public synchronized ReadableFile read(Path file) throws IOException {
        return open(find(file));
    }

    @Override
    public synchronized List<Path> list(Path folder) throws IOException {
        Path parent = folderKey(folder);
        return Stream.concat(names.keySet().stream(), folders.stream())
                .filter(path -> parent.equals(path.getParent()))
                .map(path -> folder.resolve(path.getFileName()))
                .sorted()
                .toList();
    }

    @Override
    public synchronized boolean exists(Path path) {
        return names.containsKey(key(path)) || folders.contains(key(path));
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        begin();
        change(new NameChange(folderKey(key(to).getParent()), key(from), key(to), find(from)));
    }

    @Override
    public synchronized void delete(Path file) throws IOException {
        begin();
        if (names.containsKey(key(file))) {
            change(new NameChange(key(file).getParent(), key(file), null, find(file)));
        }
    }

    @Override
    public synchronized void syncFolder(Path folder) throws IOException {
        Path synced = folderKey(folder);
        beginSync(() -> {});
        unsyncedNames.stream()
                .filter(change -> change.folder.equals(synced))
                .forEach(change -> change.applyTo(storedNames));
        unsyncedNames.removeIf(change -> change.folder.equals(synced));
    }

    @Override
    public synchronized void resync(Path file, long from) throws IOException {
        find(file).markDirty(from);
        Disk.super.resync(file, from);
    }

    @Override
    public synchronized long usableBytes(Path folder) throws IOException {
        requireUp();
        return Math.max(0, capacity - usedBytes());
    }

    private static Path key(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private Path folderKey(Path folder) throws IOException {
        requireUp();
        if (!folders.contains(key(folder))) {
            throw new NoSuchFileException(folder.toString());
        }
        return key(folder);
    }

    private SimulatedFile find(Path file) throws IOException {
        requireUp();
        SimulatedFile found = names.get(key(file));
        if (found == null) {
            throw new NoSuchFileException(file.toString());
        }
        return found;
    }

    private Handle open(SimulatedFile file) {
        Handle handle = new Handle(file);
        handles.add(handle);
        return handle;
    }

    private void change(NameChange change) {
        change.applyTo(names);
        unsyncedNames.add(change);
    }

    private void requireUp() throws IOException {
        if (down) {
            throw new IOException("The simulated disk is down");
        }
    }

    private void begin() throws IOException {
        requireUp();
        if (++operations == faultAt) {
            fault.run();
            requireUp();
        }
    }

    private void beginSync(Runnable onFailure) throws IOException {
        begin();
        boolean interrupted = false;
        heldSyncs++;
        while (holdingSyncs && !down) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        heldSyncs--;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        requireUp();
        if (syncsToFail > 0) {
            syncsToFail--;
            onFailure.run();
            throw new IOException("Input/output error");
        }
        syncs++;
    }

    private final class Handle implements WritableFile, ReadableFile {
        private final SimulatedFile file;
        private boolean closed;

        Handle(SimulatedFile file) {
            this.file = file;
        }

        @Override
        public void write(ByteBuffer bytes) throws IOException {
            synchronized (SimulatedDisk.this) {
                requireOpen();
                begin();
                file.append(bytes, (int) Math.min(bytes.remaining(), Math.max(0, capacity - usedBytes())));
                if (bytes.hasRemaining()) {
                    throw new IOException("No space left on device");
                }
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (SimulatedDisk.this) {
                requireOpen();
                beginSync(() -> file.failSync(random));
                file.sync();
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            synchronized (SimulatedDisk.this) {
                requireOpen();
                begin();
                file.truncate(size);
            }
        }

        @Override
        public int read(long offset, ByteBuffer into) throws IOException {
            synchronized (SimulatedDisk.this) {
                requireOpen();
                int count = file.read(offset, into);
                bytesRead += count;
                return count;
            }
        }

        @Override
        public long size() throws IOException {
            synchronized (SimulatedDisk.this) {
                requireOpen();
                return file.size();
            }
        }

        @Override
        public void close() {
            synchronized (SimulatedDisk.this) {
                closed = true;
                handles.remove(this);
            }
        }

        private void requireOpen() throws IOException {
            requireUp();
            if (closed) {
                throw new ClosedChannelException();
            }
        }
    }
}
