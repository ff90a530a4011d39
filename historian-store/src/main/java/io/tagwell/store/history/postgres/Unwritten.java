package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Resolution;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The samples that have been fed and are not in the database yet. Many advances share one transaction. */
final class Unwritten {
    /** A transaction locks each chunk that it writes, and a server has room for only some thousand locks. */
    private static final int DAYS_AT_ONCE = 64;

    private record Batch(List<Row> rows, long through, long bytes) {}

    private final Database database;
    private final SeriesKeys keys;
    private final LongConsumer onWrite;
    private final ReentrantLock flushing = new ReentrantLock(true);
    private final Deque<Batch> published = new ArrayDeque<>();
    private List<Row> adding = new ArrayList<>();
    private long advanced;
    private long bytes;
    private long samples;

    /** @param onWrite takes the earliest time */
    Unwritten(Database database, SeriesKeys keys, LongConsumer onWrite) {
        this.database = database;
        this.keys = keys;
        this.onWrite = onWrite;
        advanced = database.known().mark().sealedThrough();
    }

    /** On the feeding thread. */
    void add(Row row) {
        adding.add(row);
    }

    /** On the feeding thread. Gives how much memory is held. */
    synchronized long publish(long through) {
        if (through > advanced) {
            Batch batch = new Batch(
                    adding, through, 1 + adding.stream().mapToLong(Row::bytes).sum());
            published.add(batch);
            adding = new ArrayList<>();
            advanced = through;
            bytes += batch.bytes;
            samples += batch.rows.size();
        }
        return bytes;
    }

    synchronized long samples() {
        return samples;
    }

    private synchronized List<Batch> waiting() {
        return List.copyOf(published);
    }

    private synchronized @Nullable Batch oldest() {
        return published.peek();
    }

    private synchronized void forget(List<Batch> written) {
        for (Batch batch : written) {
            published.remove();
            bytes -= batch.bytes;
            samples -= batch.rows.size();
        }
    }

    /** Returns once everything that was published before the call is committed. Any thread. */
    void flush() throws IOException {
        if (oldest() == null) {
            return;
        }
        database.await(
                () -> flushing.tryLock(Database.WAIT_LIMIT.toSeconds(), TimeUnit.SECONDS), "is busy with a long write");
        try {
            List<Batch> batches = waiting();
            Set<Long> days = new HashSet<>();
            int start = 0;
            for (int end = 1; end <= batches.size(); end++) {
                batches.get(end - 1).rows.forEach(row -> days.add(Resolution.DAY.period(row.time())));
                if (end == batches.size() || days.size() >= DAYS_AT_ONCE) {
                    write(batches.subList(start, end));
                    forget(batches.subList(start, end));
                    days.clear();
                    start = end;
                }
            }
        } finally {
            flushing.unlock();
        }
    }

    private void write(List<Batch> batches) throws IOException {
        database.write(batches.get(batches.size() - 1).through, (session, before) -> {
            // A commit whose answer was lost may have happened, and only the database knows.
            List<Row> rows = batches.stream()
                    .filter(batch -> batch.through > before.mark().sealedThrough())
                    .flatMap(batch -> batch.rows.stream())
                    .toList();
            return new Appender(session, keys, false).append(rows);
        });
        batches.stream()
                .flatMap(batch -> batch.rows.stream())
                .mapToLong(Row::time)
                .min()
                .ifPresent(onWrite);
    }
}
