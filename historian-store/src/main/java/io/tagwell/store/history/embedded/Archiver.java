package io.tagwell.store.history.embedded;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.file.ArchiveWriter;
import io.tagwell.store.history.file.Samples;
import io.tagwell.store.history.file.Summaries;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Writes the summaries of samples that are about to go, as one new archive. */
final class Archiver {
    private final FileReader reader;
    private final List<StoredFile> archives;
    private final Retention retention;
    private final ArchiveWriter writer;
    private final Deque<Summarizer> archivedSpans = new ArrayDeque<>();
    private List<Summarizer> minutes = new ArrayList<>();
    private int series = -1;
    private long day;

    /** Takes the archives that there are already, whose times it leaves out. That makes it safe to repeat. */
    Archiver(FileReader reader, List<StoredFile> archives, Retention retention, ArchiveWriter writer) {
        this.reader = reader;
        this.archives = archives;
        this.retention = retention;
        this.writer = writer;
    }

    void write(SeriesScan scan) throws IOException {
        while (scan.hasRow()) {
            Samples samples = scan.samples();
            int row = scan.row();
            scan.advance();
            if (!scan.hasRow() || scan.compareTo(samples, row) != 0) {
                add(samples, row);
            }
        }
        endSpan();
        writer.finish();
    }

    private void add(Samples samples, int row) throws IOException {
        long time = samples.time(row);
        if (samples.series(row) != series || Resolution.DAY.period(time) != day) {
            endSpan();
            series = samples.series(row);
            day = Resolution.DAY.period(time);
            findArchivedSpans(time);
        }
        while (!archivedSpans.isEmpty() && archivedSpans.element().endMicros() < time) {
            // A new summary must not reach across an old one.
            endSpan();
            archivedSpans.remove();
        }
        if (archivedSpans.isEmpty() || time < archivedSpans.element().startMicros()) {
            samples.addTo(Summaries.at(minutes, Resolution.MINUTE, time), row);
        }
    }

    private void findArchivedSpans(long first) throws IOException {
        long last = Resolution.DAY.floor(first) + Resolution.DAY.micros() - 1;
        List<Summarizer> found = new ArrayList<>();
        for (StoredFile archive : archives) {
            if (archive.extent().overlaps(series, first, last)) {
                found.addAll(
                        SeriesSummaries.of(reader, archive, series, first, last).within(Resolution.DAY, first, last));
            }
        }
        found.sort(Comparator.comparingLong(Summarizer::startMicros));
        archivedSpans.clear();
        archivedSpans.addAll(found);
    }

    private void endSpan() throws IOException {
        if (minutes.isEmpty()) {
            return;
        }
        List<Summarizer> level = minutes;
        for (int i = Resolution.ALL.indexOf(Resolution.MINUTE); i + 1 < Resolution.ALL.size(); i++) {
            Resolution resolution = Resolution.ALL.get(i);
            List<Summarizer> coarser = Summaries.rollUp(level, Resolution.ALL.get(i + 1));
            if (level.get(0).startMicros() >= retention.horizon(resolution)) {
                writeParts(resolution, level, coarser);
            }
            level = coarser;
        }
        writer.add(Resolution.DAY, series, level.get(0));
        minutes = new ArrayList<>();
    }

    /** A summary that is the only part of the coarser one says nothing more, and is left out. */
    private void writeParts(Resolution resolution, List<Summarizer> parts, List<Summarizer> wholes) throws IOException {
        int whole = 0;
        for (Summarizer part : parts) {
            if (part.startMicros() > wholes.get(whole).endMicros()) {
                whole++;
            }
            if (part.startMicros() != wholes.get(whole).startMicros()
                    || part.endMicros() != wholes.get(whole).endMicros()) {
                writer.add(resolution, series, part);
            }
        }
    }
}
