package io.tagwell.store.segment;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import java.io.IOException;

/**
 * What a segment holds, judged from its bytes alone. Invalid bytes before a mark had been synced, so they are damage.
 * Those after the last mark are a torn commit, and nothing behind them was ever acknowledged.
 *
 * @param lastMark the offset of the last mark and the sequence that it vouches for; the start if there is none
 * @param end the end of what is to be kept
 */
record Survey(Place lastMark, Place end, boolean damaged) {
    static Survey of(Disk disk, LogFormat format, Segment segment) throws IOException {
        Place lastMark = segment.start();
        long endOffset = 0;
        long endSequence = segment.after();
        boolean damaged = false;
        boolean torn = false;
        try (ReadableFile file = disk.read(segment.file())) {
            FrameScanner scanner = new FrameScanner(file, segment, format, 0);
            for (Frame frame = scanner.next(any -> true); frame != null; frame = scanner.next(any -> true)) {
                torn |= scanner.invalidFrom() >= 0;
                if (frame.kind == Frame.MARK) {
                    lastMark = new Place(frame.offset, frame.sequence);
                    damaged |= torn;
                    torn = false;
                }
                if (!torn) {
                    endOffset = frame.end();
                    endSequence = frame.sequence;
                }
            }
        }
        return new Survey(lastMark, new Place(endOffset, endSequence), damaged);
    }

    boolean endsUnmarked() {
        return end.sequence() > lastMark.sequence();
    }
}
