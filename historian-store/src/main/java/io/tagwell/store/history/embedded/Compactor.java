package io.tagwell.store.history.embedded;

import io.tagwell.store.binary.BulkyWork;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps files few, on a thread that lives only while there is something to join. */
final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

    private final SealedFolder folder;
    private final FileReader reader;
    private final Rewriter rewriter;
    private final ReentrantLock upkeep;
    private final long fullSize;
    private final BooleanSupplier rush;
    private boolean running;
    private boolean wanted;

    Compactor(
            SealedFolder folder,
            FileReader reader,
            Rewriter rewriter,
            ReentrantLock upkeep,
            long fullSize,
            BooleanSupplier rush) {
        this.rush = rush;
        this.folder = folder;
        this.reader = reader;
        this.rewriter = rewriter;
        this.upkeep = upkeep;
        this.fullSize = fullSize;
    }

    /** Call when files have come or shrunk. */
    synchronized void wake() {
        wanted = true;
        if (!running && hasWork()) {
            running = true;
            Thread thread = new Thread(this::run, "history-compaction");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private boolean hasWork() {
        try (Pinned files = folder.pinSettled()) {
            return !choose(files).isEmpty();
        }
    }

    private void run() {
        while (takeRequest()) {
            try {
                compact();
            } catch (IOException | RuntimeException | Error e) {
                if (!folder.isClosing()) {
                    LOG.warn(
                            "Could not compact history. Nothing is lost, and it is tried again after the next seal.",
                            e);
                }
            }
        }
    }

    private synchronized boolean takeRequest() {
        running = wanted;
        wanted = false;
        return running;
    }

    /** Joins files until the plan is content, or the disk has no room for the copy. */
    void compact() throws IOException {
        boolean joined;
        do {
            upkeep.lock();
            try (Pinned files = folder.pinSettled()) {
                joined = !folder.isClosing() && join(choose(files));
            } finally {
                upkeep.unlock();
            }
        } while (joined);
    }

    private boolean join(List<StoredFile> files) throws IOException {
        if (files.isEmpty()
                || folder.usableBytes()
                        < 2 * files.stream().mapToLong(StoredFile::bytes).sum()) {
            return false;
        }
        if (findBulky(files)) {
            return true;
        }
        if (files.get(0).place().archive()) {
            rewriter.rewriteArchives(files, (resolution, series) -> Long.MIN_VALUE);
        } else {
            rewriter.rewriteSamples(files, Ranges.ALL);
        }
        return true;
    }

    /** A join holds a row group of each file in memory, so files with very large values count as full from now on. */
    private boolean findBulky(List<StoredFile> files) throws IOException {
        for (StoredFile file : files) {
            file.bulky = reader.footer(file).groups().stream().anyMatch(group -> BulkyWork.isBulky(group.plainBytes()));
        }
        return files.stream().anyMatch(file -> file.bulky);
    }

    private List<StoredFile> choose(Pinned pinned) {
        for (List<StoredFile> files : List.of(pinned.sampleFiles(), pinned.archives())) {
            // Samples that compress to nearly nothing still take time to rewrite, so each counts as at least a byte.
            long[] sizes = files.stream()
                    .mapToLong(file -> file.bulky ? fullSize : Math.max(file.bytes(), file.samples()))
                    .toArray();
            Optional<CompactionPlan.Join> join = CompactionPlan.next(sizes, fullSize);
            // In a rush more seals are on their way, and one large join spares each sample a second one.
            if (join.isPresent() && (!rush.getAsBoolean() || join.get().isComplete(sizes, fullSize))) {
                return files.subList(join.get().from(), join.get().to());
            }
        }
        return List.of();
    }
}
