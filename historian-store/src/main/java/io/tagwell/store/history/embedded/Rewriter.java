package io.tagwell.store.history.embedded;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.SeriesNames;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.file.ArchiveWriter;
import io.tagwell.store.history.file.FileOutput;
import io.tagwell.store.history.file.Layout;
import io.tagwell.store.history.file.SampleFileWriter;
import io.tagwell.store.history.file.Selection;
import io.tagwell.store.history.file.Summaries;
import io.tagwell.store.history.file.SummaryBlock;
import java.io.IOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Writes heads as files, and files as fewer or smaller files. */
final class Rewriter {
    /** The summaries before the time that it gives are left out. */
    interface SummaryHorizon {
        long of(Resolution resolution, int series);
    }

    private final SealedFolder folder;
    private final FileReader reader;
    private final Layout layout;
    private final SeriesNames names;
    private final Rush rush;

    Rewriter(SealedFolder folder, FileReader reader, Layout layout, SeriesNames names, Rush rush) {
        this.rush = rush;
        this.folder = folder;
        this.reader = reader;
        this.layout = layout;
        this.names = names;
    }

    SampleFileWriter sampleWriter(FileOutput out, long seal) {
        return new SampleFileWriter(out, layout, names, seal, rush);
    }

    ArchiveWriter archiveWriter(FileOutput out) {
        return new ArchiveWriter(out, layout);
    }

    /** A head's published rows. */
    SealedFolder.Content contentOf(Head head, long seal) {
        return out -> {
            SampleFileWriter writer = sampleWriter(out, seal);
            int limit = head.published().rows();
            for (int series : head.series()) {
                for (int row : head.rowsOf(series, limit, time -> true)) {
                    writer.add(head.chunkOf(row), Head.offset(row));
                }
            }
            writer.finish();
        };
    }

    /** Replaces neighbouring sample files with one that holds their selected rows. */
    void rewriteSamples(List<StoredFile> files, Selection kept) throws IOException {
        SealedFile.Place place = folder.placeOf(files);
        folder.replace(files, place, out -> {
            SampleFileWriter writer = sampleWriter(out, place.last());
            for (SeriesScan scan = new SeriesScan(reader, files, kept); scan.hasRow(); scan.advance()) {
                writer.add(scan.samples(), scan.row());
            }
            writer.finish();
        });
    }

    /** Replaces neighbouring archives with one. No two hold a summary of the same time, so they only interleave. */
    void rewriteArchives(List<StoredFile> files, SummaryHorizon horizon) throws IOException {
        folder.replace(files, folder.placeOf(files), out -> {
            ArchiveWriter writer = archiveWriter(out);
            for (Resolution resolution : Resolution.ALL) {
                PriorityQueue<ArchiveScan> scans = new PriorityQueue<>(Comparator.comparingInt(ArchiveScan::series)
                        .thenComparingLong(scan -> scan.summary().startMicros()));
                for (StoredFile file : files) {
                    new ArchiveScan(file, resolution).advanceIn(scans);
                }
                while (!scans.isEmpty()) {
                    ArchiveScan scan = scans.remove();
                    if (scan.summary().startMicros() >= horizon.of(resolution, scan.series())) {
                        writer.add(resolution, scan.series(), scan.summary());
                    }
                    scan.advanceIn(scans);
                }
            }
            writer.finish();
        });
    }

    /** One archive's summaries of one resolution. */
    private final class ArchiveScan {
        private final StoredFile file;
        private final Iterator<SummaryBlock> blocks;
        private Summaries block = new Summaries();
        private int index;

        ArchiveScan(StoredFile file, Resolution resolution) throws IOException {
            this.file = file;
            blocks = reader.footer(file).blocks().stream()
                    .filter(each -> each.resolution() == resolution)
                    .iterator();
        }

        int series() {
            return block.series(index);
        }

        Summarizer summary() {
            return block.get(index);
        }

        /** Joins the queue if it has another summary. */
        void advanceIn(Queue<ArchiveScan> queue) throws IOException {
            if (++index >= block.size()) {
                if (!blocks.hasNext()) {
                    return;
                }
                block = reader.summariesOnce(file, blocks.next());
                index = 0;
            }
            queue.add(this);
        }
    }
}
