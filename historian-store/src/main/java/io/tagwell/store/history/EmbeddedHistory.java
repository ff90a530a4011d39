package io.tagwell.store.history;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** History in a folder of Parquet files, with the newest samples in memory. See docs/formats/history.md. */
public final class EmbeddedHistory implements History {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedHistory.class);

    /** A head that takes no more samples, and the journal sequence that it reaches. */
    private record Frozen(Head head, long through) {}

    /** Replaced whole, so that a reader sees each sample in exactly one place. */
    private record Heads(@Nullable Frozen frozen, Head live, long frozenThrough) {}

    private final SealedFolder folder;
    private final long headBytes;
    private volatile Heads heads;
    private long advanced;
    private @Nullable Thread sealer;
    private boolean closed;

    private EmbeddedHistory(SealedFolder folder, HistoryOptions options) {
        this.folder = folder;
        this.headBytes = options.headBytes();
        this.advanced = folder.sealedThrough();
        this.heads = new Heads(null, new Head(), advanced);
    }

    /** Opens the folder, or creates it. No file is read: their names say all that is needed. */
    public static EmbeddedHistory open(
            Disk disk, Path folder, SeriesNames names, HistoryOptions options, DamageListener damage)
            throws IOException {
        return new EmbeddedHistory(SealedFolder.open(disk, folder, names, damage), options);
    }

    @Override
    public long sealedThrough() {
        return folder.sealedThrough();
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) {
        if (series < 0 || quality < 0 || quality > Quality.MAX) {
            throw new IllegalArgumentException("No sample has the series " + series + " and the quality " + quality);
        }
        heads.live.add(series, timeMicros, value, quality);
    }

    @Override
    public synchronized void advance(long sequence) throws IOException {
        requireOpen();
        advanced = Math.max(advanced, sequence);
        Head live = heads.live;
        live.publish();
        if (live.bytes() >= headBytes && freeze()) {
            Thread thread = new Thread(this::sealInBackground, "history-seal");
            thread.setDaemon(true);
            thread.start();
            sealer = thread;
        }
    }

    @Override
    public synchronized void seal() throws IOException {
        requireOpen();
        if (freeze()) {
            sealFrozen();
        }
    }

    /** Starts a new head once the frozen one is sealed, so there are never more than two. False if nothing is new. */
    private boolean freeze() throws IOException {
        awaitSealer();
        sealFrozen();
        Heads old = heads;
        if (advanced == old.frozenThrough) {
            return false;
        }
        heads = new Heads(new Frozen(old.live, advanced), old.live.successor(), advanced);
        return true;
    }

    private void sealInBackground() {
        try {
            sealFrozen();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Could not seal history. The samples stay in memory and in the journal until the next try.", e);
        }
    }

    /** Runs on the sealer, or on the feeding thread when there is no sealer. */
    private void sealFrozen() throws IOException {
        Heads old = heads;
        if (old.frozen != null) {
            folder.seal(old.frozen.head, old.frozen.through);
            heads = new Heads(null, old.live, old.frozenThrough);
        }
    }

    private void awaitSealer() throws InterruptedIOException {
        if (sealer != null) {
            try {
                sealer.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while history was being sealed");
            }
            sealer = null;
        }
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("History is closed");
        }
    }

    /** Every sample, once. */
    private record Snapshot(List<SealedFile> files, List<Head> heads) {}

    /** The heads are taken first. A file that is sealed after that repeats one of them, and is left out. */
    private Snapshot snapshot() {
        Heads now = heads;
        List<SealedFile> files = folder.files();
        long filesThrough = now.frozen == null ? now.frozenThrough : now.frozen.through - 1;
        int count = files.size();
        while (count > 0 && files.get(count - 1).through() > filesThrough) {
            count--;
        }
        return new Snapshot(
                files.subList(0, count), now.frozen == null ? List.of(now.live) : List.of(now.frozen.head, now.live));
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) {
        Query query = new Query(series, fromMicros, toMicros);
        // Room for two full files, so that a scan of files that follow each other in time needs no scratch.
        Merge merge = new Merge(folder, query, 2 * headBytes);
        Snapshot snapshot = snapshot();
        snapshot.files.forEach(merge::include);
        snapshot.heads.forEach(merge::include);
        return new VersionCursor(merge, query, allVersions);
    }

    @Override
    public HistoryStats stats() {
        Snapshot snapshot = snapshot();
        return new HistoryStats(
                snapshot.files.size(),
                snapshot.files.stream().mapToLong(SealedFile::bytes).sum(),
                snapshot.files.stream().mapToLong(SealedFile::samples).sum(),
                snapshot.heads.stream()
                        .mapToLong(head -> head.published().rows())
                        .sum());
    }

    /** Waits for a seal that is under way, and starts none: the journal still holds what is in the head. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        awaitSealer();
    }
}
