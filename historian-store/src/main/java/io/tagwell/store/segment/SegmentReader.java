package io.tagwell.store.segment;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads synced records, and deals with the damage that it meets on the way. Thread-safe. Keeps no file open. */
public final class SegmentReader {
    /** Takes the records of a scan. */
    @FunctionalInterface
    public interface Visitor {
        /** False leaves this record for later, and ends the scan. */
        boolean take(Frame frame) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(SegmentReader.class);

    /** In place of the offset at which damage ends, for a file that is gone. */
    private static final long WHOLE_FILE = -1;

    private final Disk disk;
    private final LogFormat format;
    private final SegmentChain chain;
    private final Quarantine quarantine;
    private final Runnable onNewDamage;

    SegmentReader(Disk disk, LogFormat format, SegmentChain chain, Quarantine quarantine, Runnable onNewDamage) {
        this.disk = disk;
        this.format = format;
        this.chain = chain;
        this.quarantine = quarantine;
        this.onNewDamage = onNewDamage;
    }

    /** Checks every byte of a segment's records, and shows each record that is intact. */
    public void scanAll(Segment segment, Consumer<Frame> action) throws IOException {
        scan(segment, segment.start(), segment.after(), segment.through(), key -> true, frame -> {
            action.accept(frame);
            return true;
        });
    }

    /**
     * Shows the intact records in {@code (after, through]} that have one of these keys, and returns where it stopped.
     *
     * @param from a place at or before {@code after}
     * @param through at most the segment's
     * @throws ReplacedException before any record is shown
     */
    public Place scan(Segment segment, Place from, long after, long through, IntPredicate keys, Visitor visitor)
            throws IOException {
        if (from.sequence() >= through) {
            return from;
        }
        ReadableFile file;
        try {
            file = disk.read(segment.file());
        } catch (NoSuchFileException e) {
            if (segment.isReplaced()) {
                throw new ReplacedException(segment);
            }
            if (!chain.isTrimmed(segment) && isNews(segment, WHOLE_FILE)) {
                quarantine.report(
                        damageName(segment, WHOLE_FILE),
                        describe(segment, "is missing", segment.after(), segment.through()));
            }
            return new Place(from.offset(), through);
        }
        try (file) {
            return scan(file, segment, from, new Selection(after, through, keys), visitor);
        }
    }

    private Place scan(ReadableFile file, Segment segment, Place from, Selection selection, Visitor visitor)
            throws IOException {
        FrameScanner scanner = new FrameScanner(file, segment, format, from.offset());
        long passed = from.sequence();
        while (passed < selection.through) {
            Frame frame = scanner.next(selection);
            long invalidFrom = scanner.invalidFrom();
            if (frame == null) {
                long end = scanner.offset();
                damaged(
                        file,
                        segment,
                        new Place(invalidFrom < 0 ? end : invalidFrom, passed),
                        new Place(end, segment.through()));
                return new Place(end, selection.through);
            }
            long before = frame.kind == Frame.MARK ? frame.sequence : frame.sequence - 1;
            if (invalidFrom >= 0) {
                damaged(file, segment, new Place(invalidFrom, passed), new Place(frame.offset, before));
            }
            // A frame that follows damage has not been put to the selection yet.
            boolean selected = invalidFrom >= 0 ? selection.test(frame) : selection.lastResult;
            if (frame.sequence > selection.through || (selected && !visitor.take(frame))) {
                return new Place(frame.offset, Math.min(before, selection.through));
            }
            passed = Math.max(passed, frame.sequence);
        }
        return new Place(scanner.offset(), passed);
    }

    private void damaged(ReadableFile file, Segment segment, Place from, Place to) {
        if (isNews(segment, to.offset())) {
            String name = damageName(segment, to.offset());
            String report = from.offset() == to.offset()
                    ? describe(segment, "ends early, at byte " + to.offset(), from.sequence(), to.sequence())
                    : describe(
                                    segment,
                                    "is damaged from byte " + from.offset() + " to " + to.offset(),
                                    from.sequence(),
                                    to.sequence())
                            + " " + quarantine.setAside(name, file, from.offset(), to.offset());
            quarantine.report(name, report);
        }
    }

    private boolean isNews(Segment segment, long end) {
        if (segment.noteDamage(end) && !quarantine.isReported(damageName(segment, end))) {
            onNewDamage.run();
            try {
                disk.delete(segment.indexFile());
            } catch (IOException e) {
                // The damage is noted by now, so failing here would swallow its report.
                LOG.debug("The stale index {} could not be deleted", segment.indexFile(), e);
            }
            return true;
        }
        return false;
    }

    private static String damageName(Segment segment, long end) {
        return end == WHOLE_FILE
                ? Quarantine.nameOfMissing(segment.number(), segment.number())
                : segment.stem() + "-to-" + end;
    }

    private String describe(Segment segment, String fault, long lostAfter, long lostThrough) {
        String loss = lostThrough > lostAfter
                ? "Its records " + (lostAfter + 1) + " to " + lostThrough + " are lost, and the others are kept."
                : "No record is lost.";
        return "The " + format.title() + " file " + segment.file() + " " + fault + ". " + loss;
    }

    /** Remembers its last answer, so that the caller's predicate is asked once for each record. */
    private static final class Selection implements Predicate<Frame> {
        private final long after;
        private final long through;
        private final IntPredicate keys;
        private boolean lastResult;

        Selection(long after, long through, IntPredicate keys) {
            this.after = after;
            this.through = through;
            this.keys = keys;
        }

        @Override
        public boolean test(Frame frame) {
            lastResult = frame.kind == Frame.RECORD
                    && frame.sequence > after
                    && frame.sequence <= through
                    && keys.test(frame.key);
            return lastResult;
        }
    }
}
