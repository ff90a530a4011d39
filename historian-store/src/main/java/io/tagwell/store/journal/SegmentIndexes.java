package io.tagwell.store.journal;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import io.tagwell.store.segment.Frame;
import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.Place;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The index of any segment: in memory for the one being written and a few recently used, else from its file, else
 * rebuilt from the records. Index files are never synced, since nothing is lost with them. Thread-safe.
 */
final class SegmentIndexes {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentIndexes.class);
    private static final int CACHED = 8;

    /** Finding damage changes what a segment holds, and so makes its index stale. */
    private record Version(Segment segment, long through, int damageCount) {
        Version(Segment segment) {
            this(segment, segment.through(), segment.damageCount());
        }
    }

    private final Disk disk;
    private final SegmentLog log;
    private final Map<Version, SegmentIndex> cache = new LinkedHashMap<>(CACHED, 1, true);
    private volatile SegmentIndex.Builder growing;

    SegmentIndexes(Disk disk, SegmentLog log) throws IOException {
        this.disk = disk;
        this.log = log;
        growing = scan(log, log.segments().newest());
    }

    /** Called by the writer for each commit, before readers can see it. */
    void add(Segment segment, FrameBuffer frames) {
        Segment previous = growing.segment();
        if (!previous.equals(segment)) {
            if (previous.damageCount() == 0) {
                save(previous, growing.build());
            }
            growing = new SegmentIndex.Builder(segment);
        }
        growing.addAll(frames);
    }

    /** Covers at least what the segment held when the call began. */
    SegmentIndex of(Segment segment) throws IOException {
        Version version = new Version(segment);
        SegmentIndex.Builder builder = growing;
        if (builder.segment().equals(segment) && version.damageCount == 0) {
            return builder.build();
        }
        synchronized (cache) {
            SegmentIndex cached = cache.get(version);
            if (cached != null) {
                return cached;
            }
        }
        SegmentIndex index = version.damageCount == 0 ? load(segment).orElse(null) : null;
        if (index == null) {
            index = scan(log, segment).build();
            save(segment, index);
        }
        synchronized (cache) {
            cache.put(version, index);
            if (cache.size() > CACHED) {
                cache.remove(cache.keySet().iterator().next());
            }
        }
        return index;
    }

    /** A place from which a scan of the segment misses nothing after the sequence. */
    Place placeBefore(Segment segment, long sequence) throws IOException {
        if (sequence <= segment.after()) {
            return segment.start();
        }
        SegmentIndex.Builder builder = growing;
        return builder.segment().equals(segment)
                ? builder.placeBefore(sequence)
                : SegmentIndex.placeBefore(of(segment).places(), sequence);
    }

    private static SegmentIndex.Builder scan(SegmentLog log, Segment segment) throws IOException {
        SegmentIndex.Builder builder = new SegmentIndex.Builder(segment);
        log.reader().scanAll(segment, builder::add);
        return builder;
    }

    private Optional<SegmentIndex> load(Segment segment) {
        try (ReadableFile file = disk.read(segment.indexFile())) {
            byte[] bytes = new byte[(int) Math.min(file.size(), Frame.MAX_PAYLOAD_BYTES)];
            file.read(0, ByteBuffer.wrap(bytes));
            return SegmentIndex.decode(bytes, segment);
        } catch (IOException e) {
            LOG.debug("Rebuilding {}: {}", segment.indexFile(), e.toString());
            return Optional.empty();
        }
    }

    private void save(Segment segment, SegmentIndex index) {
        if (segment.isEmpty() || !disk.exists(segment.file())) {
            return;
        }
        try (WritableFile file = disk.create(segment.indexFile())) {
            file.write(ByteBuffer.wrap(index.encode(segment)));
        } catch (IOException e) {
            LOG.debug("{} will be rebuilt when it is needed: {}", segment.indexFile(), e.toString());
        }
    }
}
