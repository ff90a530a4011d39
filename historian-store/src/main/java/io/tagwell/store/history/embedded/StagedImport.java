package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.file.Extent;
import io.tagwell.store.history.file.SampleFileWriter;
import io.tagwell.store.history.file.Samples;
import io.tagwell.store.history.file.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An import that waits in temporary files, each a sorted head, and is committed as one file. */
final class StagedImport implements HistoryImport {
    private record Version(Samples samples, int row) {
        boolean repeats(Version other) {
            return samples.sameValueAndQuality(row, other.samples, other.row);
        }
    }

    private final SealedFolder folder;
    private final FileReader reader;
    private final Rewriter rewriter;
    private final ReentrantLock upkeep;
    private final long headBytes;
    private final Runnable onCommit;
    private final List<StoredFile> staged = new ArrayList<>();
    private Head head = new Head();
    private boolean ended;

    StagedImport(
            SealedFolder folder,
            FileReader reader,
            Rewriter rewriter,
            ReentrantLock upkeep,
            long headBytes,
            Runnable onCommit) {
        this.folder = folder;
        this.reader = reader;
        this.rewriter = rewriter;
        this.upkeep = upkeep;
        this.headBytes = headBytes;
        this.onCommit = onCommit;
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) throws IOException {
        requireOpen();
        head.add(series, timeMicros, value, quality);
        if (head.bytes() >= headBytes) {
            stage();
        }
    }

    private void stage() throws IOException {
        head.publish();
        folder.stage(rewriter.contentOf(head, 0)).ifPresent(staged::add);
        head = new Head();
    }

    @Override
    public long commit() throws IOException {
        return commit(Ranges::within);
    }

    /** A first version that repeats the last one here is stored again, and never read. */
    @Override
    public long commitAll() throws IOException {
        return commit(extent -> Ranges.before(series -> Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE));
    }

    /** @param compared the samples that the import is compared with, given its extent */
    private long commit(Function<Extent, Selection> compared) throws IOException {
        requireOpen();
        ended = true;
        stage();
        if (staged.isEmpty()) {
            return 0;
        }
        Selection overlapping = compared.apply(
                staged.stream().map(StoredFile::extent).reduce(Extent::plus).orElseThrow());
        long added;
        upkeep.lock();
        try (Pinned existing = folder.pin(file -> overlapping.overlaps(file.extent()))) {
            SealedFile.Place place = folder.nextPlace(false);
            added = folder.replace(
                            List.of(),
                            place,
                            out -> writeNew(
                                    new SeriesScan(reader, staged, Ranges.ALL),
                                    new SeriesScan(reader, existing.sampleFiles(), overlapping),
                                    rewriter.sampleWriter(out, place.last())))
                    .map(StoredFile::samples)
                    .orElse(0L);
        } finally {
            upkeep.unlock();
        }
        onCommit.run();
        return added;
    }

    private static void writeNew(SeriesScan imported, SeriesScan existing, SampleFileWriter writer) throws IOException {
        List<Version> incoming = new ArrayList<>();
        List<Version> known = new ArrayList<>();
        while (imported.hasRow()) {
            Version sample = new Version(imported.samples(), imported.row());
            takeVersions(imported, sample, incoming);
            takeVersions(existing, sample, known);
            if (!endsWith(known, incoming)) {
                boolean firstRepeats =
                        !known.isEmpty() && known.get(known.size() - 1).repeats(incoming.get(0));
                for (int i = firstRepeats ? 1 : 0; i < incoming.size(); i++) {
                    writer.add(incoming.get(i).samples, incoming.get(i).row);
                }
            }
        }
        writer.finish();
    }

    /** Moves past a sample's series and time, and collects the versions there, without repeats. */
    private static void takeVersions(SeriesScan scan, Version sample, List<Version> into) throws IOException {
        into.clear();
        for (; scan.hasRow() && scan.compareTo(sample.samples, sample.row) <= 0; scan.advance()) {
            if (scan.compareTo(sample.samples, sample.row) == 0) {
                Version version = new Version(scan.samples(), scan.row());
                if (into.isEmpty() || !version.repeats(into.get(into.size() - 1))) {
                    into.add(version);
                }
            }
        }
    }

    private static boolean endsWith(List<Version> versions, List<Version> tail) {
        int offset = versions.size() - tail.size();
        return offset >= 0
                && IntStream.range(0, tail.size()).allMatch(i -> tail.get(i).repeats(versions.get(offset + i)));
    }

    private void requireOpen() {
        if (ended) {
            throw new IllegalStateException("The import has ended");
        }
    }

    @Override
    public void close() {
        ended = true;
        staged.forEach(StoredFile::unpin);
        staged.clear();
    }
}
