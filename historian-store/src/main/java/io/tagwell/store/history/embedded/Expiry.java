package io.tagwell.store.history.embedded;

import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.file.RowGroup;
import io.tagwell.store.history.file.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** Finds what retention or a purge takes, and rewrites the files without it. The caller keeps other upkeep out. */
final class Expiry {
    /** How many files' worth of time one new archive covers, which bounds its size and the memory to write it. */
    private static final int FILES_PER_ARCHIVE = 8;

    /** When, under some rules, a file first has a sample that is older than its series keeps. */
    private record Due(Retention.Rules rules, long micros) {}

    private final SealedFolder folder;
    private final FileReader reader;
    private final Rewriter rewriter;

    /** A file whose oldest samples are kept for ever would otherwise be searched at every run. */
    private final Map<StoredFile, Due> due = new WeakHashMap<>();

    Expiry(SealedFolder folder, FileReader reader, Rewriter rewriter) {
        this.folder = folder;
        this.reader = reader;
        this.rewriter = rewriter;
    }

    /** Safe beside any other work. */
    List<Expiring> preview(List<StoredFile> files, List<Head> heads, Retention retention) throws IOException {
        Selection expired = Ranges.before(retention::horizon, Long.MIN_VALUE, retention.latestHorizon());
        Map<Integer, Expiring> bySeries = new TreeMap<>();
        Consumer<Expiring> sum = found -> bySeries.merge(found.series(), found, Expiring::plus);
        for (StoredFile file : files) {
            census(file, expired, sum);
        }
        for (Head head : heads) {
            Head.Published published = head.published();
            if (published.minTime() < retention.latestHorizon()) {
                for (int series : head.series()) {
                    long horizon = retention.horizon(series);
                    int[] rows = head.rowsOf(series, published.rows(), time -> time < horizon);
                    if (rows.length > 0) {
                        sum.accept(new Expiring(
                                series, rows.length, head.time(rows[0]), head.time(rows[rows.length - 1])));
                    }
                }
            }
        }
        return List.copyOf(bySeries.values());
    }

    private void census(StoredFile file, Selection wanted, Consumer<Expiring> found) throws IOException {
        if (wanted.overlaps(file.extent())) {
            for (RowGroup group : reader.footer(file).groups()) {
                if (wanted.overlaps(group.extent())) {
                    reader.census(file, group, wanted).forEach(found);
                }
            }
        }
    }

    /** The archives come first: they hide the samples in their time from trends, so a crash counts nothing twice. */
    void expire(Retention retention) throws IOException {
        List<StoredFile> expired = new ArrayList<>();
        try (Pinned files = folder.pin(file -> file.extent().minTime() < retention.latestHorizon())) {
            for (StoredFile file : files.sampleFiles()) {
                if (hasExpired(file, retention)) {
                    expired.add(file);
                }
            }
            archive(expired, retention);
            cut(expired, retention::horizon);
        }
        try (Pinned files = folder.pin(file -> file.extent().minTime() < retention.horizon(Resolution.MINUTE))) {
            for (StoredFile archive : files.archives()) {
                if (reader.footer(archive).blocks().stream()
                        .anyMatch(block -> block.extent().minTime() < retention.horizon(block.resolution()))) {
                    rewriter.rewriteArchives(List.of(archive), (resolution, series) -> retention.horizon(resolution));
                }
            }
        }
    }

    private boolean hasExpired(StoredFile file, Retention retention) throws IOException {
        Retention.Rules rules = retention.rules();
        Due known = due.get(file);
        if (known != null && known.rules.equals(rules) && retention.nowMicros() < known.micros) {
            return false;
        }
        List<Expiring> found = new ArrayList<>();
        long[] earliest = {Long.MAX_VALUE};
        IntToLongFunction ifEverExpiring =
                series -> retention.horizon(series) == Long.MIN_VALUE ? Long.MIN_VALUE : Long.MAX_VALUE;
        census(file, Ranges.before(ifEverExpiring, Long.MIN_VALUE, Long.MAX_VALUE), each -> {
            if (found.isEmpty() && each.firstMicros() < retention.horizon(each.series())) {
                found.add(each);
            }
            long dayAfter = Resolution.DAY.floor(each.firstMicros()) + Resolution.DAY.micros();
            earliest[0] = Math.min(earliest[0], dayAfter + rules.keepMicros(each.series()));
        });
        due.put(file, new Due(rules, earliest[0]));
        return !found.isEmpty();
    }

    private void archive(List<StoredFile> files, Retention retention) throws IOException {
        long[] ends = files.stream()
                .mapToLong(file -> file.extent().maxTime())
                .sorted()
                .toArray();
        long from = Long.MIN_VALUE;
        for (int next = FILES_PER_ARCHIVE;
                !files.isEmpty() && from < retention.latestHorizon();
                next += FILES_PER_ARCHIVE) {
            long to = Math.min(
                    retention.latestHorizon(), next < ends.length ? Resolution.DAY.floor(ends[next]) : Long.MAX_VALUE);
            Selection slice = Ranges.before(retention::horizon, from, to);
            try (Pinned existing = folder.pin(file -> file.place().archive())) {
                folder.replace(
                        List.of(),
                        folder.nextPlace(true),
                        out -> new Archiver(reader, existing.all(), retention, rewriter.archiveWriter(out))
                                .write(new SeriesScan(reader, files, slice)));
            }
            from = to;
        }
    }

    /** Oldest first, so that a crash never leaves a superseded version as the last. */
    private void cut(List<StoredFile> files, IntToLongFunction horizon) throws IOException {
        for (StoredFile file : files) {
            rewriter.rewriteSamples(List.of(file), Ranges.since(horizon));
        }
    }

    void purge(int[] series, long beforeMicros) throws IOException {
        long before = Resolution.DAY.floor(beforeMicros);
        Query purged = new Query(series, Long.MIN_VALUE, before);
        IntToLongFunction horizon = id -> purged.rank(id) == Query.UNWANTED ? Long.MIN_VALUE : before;
        try (Pinned files = folder.pin(file -> purged.overlaps(file.extent()))) {
            for (StoredFile file : files.sampleFiles()) {
                AtomicBoolean found = new AtomicBoolean();
                census(file, purged, each -> found.set(true));
                if (found.get()) {
                    cut(List.of(file), horizon);
                }
            }
            for (StoredFile archive : files.archives()) {
                if (reader.footer(archive).blocks().stream().anyMatch(block -> purged.overlaps(block.extent()))) {
                    rewriter.rewriteArchives(List.of(archive), (resolution, id) -> horizon.applyAsLong(id));
                }
            }
        }
    }
}
