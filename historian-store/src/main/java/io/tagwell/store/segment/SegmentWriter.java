package io.tagwell.store.segment;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends to one segment. After any failure it is abandoned for good, and the segment ends where it last synced. */
final class SegmentWriter {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentWriter.class);

    private final Segment segment;
    private final LogFormat format;
    private final WritableFile file;
    private final FrameBuffer mark = new FrameBuffer();
    private boolean open = true;

    SegmentWriter(Segment segment, LogFormat format, WritableFile file) {
        this.segment = segment;
        this.format = format;
        this.file = file;
        mark.addMark();
    }

    /** Cuts a segment back to what its survey keeps, and makes that durable before anyone sees it. */
    static SegmentWriter recover(Disk disk, LogFormat format, Segment segment, Survey survey) throws IOException {
        try (WritableFile file = disk.append(segment.file())) {
            file.truncate(survey.end().offset());
        }
        disk.resync(segment.file(), survey.lastMark().offset());
        SegmentWriter writer = new SegmentWriter(segment, format, disk.append(segment.file()));
        segment.extend(survey.end().offset(), survey.end().sequence());
        if (survey.endsUnmarked()) {
            writer.confirm(segment.length(), segment.through());
        }
        return writer;
    }

    /** Starts again on a segment in which nothing was ever committed, so that a failing disk does not fill with files. */
    static SegmentWriter wipe(Disk disk, LogFormat format, Segment segment) throws IOException {
        Survey nothing = new Survey(segment.start(), segment.start(), false);
        return recover(disk, format, segment, nothing);
    }

    boolean isOpen() {
        return open;
    }

    void commit(FrameBuffer frames, Consumer<Segment> whenSynced) throws IOException {
        long offset = segment.length();
        boolean synced = false;
        try {
            if (offset == 0) {
                file.write(format.header());
                offset = LogFormat.HEADER_BYTES;
            }
            file.write(frames.place(segment, offset, segment.through() + 1));
            file.sync();
            whenSynced.accept(segment);
            synced = true;
        } finally {
            if (!synced) {
                abandon();
            }
        }
        confirm(offset + frames.size(), segment.through() + frames.count());
    }

    /** Marks and publishes what has been synced. That is safe whether or not the mark can be written. */
    private void confirm(long length, long through) {
        try {
            file.write(mark.place(segment, length, through));
            segment.extend(length + mark.size(), through);
        } catch (IOException e) {
            LOG.debug("Could not mark a commit in {}", segment.file(), e);
            segment.extend(length, through);
            abandon();
        }
    }

    /** Cutting off the failed bytes frees their space. Safety does not rest on it, but on the next segment's name. */
    private void abandon() {
        open = false;
        try (file) {
            file.truncate(segment.length());
        } catch (IOException e) {
            LOG.debug("Could not cut a failed commit off {}", segment.file(), e);
        }
    }

    /** Syncs the last mark. Every record is durable already, so a failure loses nothing. */
    void close() {
        if (open) {
            open = false;
            try (file) {
                file.sync();
            } catch (IOException e) {
                LOG.debug("Could not sync the last mark of {}", segment.file(), e);
            }
        }
    }
}
