package io.tagwell.store.segment;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts one thinned segment in the place of closed ones. The new file is whole and durable before it gets its name, and
 * its name before the old files go, so a crash at any step leaves every record. Thread-safe.
 */
public final class SegmentRewriter {
    /** Gives the records of the new segment. False leaves the old ones as they are. */
    @FunctionalInterface
    public interface Content {
        boolean writeTo(PackWriter out) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(SegmentRewriter.class);

    private final Disk disk;
    private final LogFormat format;
    private final SegmentFolder folder;
    private final SegmentChain chain;
    private final Object trimming;
    private final SecureRandom random = new SecureRandom();

    /** Files that are no part of the log, and not yet known to be gone for good. */
    private final List<Path> strays = new ArrayList<>();

    private volatile boolean stopped;

    SegmentRewriter(Disk disk, LogFormat format, SegmentFolder folder, SegmentChain chain, Object trimming) {
        this.disk = disk;
        this.format = format;
        this.folder = folder;
        this.chain = chain;
        this.trimming = trimming;
    }

    /**
     * Returns the new segment, or nothing if the old ones were trimmed or the log closed meanwhile.
     *
     * @param old closed segments, each of which {@link Segment#continues continues} the one before
     */
    public synchronized Optional<Segment> replace(List<Segment> old, Content content) throws IOException {
        if (stopped) {
            return Optional.empty();
        }
        // A file that a failure left could otherwise come back, and overlap this one.
        sweep();
        Segment thinned = Segment.inPlaceOf(old, random.nextLong());
        strays.add(folder.draft());
        boolean replaced;
        try {
            replaced = write(thinned, old.get(old.size() - 1).through(), content) && swap(old, thinned);
        } catch (InterruptedIOException e) {
            replaced = false;
        } finally {
            try {
                sweep();
            } catch (IOException e) {
                LOG.debug("What thinning left in {} will be deleted later", folder.path(), e);
            }
        }
        return replaced ? Optional.of(thinned) : Optional.empty();
    }

    private boolean write(Segment thinned, long through, Content content) throws IOException {
        try (WritableFile file = disk.create(folder.draft())) {
            PackWriter out = new PackWriter(thinned, format, file, () -> stopped);
            boolean whole = content.writeTo(out);
            if (whole) {
                out.finish(through);
            }
            return whole;
        }
    }

    private boolean swap(List<Segment> old, Segment thinned) throws IOException {
        synchronized (trimming) {
            // The range file counts, not the chain: a trim whose sync failed may yet take effect.
            if (thinned.number() < folder.first() || !chain.all().containsAll(old)) {
                return false;
            }
            strays.add(thinned.file());
            disk.rename(folder.draft(), thinned.file());
            disk.syncFolder(folder.path());
            strays.clear();
            chain.replace(old, thinned);
        }
        for (Segment segment : old) {
            segment.markReplaced();
            strays.add(segment.file());
            strays.add(segment.indexFile());
        }
        return true;
    }

    private void sweep() throws IOException {
        if (!strays.isEmpty()) {
            for (Path file : strays) {
                disk.delete(file);
            }
            disk.syncFolder(folder.path());
            strays.clear();
        }
    }

    /** Gives up the work in hand, and returns once it no longer touches the folder. */
    void stop() {
        stopped = true;
        synchronized (this) {
            strays.clear();
        }
    }
}
