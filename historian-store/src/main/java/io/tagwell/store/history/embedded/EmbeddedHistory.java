package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Value;
import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.history.Buckets;
import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryBackup;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.SeriesNames;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.file.Selection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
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
    private final FileReader reader;
    private final Rush rush = new Rush(System::nanoTime);
    private final Rewriter rewriter;
    private final Compactor compactor;
    private final Expiry expiry;
    private final boolean compactsByItself;
    private final long headBytes;

    /** Compaction, expiry and imports take turns. Seals and reads never wait for them. */
    private final ReentrantLock upkeep = new ReentrantLock(true);

    private volatile Heads heads;
    private long advanced;
    private @Nullable Thread sealer;

    private EmbeddedHistory(SealedFolder folder, SeriesNames names, HistoryOptions options, Tuning tuning) {
        this.folder = folder;
        headBytes = options.headBytes();
        reader = new FileReader(folder, headBytes);
        rewriter = new Rewriter(folder, reader, tuning.layout(), names, rush);
        compactor = new Compactor(folder, reader, rewriter, upkeep, tuning.fullSize(), rush);
        expiry = new Expiry(folder, reader, rewriter);
        compactsByItself = tuning.compactsByItself();
        advanced = folder.sealedThrough();
        heads = new Heads(null, new Head(), advanced);
    }

    /** Opens the folder, or creates it. No file is read: their names say all that is needed. */
    public static EmbeddedHistory open(
            Disk disk, Path folder, SeriesNames names, HistoryOptions options, DamageListener damage)
            throws IOException {
        return open(disk, folder, names, options, damage, Tuning.DEFAULT);
    }

    static EmbeddedHistory open(
            Disk disk, Path folder, SeriesNames names, HistoryOptions options, DamageListener damage, Tuning tuning)
            throws IOException {
        EmbeddedHistory history = new EmbeddedHistory(new SealedFolder(disk, folder, damage), names, options, tuning);
        history.filesChanged();
        return history;
    }

    @Override
    public long sealedThrough() {
        return folder.sealedThrough();
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) {
        heads.live.add(series, timeMicros, value, quality);
    }

    @Override
    public synchronized void advance(long sequence) throws IOException {
        requireOpen();
        advanced = Math.max(advanced, sequence);
        Head live = heads.live;
        live.publish();
        if (live.bytes() >= headBytes && freeze()) {
            rush.headFilled();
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
        } catch (IOException | RuntimeException | Error e) {
            LOG.warn("Could not seal history. The samples stay in memory and in the journal until the next try.", e);
        }
    }

    /** Runs on the sealer, or on the feeding thread when there is no sealer. */
    private void sealFrozen() throws IOException {
        Heads old = heads;
        if (old.frozen != null) {
            SealedFile.Place place = folder.placeOfSeal(old.frozen.through);
            folder.seal(place, rewriter.contentOf(old.frozen.head, place.last()));
            heads = new Heads(null, old.live, old.frozenThrough);
            filesChanged();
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
        if (folder.isClosing()) {
            throw new IOException("History is closed");
        }
    }

    private void filesChanged() {
        if (compactsByItself) {
            compactor.wake();
        }
    }

    /** Does on this thread what is otherwise done in the background. */
    void compact() throws IOException {
        compactor.compact();
    }

    /** Every sample, once. */
    private record Snapshot(Pinned files, List<Head> heads) implements AutoCloseable {
        @Override
        public void close() {
            files.close();
        }
    }

    /** The heads are taken first. One that is sealed just after that is in the files, and is left out. */
    private Snapshot snapshot(Selection wanted) {
        Heads now = heads;
        Pinned files = folder.pin(file -> wanted.overlaps(file.extent()));
        List<Head> unsealed = new ArrayList<>();
        if (now.frozen != null && files.sealedThrough() < now.frozen.through) {
            unsealed.add(now.frozen.head);
        }
        if (files.sealedThrough() <= now.frozenThrough) {
            unsealed.add(now.live);
        }
        return new Snapshot(files, unsealed);
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) {
        Query query = new Query(series, fromMicros, toMicros);
        Snapshot snapshot = snapshot(query);
        // Room for two heads, so that a scan of seals that follow each other in time needs no scratch.
        Merge merge = new Merge(folder, reader, snapshot.files, query, 2 * headBytes);
        snapshot.heads.forEach(merge::include);
        return new VersionCursor(merge, query, allVersions);
    }

    @Override
    public List<Summary> summarize(int series, long[] boundaries) throws IOException {
        Buckets buckets = new Buckets(boundaries);
        try (Snapshot snapshot = snapshot(new Query(new int[] {series}, buckets.from(), buckets.to()))) {
            SummaryMerge merge = new SummaryMerge(reader, series, buckets);
            snapshot.files.all().forEach(merge::include);
            snapshot.heads.forEach(merge::include);
            return merge.summarize();
        }
    }

    @Override
    public List<String> warnings(int[] series, long fromMicros, long toMicros) {
        return folder.warnings(new Query(series, fromMicros, toMicros));
    }

    @Override
    public HistoryImport beginImport() throws IOException {
        requireOpen();
        return new StagedImport(folder, reader, rewriter, upkeep, headBytes, this::filesChanged);
    }

    @Override
    public List<Expiring> expiring(Retention retention) throws IOException {
        try (Snapshot snapshot = snapshot(Ranges.ALL)) {
            return expiry.preview(snapshot.files.sampleFiles(), snapshot.heads, retention);
        }
    }

    @Override
    public void expire(Retention retention) throws IOException {
        inTurn(() -> expiry.expire(retention));
    }

    @Override
    public void purge(int[] series, long beforeMicros) throws IOException {
        inTurn(() -> expiry.purge(series, beforeMicros));
    }

    @Override
    public void readExpired(int[] series, ExpiredDay.Sink sink) throws IOException {
        new ExpiredDays(folder, reader, rewriter).read(series, sink);
    }

    @Override
    public void addExpired(List<ExpiredDay> days) throws IOException {
        inTurn(() -> new ExpiredDays(folder, reader, rewriter).add(days));
    }

    private interface Work {
        void run() throws IOException;
    }

    private void inTurn(Work work) throws IOException {
        upkeep.lock();
        try {
            requireOpen();
            work.run();
        } finally {
            upkeep.unlock();
        }
        filesChanged();
    }

    @Override
    public HistoryBackup backup() throws IOException {
        requireOpen();
        return new PinnedBackup(folder.pin(file -> true));
    }

    @Override
    public HistoryStats stats() {
        try (Snapshot snapshot = snapshot(Ranges.ALL)) {
            List<StoredFile> files = snapshot.files.all();
            return new HistoryStats(
                    files.size(),
                    files.stream().mapToLong(StoredFile::bytes).sum(),
                    files.stream().mapToLong(StoredFile::samples).sum(),
                    snapshot.heads.stream()
                            .mapToLong(head -> head.published().rows())
                            .sum());
        }
    }

    /** Cuts upkeep short, waits for a seal that is under way, and starts none: the journal still holds the head. */
    @Override
    public synchronized void close() throws IOException {
        folder.beginClosing();
        upkeep.lock();
        try {
            awaitSealer();
        } finally {
            upkeep.unlock();
        }
    }
}
