package io.tagwell.store.history.embedded;

import io.tagwell.store.history.Buckets;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.Summary;
import io.tagwell.store.history.file.Extent;
import io.tagwell.store.history.file.RowGroup;
import io.tagwell.store.history.file.RowSort;
import io.tagwell.store.history.file.Samples;
import io.tagwell.store.history.file.SummaryBlock;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Summarizes one series into buckets, from the coarsest stored summaries that give the same result as its samples.
 *
 * <p>Files, summaries and runs of samples wait in one queue by their first time. A summary is taken whole if it lies in
 * one bucket and ends before anything else starts, since then nothing can supersede a sample in it or fall between two.
 * Otherwise it is exchanged for its parts: finer summaries, and at last samples.
 */
final class SummaryMerge {
    private final FileReader reader;
    private final int series;
    private final Buckets buckets;
    private final long from;
    private final long to;
    private final PriorityQueue<Piece> queue = new PriorityQueue<>();
    private int sources;

    /** Samples before this are outside the range, or in the time of an archived summary. */
    private long floor;

    /** Files and heads are then included oldest first. */
    SummaryMerge(FileReader reader, int series, Buckets buckets) {
        this.reader = reader;
        this.series = series;
        this.buckets = buckets;
        from = buckets.from();
        to = buckets.to();
        floor = from;
    }

    void include(StoredFile file) {
        long source = (long) sources++ << Integer.SIZE;
        later(file.extent().minTime(), () -> {
            if (file.place().archive()) {
                openArchive(file);
            } else {
                openSamples(file, source);
            }
        });
    }

    void include(Head head) {
        long source = (long) sources++ << Integer.SIZE;
        Head.Published published = head.published();
        if (published.maxTime() >= from) {
            later(published.minTime(), () -> {
                int[] rows = head.rowsOf(series, published.rows(), time -> time >= from && time < to);
                Samples samples = new Samples(rows.length);
                for (int row : rows) {
                    samples.addRow(series, head.chunkOf(row), Head.offset(row));
                }
                queueRows(samples, from, to - 1, source);
            });
        }
    }

    List<Summary> summarize() throws IOException {
        for (Piece piece = queue.poll(); piece != null && piece.start() < to; piece = queue.poll()) {
            if (piece.step(queue.isEmpty() ? to : Math.min(to, queue.element().start()))) {
                queue.add(piece);
            }
        }
        return buckets.finish();
    }

    private void openArchive(StoredFile file) throws IOException {
        SeriesSummaries stored = SeriesSummaries.of(reader, file, series, Resolution.DAY.floor(from), Long.MAX_VALUE);
        List<Summarizer> days = stored.within(Resolution.DAY, from, to - 1);
        if (!days.isEmpty()) {
            queue.add(new Archived(stored, days));
        }
    }

    private void openSamples(StoredFile file, long source) throws IOException {
        List<RowGroup> groups = reader.footer(file).groups();
        Map<Integer, List<SummaryBlock>> stretches =
                SeriesSummaries.of(reader, file, series, from, to - 1).blocks().stream()
                        .collect(Collectors.groupingBy(SummaryBlock::firstGroup));
        int index = 0;
        while (index < groups.size()) {
            List<SummaryBlock> blocks = stretches.get(index);
            int count = blocks == null ? 1 : blocks.get(0).groups();
            if (blocks != null || groups.get(index).extent().overlaps(series, from, to - 1)) {
                SeriesSummaries stored = new SeriesSummaries(reader, file, series, blocks == null ? List.of() : blocks);
                new Stretch(stored, groups.subList(index, index + count), source + index).queueAll();
            }
            index += count;
        }
    }

    private void later(long start, Opening opening) {
        queue.add(new Unopened(start, opening));
    }

    private void queueRows(Samples samples, long first, long last, long age) {
        int row = RowSort.firstWhere(samples.size(), i -> samples.time(i) >= first);
        int end = RowSort.firstWhere(samples.size(), i -> samples.time(i) > last);
        if (row < end) {
            queue.add(new Rows(samples, row, end, age));
        }
    }

    /** Consecutive row groups, with the summaries that are stored for them, if any. */
    private final class Stretch {
        private final SeriesSummaries stored;
        private final List<RowGroup> groups;
        private final long age;
        private int decodedIndex = -1;
        private Samples decoded = new Samples(0);

        Stretch(SeriesSummaries stored, List<RowGroup> groups, long age) {
            this.stored = stored;
            this.groups = groups;
            this.age = age;
        }

        void queueAll() {
            if (stored.blocks().isEmpty()) {
                queueSamples(from, to - 1);
                return;
            }
            SummaryBlock coarsest = stored.blocks().get(stored.blocks().size() - 1);
            later(coarsest.extent().minTime(), () -> {
                List<Summarizer> summaries = stored.within(coarsest.resolution(), from, to - 1);
                if (!summaries.isEmpty()) {
                    queue.add(new Stored(this, new SeriesSummaries.Level(coarsest.resolution(), summaries)));
                }
            });
        }

