package io.tagwell.engine.transfer;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.CsvFile;
import io.tagwell.engine.csv.CsvOptions;
import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.ingest.Admission;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.series.ImportedValues;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.history.HistoryImport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Takes CSV files into history, each whole or not at all, past the journal and so past every destination. */
public final class Imports {
    /**
     * What a file held.
     *
     * @param added the samples that history did not have
     * @param to the last sample's time
     */
    public record Result(
            long rows,
            long samples,
            long added,
            int series,
            List<String> topics,
            Instant from,
            Instant to,
            List<String> notes) {}

    /**
     * How far an import has come.
     *
     * @param bytes of the file, so far
     * @param percent of checking and reading it
     */
    public record Progress(@Nullable String topic, long bytes, Phase phase, int percent) {}

    /** In the order in which they come. */
    public enum Phase {
        RECEIVING,
        WAITING,
        CHECKING,
        READING,
        COMMITTING
    }

    private static final class Job {
        final @Nullable String topic;
        final Upload upload;
        volatile Phase phase = Phase.RECEIVING;

        Job(@Nullable String topic, Upload upload) {
            this.topic = topic;
            this.upload = upload;
        }

        Progress progress() {
            long work = Math.max(1, upload.size() * (CsvFile.CHECKING_PASSES + 1));
            return new Progress(topic, upload.size(), phase, (int) Math.min(100, 100 * upload.bytesRead() / work));
        }
    }

    private final Disk disk;
    private final Path folder;
    private final SeriesDictionary dictionary;
    private final Historian historian;
    private final Admission admission;
    private final ImportCommits commits;
    private final AtomicLong uploads = new AtomicLong();
    private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();

    /** One at a time bounds their memory. */
    private final ReentrantLock turn = new ReentrantLock(true);

    /** @param folder for uploads. What a crash has left there is deleted. */
    public Imports(
            Disk disk,
            Path folder,
            SeriesDictionary dictionary,
            CurrentValues values,
            Historian historian,
            Cleanup cleanup,
            Admission admission)
            throws IOException {
        this.disk = disk;
        this.folder = folder;
        this.dictionary = dictionary;
        this.historian = historian;
        this.admission = admission;
        commits = new ImportCommits(historian, values, cleanup);
        if (disk.exists(folder)) {
            for (Path left : disk.list(folder)) {
                disk.delete(left);
            }
        }
    }

    /**
     * Returns once the samples are durable.
     *
     * @param topic null to keep the file's own
     * @throws io.tagwell.engine.csv.BadFileException if the file or the topic is at fault
     */
    public Result run(InputStream body, @Nullable String topic, CsvOptions options) throws IOException {
        if (topic != null) {
            Placement.checkTopic(topic);
        }
        checkRoom();
        disk.createDirectories(folder);
        Job job = new Job(topic, new Upload(disk, folder.resolve(uploads.incrementAndGet() + ".tmp"), this::checkRoom));
        jobs.add(job);
        try (Upload upload = job.upload) {
            upload.receive(body);
            job.phase = Phase.WAITING;
            turn.lock();
            try {
                job.phase = Phase.CHECKING;
                return store(job, CsvFile.check(upload::open, options));
            } finally {
                turn.unlock();
            }
        } finally {
            jobs.remove(job);
        }
    }

    /** An import stops where ingest does: at the disk's reserve, and when the hub stops. */
    private void checkRoom() throws IOException {
        Optional<String> obstacle = admission.obstacle();
        if (obstacle.isPresent()) {
            throw new IOException(obstacle.get());
        }
    }

    private Result store(Job job, CsvFile file) throws IOException {
        // First, so that a store which takes no import now is left no names.
        try (HistoryImport staged = historian.beginImport()) {
            List<Series> series = Placement.of(file.series(), job.topic, dictionary);
            // A sample must never outlive the name of its series.
            dictionary.sync();
            job.phase = Phase.READING;
            Tally tally = new Tally(series, staged);
            file.read(tally);
            job.phase = Phase.COMMITTING;
            long added = commits.commit(staged, tally.newest());
            return new Result(
                    file.rows(),
                    tally.samples,
                    added,
                    series.size(),
                    series.stream().map(one -> one.topic().name()).distinct().toList(),
                    Micros.toInstant(tally.from),
                    Micros.toInstant(tally.to),
                    file.notes());
        }
    }

    /** Passes samples on, and keeps what is reported and shown of them. */
    private static final class Tally implements CsvFile.Sink {
        private final List<Series> series;
        private final HistoryImport staged;
        private final CurrentValue[] newest;
        long samples;
        long from = Long.MAX_VALUE;
        long to = Long.MIN_VALUE;

        Tally(List<Series> series, HistoryImport staged) {
            this.series = series;
            this.staged = staged;
            newest = new CurrentValue[series.size()];
        }

        @Override
        public void accept(int index, long timeMicros, Value value, int quality) throws IOException {
            staged.add(series.get(index).id(), timeMicros, value, quality);
            samples++;
            from = Math.min(from, timeMicros);
            to = Math.max(to, timeMicros);
            if (newest[index] == null || newest[index].timeMicros() <= timeMicros) {
                newest[index] = ImportedValues.sample(timeMicros, value, quality);
            }
        }

        Map<Series, CurrentValue> newest() {
            Map<Series, CurrentValue> bySeries = new LinkedHashMap<>();
            for (int index = 0; index < newest.length; index++) {
                bySeries.put(series.get(index), newest[index]);
            }
            return bySeries;
        }
    }

    /** Oldest first. */
    public List<Progress> running() {
        return jobs.stream().map(Job::progress).toList();
    }

    /** Shows the series of an import that was committed just before a crash or a failure. Quick if there is none. */
    public void settleInterrupted() throws IOException {
        commits.settleInterrupted();
    }
}
