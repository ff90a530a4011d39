package io.tagwell.store.history.embedded;

import io.tagwell.store.history.file.RowGroup;
import io.tagwell.store.history.file.Samples;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every stored version that a query wants, by time, rank and arrival.
 *
 * <p>A file, a row group or a head is opened when the merge reaches its first time, and decoded once, into runs. Where
 * more overlaps in time than the memory allows, the runs that have waited longest go to a scratch file.
 */
final class Merge implements Closeable {
    private static final int HEAD_RUN_ROWS = 16_384;

    private interface Opening {
        void open() throws IOException;
    }

    private record Unopened(long minTime, Opening opening) {}

    private final SealedFolder folder;
    private final FileReader reader;
    private final Pinned files;
    private final Query query;
    private final long maxResidentBytes;
    private final List<Unopened> included = new ArrayList<>();
    private final PriorityQueue<Unopened> unopened = new PriorityQueue<>(Comparator.comparingLong(Unopened::minTime));
    private final PriorityQueue<Run> waiting = new PriorityQueue<>();
    private final Set<Run> resident = new LinkedHashSet<>();
    private long residentBytes;

    private @Nullable Run current;
    private @Nullable Scratch scratch;

    /** Takes over the files, and includes them. Heads are then included oldest first. */
    Merge(SealedFolder folder, FileReader reader, Pinned files, Query query, long maxResidentBytes) {
        this.folder = folder;
        this.query = query;
        this.maxResidentBytes = maxResidentBytes;
        this.reader = reader;
        this.files = files;
        files.sampleFiles().forEach(this::includeFile);
    }

    private void includeFile(StoredFile file) {
        int source = included.size();
        include(new Unopened(file.extent().minTime(), () -> openFile(file, source)));
    }

    void include(Head head) {
        Head.Published published = head.published();
        if (query.overlaps(published.minTime(), published.maxTime())) {
            int source = included.size();
            include(new Unopened(published.minTime(), () -> openHead(head, published.rows(), source)));
        }
    }

    private void include(Unopened source) {
        included.add(source);
        unopened.add(source);
    }

    private void openFile(StoredFile file, int source) throws IOException {
        List<RowGroup> groups = reader.footer(file).groups();
        for (int i = 0; i < groups.size(); i++) {
            RowGroup group = groups.get(i);
            int part = i;
            if (query.overlaps(group.extent())) {
                unopened.add(new Unopened(
                        group.extent().minTime(), () -> start(reader.rows(file, group, query), source, part)));
            }
        }
    }

    private void openHead(Head head, int limit, int source) throws IOException {
        int capacity = Math.min(limit, HEAD_RUN_ROWS);
        Samples samples = new Samples(capacity);
        int part = 0;
        for (int series : query.ascendingSeries()) {
            int rank = query.rank(series);
            for (int row : head.rowsOf(series, limit, query::includes)) {
                if (samples.isFull()) {
                    start(samples, source, part++);
                    samples = new Samples(capacity);
                }
                samples.addRow(rank, head.chunkOf(row), Head.offset(row));
            }
        }
        start(samples, source, part);
    }

    private void start(Samples samples, int source, int part) throws IOException {
        if (samples.size() == 0) {
            return;
        }
        while (residentBytes + samples.bytes() > maxResidentBytes && !resident.isEmpty()) {
            Run oldest = resident.iterator().next();
            release(oldest);
            oldest.spill(this::scratch);
        }
        Run run = new Run(samples, source, part);
        resident.add(run);
        residentBytes += run.samples().bytes();
        waiting.add(run);
    }

    private void release(Run run) {
        if (resident.remove(run)) {
            residentBytes -= run.samples().bytes();
        }
    }

    private Scratch scratch() throws IOException {
        if (scratch == null) {
            scratch = folder.scratch();
        }
        return scratch;
    }

    /** The run whose place is the next version, or null at the end. */
    @Nullable
    Run next() throws IOException {
        Run run = current;
        if (run != null) {
            if (!run.advance()) {
                release(run);
            } else if (!mustOpenBefore(run) && (waiting.isEmpty() || run.compareTo(waiting.element()) < 0)) {
                return run.withValue();
            } else {
                waiting.add(run);
            }
        }
        while (mustOpenBefore(waiting.peek())) {
            unopened.remove().opening().open();
        }
        current = waiting.poll();
        return current == null ? null : current.withValue();
    }

    private boolean mustOpenBefore(@Nullable Run run) {
        return !unopened.isEmpty() && (run == null || unopened.element().minTime() <= run.time());
    }

    @Override
    public void close() throws IOException {
        files.close();
        included.clear();
        rewind();
    }

    /** Starts again on the same files, and on the heads as they were. */
    void rewind() throws IOException {
        Scratch used = scratch;
        scratch = null;
        current = null;
        unopened.clear();
        unopened.addAll(included);
        waiting.clear();
        resident.clear();
        residentBytes = 0;
        if (used != null) {
            used.close();
        }
    }
}
