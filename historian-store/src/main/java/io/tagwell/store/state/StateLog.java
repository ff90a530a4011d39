package io.tagwell.store.state;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.segment.Frame;
import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.segment.SegmentLog;
import io.tagwell.store.state.Changes.Change;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The state store's log and the index over it. Any thread reads; one writes. */
final class StateLog implements Closeable {
    private final Disk disk;
    private final SegmentLog log;
    private final KeyIndex index = new KeyIndex();

    /** Reads the whole log into the index. */
    StateLog(Disk disk, SegmentLog log) throws IOException {
        this.disk = disk;
        this.log = log;
        for (Segment segment : log.segments().all()) {
            log.reader().scanAll(segment, frame -> CommitCodec.apply(segment, frame, index));
        }
    }

    KeyIndex index() {
        return index;
    }

    SegmentLog log() {
        return log;
    }

    static void encode(List<Change> steps, FrameBuffer frames) throws IOException {
        CommitCodec.encode(steps, frames.begin());
        frames.finish(0);
    }

    void commit(FrameBuffer frames) throws IOException {
        log.commit(frames, segment -> {
            synchronized (index) {
                frames.forEach(frame -> CommitCodec.apply(segment, frame, index));
            }
        });
    }

    Optional<byte[]> get(String key) throws IOException {
        // A value that is gone from its file has been moved by compaction, or discarded; the index knows which.
        for (StoredValue value = index.get(key); value != null; value = index.get(key)) {
            List<Change.Put> found = read(List.of(value));
            if (!found.isEmpty()) {
                return Optional.of(found.get(0).value());
            }
        }
        return Optional.empty();
    }

    /** Opens each file once. A value that is damaged, or is moved meanwhile, is left out. */
    Map<String, byte[]> getUnmoved(List<String> keys) throws IOException {
        Map<String, byte[]> found = new HashMap<>();
        for (List<StoredValue> ofOneSegment : keys.stream()
                .map(index::get)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(StoredValue::segment))
                .values()) {
            read(ofOneSegment).forEach(put -> found.put(put.key(), put.value()));
        }
        return found;
    }

    /** Reads values of one segment. Those that are damaged are reported, dropped from the index and left out. */
    List<Change.Put> read(List<StoredValue> values) throws IOException {
        Segment segment = values.get(0).segment();
        List<Change.Put> intact = new ArrayList<>();
        List<StoredValue> lost = new ArrayList<>();
        try (ReadableFile file = disk.read(segment.file())) {
            for (StoredValue value : values) {
                byte[] bytes = new byte[value.length()];
                if (file.read(value.offset(), ByteBuffer.wrap(bytes)) == bytes.length
                        && Frame.checksum(bytes, 0, bytes.length) == value.checksum()) {
                    intact.add(new Change.Put(value.key(), bytes));
                } else {
                    lost.add(value);
                }
            }
        } catch (NoSuchFileException e) {
            lost.addAll(values);
        }
        if (!lost.isEmpty()) {
            log.reader().scanAll(segment, frame -> {});
            if (segment.damageCount() == 0 && log.segments().all().contains(segment)) {
                throw new IOException(segment.file() + " gave wrong bytes once and right ones after. Check the disk.");
            }
            lost.forEach(index::discard);
        }
        return intact;
    }

    @Override
    public void close() {
        log.close();
    }
}
