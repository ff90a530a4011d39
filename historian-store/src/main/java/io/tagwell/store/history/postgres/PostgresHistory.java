package io.tagwell.store.history.postgres;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.store.history.Buckets;
import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryBackup;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.Summary;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * History in a PostgreSQL database. It rides out the server's outages, but not the loss of what it has written there:
 * see {@link #mustReopen}. The tables are in docs/formats/postgres.md.
 */
public final class PostgresHistory implements History {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresHistory.class);
    private static final Duration FLUSH_INTERVAL = Duration.ofMillis(500);
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SUMMARY_INTERVAL = Duration.ofSeconds(10);
    private static final int CHORES = 3;

    /** The hour just past still gets stragglers. */
    private static final Duration SETTLING_TIME = Duration.ofMinutes(2);

    private interface Chore {
        void run() throws IOException;
    }

    private record Expired(Retention.Rules rules, long hour) {}

    private final Database database;
    private final Server server;
    private final SeriesKeys keys;
    private final Unwritten unwritten;
    private final Expiry expiry;
    private final long batchBytes;
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(CHORES, task -> {
        Thread thread = new Thread(task, "history-database");
        thread.setDaemon(true);
        return thread;
    });

    /** Of the samples that were written since retention last ran. */
    private final AtomicLong earliestWritten = new AtomicLong(Long.MAX_VALUE);

    private @Nullable Expired expired;
    private volatile @Nullable String unreachable;
    private volatile @Nullable String unwritable;

    private PostgresHistory(Database database, Server server, Writer writer, long batchBytes) {
        this.database = database;
        this.server = server;
        this.batchBytes = batchBytes;
        keys = new SeriesKeys(writer.names());
        unwritten = new Unwritten(database, keys, this::written);
        expiry = new Expiry(database, writer, keys, server.timescaleDb() != null);
    }

    /**
     * Connects, makes the tables if there are none, and claims them. If it throws, the database is as it was.
     *
     * @param batchBytes how much memory samples may take before they must be written
     */
    public static PostgresHistory open(PostgresSettings settings, Writer writer, long batchBytes) throws IOException {
        Session session = null;
        try {
            session = Session.open(settings);
            Schema.create(session, settings);
            Ledger claimed = Ledger.claim(session, writer, settings);
            session.allowLongStatements(true);
            Timescale.install(session);
            Server server = Server.of(session);
            Timescale.tune(session, server, settings);
            session.commit();
            PostgresHistory history =
                    new PostgresHistory(new Database(settings, writer, session, claimed), server, writer, batchBytes);
            session = null;
            history.every(FLUSH_INTERVAL, history::flush);
            history.every(WATCH_INTERVAL, history::watch);
            history.every(SUMMARY_INTERVAL, history::summarizeHours);
            return history;
        } catch (SQLException e) {
            throw Session.failure(settings, e);
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }

    private void every(Duration interval, Chore chore) {
        var unused = chores.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (IOException e) {
                        LOG.debug("History's database failed, and is tried again", e);
                    } catch (RuntimeException | Error e) {
                        LOG.error("Work on history's database failed, and is tried again", e);
                    }
                },
                interval.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void flush() throws IOException {
        try {
            unwritten.flush();
            unwritable = null;
        } catch (IOException e) {
            unwritable = e.getMessage();
            throw e;
        }
    }

    private void watch() throws IOException {
        try {
            database.watch();
            unreachable = null;
        } catch (IOException e) {
            unreachable = e.getMessage();
            throw e;
        }
    }

    /** Does on this thread what is otherwise done in the background. */
    void summarizeHours() throws IOException {
        long settled = Micros.of(Instant.now().minus(SETTLING_TIME));
        while (database.read(session -> Hours.areDue(session, settled))) {
            database.write((session, before) -> {
                Hours.summarize(session, settled);
                return 0;
            });
        }
    }

    private void written(long earliest) {
        earliestWritten.accumulateAndGet(earliest, Math::min);
    }

    public Server server() {
        return server;
    }

    /** The furthest that the database has been seen to come. */
    public Mark mark() {
        return database.known().mark();
    }

    /** Why the database cannot be used at the moment. */
    public Optional<String> fault() {
        return database.lost().or(() -> Optional.ofNullable(unreachable)).or(() -> Optional.ofNullable(unwritable));
    }

    /** Whether the database has been set back or taken away. Opening it again tells where feeding must resume. */
    public boolean mustReopen() {
        return database.lost().isPresent();
    }

    @Override
    public long sealedThrough() {
        return mark().sealedThrough();
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) {
        unwritten.add(new Row(series, Sql.storable(timeMicros), 0, value, quality));
    }

    @Override
    public void advance(long sequence) throws IOException {
        if (unwritten.publish(sequence) >= batchBytes) {
            flush();
        }
    }

    @Override
    public void seal() throws IOException {
        flush();
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) throws IOException {
        return read(series, fromMicros, toMicros, allVersions, Pace.HUB);
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions, Pace pace)
            throws IOException {
        flush();
        return new RowCursor(database.snapshot(pace), keys, series, fromMicros, toMicros, allVersions);
    }

    @Override
    public List<Summary> summarize(int series, long[] boundaries) throws IOException {
        Buckets buckets = new Buckets(boundaries);
        flush();
        return database.read(session -> new TrendQuery(session, keys.of(series), buckets).run());
    }

    @Override
    public List<String> warnings(int[] series, long fromMicros, long toMicros) {
        return List.of();
    }

    @Override
    public HistoryImport beginImport() {
        return new StagedImport(database, keys, batchBytes, this::written);
    }

    @Override
    public List<Expiring> expiring(Retention retention) throws IOException {
        flush();
        return expiry.preview(retention);
    }

    @Override
    public synchronized void expire(Retention retention) throws IOException {
        Expired now = new Expired(retention.rules(), Resolution.HOUR.period(retention.nowMicros()));
        if (earliestWritten.getAndSet(Long.MAX_VALUE) < retention.latestHorizon() || !now.equals(expired)) {
            expired = null;
            expiry.expire(retention);
            expired = now;
        }
    }

    @Override
    public void purge(int[] series, long beforeMicros) throws IOException {
        expiry.purge(series, beforeMicros);
    }

    @Override
    public void readExpired(int[] series, ExpiredDay.Sink sink) throws IOException {
        try (Database.Snapshot snapshot = database.snapshot(Pace.HUB)) {
            Set<Long> archived = Set.copyOf(snapshot.session.list(
                    row -> row.getLong(1),
                    "select id from unnest(?::bigint[]) id where exists (select from tagwell.archive where series = id)",
                    Arrays.stream(series).mapToLong(keys::of).toArray()));
            for (int id : series) {
                if (archived.contains(keys.of(id))) {
                    new Archive(snapshot.session).read(id, keys.of(id), sink);
                }
            }
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    @Override
    public void addExpired(List<ExpiredDay> days) throws IOException {
        database.write((session, before) -> {
            keys.register(
                    session, days.stream().map(ExpiredDay::series).distinct().toList());
            Archive archive = new Archive(session);
            for (ExpiredDay day : days) {
                archive.add(keys.of(day.series()), day);
            }
            archive.send();
            return 0;
        });
    }

    @Override
    public HistoryBackup backup() throws IOException {
        return new TableBackup(database.snapshot(Pace.BACKUP));
    }

    /** As last seen: it asks the database nothing. */
    @Override
    public HistoryStats stats() {
        return new HistoryStats(0, 0, database.known().samples(), unwritten.samples());
    }

    @Override
    public void close() {
        chores.shutdownNow();
        database.close();
    }
}
