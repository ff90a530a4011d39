package io.tagwell.store.state;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.LogFormat;
import io.tagwell.store.segment.SegmentLog;
import io.tagwell.store.segment.WriterThread;
import io.tagwell.store.state.Changes.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The state store as a log of commits in one folder. Its format and recovery are described in docs/formats/state.md. */
public final class LogStateStore implements StateStore {
    private static final Logger LOG = LoggerFactory.getLogger(LogStateStore.class);
    private static final int SEGMENT_BYTES = 8 << 20;
    private static final int READ_AT_ONCE = 1024;
    private static final int BYTES_AT_ONCE = 1 << 20;

    private record Commit(List<Change> steps, boolean onlyDeletes, CompletableFuture<@Nullable Void> done) {}

    private final StateLog state;
    private final SpaceReserve reserve;
    private final Compactor compactor;
    private final int groupBytes;
    private final FrameBuffer frames = new FrameBuffer();
    private final WriterThread thread = new WriterThread("state-writer", this::run);
    /** Its monitor also guards the two flags. */
    private final Deque<Commit> queue = new ArrayDeque<>();

    private boolean closing;
    private boolean mayCompact = true;

    private LogStateStore(StateLog state, SpaceReserve reserve, int segmentBytes) {
        this.state = state;
        this.reserve = reserve;
        groupBytes = segmentBytes / 8;
        compactor = new Compactor(state, reserve, groupBytes);
    }

    /**
     * Opens the store in this folder, or creates it. Works on a full disk.
     *
     * @param damage called during this call, and later by whichever thread first reads damaged bytes. That may be the
     *     store's own, so it must not commit to this store.
     */
    public static LogStateStore open(Disk disk, Path folder, DamageListener damage) throws IOException {
        return open(disk, folder, damage, SEGMENT_BYTES);
    }

    static LogStateStore open(Disk disk, Path folder, DamageListener damage, int segmentBytes) throws IOException {
        SegmentLog log = SegmentLog.open(disk, folder, LogFormat.STATE, segmentBytes, 0, damage);
        try {
            LogStateStore store =
                    new LogStateStore(new StateLog(disk, log), new SpaceReserve(disk, folder), segmentBytes);
            store.thread.start();
            return store;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        Optional<byte[]> value = state.get(key);
        if (value.isEmpty() && compactor.hasDamage()) {
            // The rest of a damaged commit must be rescued now, not at the next commit, which may never come.
            synchronized (queue) {
                mayCompact = true;
                queue.notifyAll();
            }
        }
        return value;
    }

    @Override
    public List<String> keys(String prefix, String after, int limit) {
        // An empty "after" asks for the start, which may be the empty key.
        String from = after.isEmpty() || after.compareTo(prefix) < 0 ? prefix : after + Character.MIN_VALUE;
        return state.index().keys(prefix, from, limit, Long.MAX_VALUE);
    }

    @Override
    public void forEach(String prefix, BiConsumer<String, byte[]> visitor) throws IOException {
        KeyIndex index = state.index();
        List<String> keys = index.keys(prefix, prefix, READ_AT_ONCE, BYTES_AT_ONCE);
        while (!keys.isEmpty()) {
            Map<String, byte[]> found = state.getUnmoved(keys);
            for (String key : keys) {
                Optional<byte[]> value = found.containsKey(key) ? Optional.of(found.get(key)) : get(key);
                value.ifPresent(bytes -> visitor.accept(key, bytes));
            }
            keys = index.keys(prefix, keys.get(keys.size() - 1) + Character.MIN_VALUE, READ_AT_ONCE, BYTES_AT_ONCE);
        }
    }

    @Override
    public long bytes(String prefix) {
        return state.index().bytes(prefix);
    }

    /** An interrupt does not end the wait, since the caller could not know what became of its changes. */
    @Override
    public void commit(Changes changes) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        List<Change> steps = List.copyOf(changes.steps());
        Commit commit =
                new Commit(steps, steps.stream().noneMatch(Change.Put.class::isInstance), new CompletableFuture<>());
        synchronized (queue) {
            if (closing) {
                throw new IOException("The state store is closed");
            }
            queue.add(commit);
            queue.notifyAll();
        }
        try {
            commit.done.join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new IOException(cause.getMessage(), cause);
        }
    }

    @Override
    public Snapshot snapshot(Snapshot.Meanwhile meanwhile) throws IOException {
        return state.log().snapshotBetweenCommits(meanwhile);
    }

    private void run() {
        while (awaitWork()) {
            long committedBytes = commitGroup();
            if (compact(committedBytes)) {
                synchronized (queue) {
                    mayCompact = true;
                }
            }
        }
    }

    private boolean awaitWork() {
        synchronized (queue) {
            while (queue.isEmpty() && !closing && !mayCompact) {
                try {
                    queue.wait();
                } catch (InterruptedException e) {
                    LOG.debug("The state store's writer stops only when the store is closed", e);
                }
            }
            mayCompact = false;
            return !queue.isEmpty() || !closing;
        }
    }

    /** Commits what is waiting, as far as one group goes, and returns its size. */
    private long commitGroup() {
        List<Commit> group = new ArrayList<>();
        try {
            for (Commit next = nextFor(group); next != null; next = nextFor(group)) {
                encode(next, group);
            }
            if (!group.isEmpty()) {
                if (group.get(0).onlyDeletes) {
                    reserve.releaseFor(frames.size());
                } else {
                    reserve.hold();
                }
                state.commit(frames);
            }
            group.forEach(commit -> commit.done.complete(null));
            return frames.size();
        } catch (IOException | RuntimeException | Error e) {
            group.forEach(commit -> commit.done.completeExceptionally(WriterThread.asFailure(e)));
            return 0;
        } finally {
            frames.clear();
        }
    }

    /** Deletes never share a group with puts, which a full disk would fail. */
    private @Nullable Commit nextFor(List<Commit> group) {
        synchronized (queue) {
            Commit next = queue.peek();
            boolean fits = next != null
                    && (group.isEmpty()
                            || (frames.size() < groupBytes && next.onlyDeletes == group.get(0).onlyDeletes));
            return fits ? queue.poll() : null;
        }
    }

    private void encode(Commit commit, List<Commit> group) {
        try {
            StateLog.encode(commit.steps, frames);
            group.add(commit);
        } catch (IOException | RuntimeException | Error e) {
            commit.done.completeExceptionally(WriterThread.asFailure(e));
        }
    }

    private boolean compact(long committedBytes) {
        try {
            return compactor.step(committedBytes);
        } catch (IOException e) {
            LOG.debug("Compaction of the state store will go on after the next commit", e);
        } catch (RuntimeException | Error e) {
            LOG.error("Compaction of the state store failed", e);
        }
        return false;
    }

    /** Commits what is queued, and stops. */
    @Override
    public void close() {
        synchronized (queue) {
            closing = true;
            queue.notifyAll();
        }
        thread.join();
        state.close();
    }
}