        void queuePartsOf(Summarizer whole, Resolution resolution) throws IOException {
            Optional<SeriesSummaries.Level> parts = stored.partsOf(whole, resolution);
            if (parts.isPresent()) {
                queue.add(new Stored(this, parts.get()));
            } else {
                queueSamples(Math.max(from, whole.startMicros()), whole.endMicros());
            }
        }

        private void queueSamples(long first, long last) {
            for (int i = 0; i < groups.size(); i++) {
                int index = i;
                Extent extent = groups.get(i).extent();
                if (extent.overlaps(series, first, last)) {
                    later(Math.max(first, extent.minTime()), () -> queueRows(decode(index), first, last, age + index));
                }
            }
        }

        private Samples decode(int index) throws IOException {
            if (index != decodedIndex) {
                decoded = reader.rows(stored.file(), groups.get(index), new Query(new int[] {series}, from, to));
                decodedIndex = index;
            }
            return decoded;
        }
    }

    /** At equal times: what must be opened, then what hides samples, then what may hold versions, then versions. */
    private abstract static class Piece implements Comparable<Piece> {
        static final long UNOPENED = -3;
        static final long ARCHIVED = -2;
        static final long STORED = -1;

        /** One of the constants, or the age of a run of samples. */
        private final long rank;

        Piece(long rank) {
            this.rank = rank;
        }

        abstract long start();

        /** Deals with at least its first item, and with more while they start before the next piece. False at its end. */
        abstract boolean step(long next) throws IOException;

        @Override
        public int compareTo(Piece other) {
            int order = Long.compare(start(), other.start());
            return order != 0 ? order : Long.compare(rank, other.rank);
        }
    }

    private interface Opening {
        void open() throws IOException;
    }

    private static final class Unopened extends Piece {
        private final long start;
        private final Opening opening;

        Unopened(long start, Opening opening) {
            super(UNOPENED);
            this.start = start;
            this.opening = opening;
        }

        @Override
        long start() {
            return start;
        }

        @Override
        boolean step(long next) throws IOException {
            opening.open();
            return false;
        }
    }

    private final class Rows extends Piece {
        private final Samples samples;
        private final int end;
        private int row;

        Rows(Samples samples, int row, int end, long age) {
            super(age);
            this.samples = samples;
            this.row = row;
            this.end = end;
        }

        @Override
        long start() {
            return samples.time(row);
        }

        @Override
        boolean step(long next) {
            do {
                long time = samples.time(row);
                boolean superseded = time == next || (row + 1 < end && samples.time(row + 1) == time);
                if (!superseded && time >= floor) {
                    samples.addTo(buckets.at(time), row);
                }
            } while (++row < end && start() < next);
            return row < end;
        }
    }

    private final class Stored extends Piece {
        private final Stretch stretch;
        private final SeriesSummaries.Level level;
        private int index;

        Stored(Stretch stretch, SeriesSummaries.Level level) {
            super(STORED);
            this.stretch = stretch;
            this.level = level;
        }

        @Override
        long start() {
            return level.summaries().get(index).startMicros();
        }

        @Override
        boolean step(long next) throws IOException {
            List<Summarizer> summaries = level.summaries();
            do {
                Summarizer summary = summaries.get(index++);
                if (summary.startMicros() >= floor && summary.endMicros() < next && buckets.fitsOne(summary)) {
                    buckets.add(summary);
                } else if (summary.endMicros() >= floor) {
                    stretch.queuePartsOf(summary, level.resolution());
                    break;
                }
            } while (index < summaries.size() && start() < next);
            return index < summaries.size();
        }
    }

    /** Days whose samples have expired. Each is final, so it gives way to nothing. */
    private final class Archived extends Piece {
        private final SeriesSummaries stored;
        private final List<Summarizer> days;
        private int index;

        Archived(SeriesSummaries stored, List<Summarizer> days) {
            super(ARCHIVED);
            this.stored = stored;
            this.days = days;
        }

        @Override
        long start() {
            return days.get(index).startMicros();
        }

        @Override
        boolean step(long next) throws IOException {
            Summarizer day = days.get(index++);
            take(day, Resolution.DAY);
            floor = Math.max(floor, day.endMicros() + 1);
            return index < days.size();
        }

        private void take(Summarizer summary, Resolution resolution) throws IOException {
            if (summary.endMicros() < from || summary.startMicros() >= to) {
                return;
            }
            boolean startsInRange = summary.startMicros() >= from;
            Optional<SeriesSummaries.Level> parts =
                    startsInRange && buckets.fitsOne(summary) ? Optional.empty() : stored.partsOf(summary, resolution);
            if (parts.isPresent()) {
                for (Summarizer part : parts.get().summaries()) {
                    take(part, parts.get().resolution());
                }
            } else if (startsInRange) {
                buckets.add(summary);
            }
        }
    }
}
