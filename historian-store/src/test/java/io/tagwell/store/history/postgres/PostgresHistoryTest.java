package io.tagwell.store.history.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sql.fixture.Postgres;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.KeepRules;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.embedded.EmbeddedHistory;
import io.tagwell.store.history.embedded.HistoryOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to a database. With TimescaleDB, the samples are compressed between the steps. */
class PostgresHistoryTest {
    private static final long HOUR = Resolution.HOUR.micros();
    private static final long DAY = Resolution.DAY.micros();

    private static Postgres server;

    /** Within the time of the finest trend view. */
    private final long start = Resolution.DAY.floor(Micros.of(Instant.now())) - 10 * DAY;

    private final TestWriter writer = new TestWriter("hub");
    private String database;
    private PostgresSettings settings;
    private PostgresHistory history;
    private long sequence;

    @BeforeAll
    static void startServer() throws IOException {
        // The tests run the policies themselves.
        server = Postgres.startForHistory("timescaledb.max_background_workers = 0");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void open() throws Exception {
        database = server.newDatabase();
        settings = TestWriter.settings(server.port(), database);
        history = PostgresHistory.open(settings, writer, 64 << 10);
    }

    @AfterEach
    void close() {
        history.close();
    }

    private void seal(History into, List<Sample> samples) throws IOException {
        samples.forEach(sample -> sample.addTo(into));
        into.advance(++sequence);
        into.seal();
    }

    private List<String> sql(String query) throws SQLException {
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> found = new ArrayList<>();
            while (rows.next()) {
                found.add(rows.getString(1));
            }
            return found;
        }
    }

    private void runPolicies() throws SQLException {
        if (Postgres.TIMESCALE) {
            for (String job : sql("select job_id from timescaledb_information.jobs where job_id >= 1000")) {
                server.execute(database, "call run_job(" + job + ")");
            }
        }
    }

    private Sample at(long offset, long value) {
        return Sample.good(1, start + offset, Value.of(value));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void agreesWithTheEmbeddedStoreOnRandomWork(long seed) throws Exception {
        Random random = new Random(seed);
        try (History embedded = EmbeddedHistory.open(
                new SimulatedDisk(seed), Path.of("/h"), Sample.NAMES, new HistoryOptions(1 << 20), report -> {})) {
            for (int round = 0; round < 16; round++) {
                long first = start + random.nextInt(12) * DAY / 4;
                long step = random.nextBoolean() ? 2_000_000 : 600_000_000;
                List<Sample> samples = Stream.generate(() -> new Sample(
                                1 + random.nextInt(2),
                                first + random.nextInt(300) * step,
                                random.nextInt(20) == 0 ? Value.of("x") : Value.of((long) random.nextInt(3)),
                                random.nextInt(20) == 0 ? Quality.BAD : Quality.GOOD))
                        .limit(900)
                        .toList();
                Retention retention = new Retention(
                        start + (1 + round / 5) * DAY,
                        new KeepRules(seed == 1 ? Map.of(1, DAY) : Map.of(1, DAY, 2, DAY)));
                for (History each : List.of(history, embedded)) {
                    if (round % 3 == 2) {
                        importAll(each, samples);
                    } else {
                        seal(each, samples);
                    }
                    if (round % 5 == 0) {
                        each.expire(retention);
                    }
                }
                if (round % 2 == 1) {
                    history.summarizeHours();
                    runPolicies();
                }
                assertAgree(embedded, random);
            }
        }
    }

    private static void importAll(History into, List<Sample> samples) throws IOException {
        try (HistoryImport running = into.beginImport()) {
            for (Sample sample : samples) {
                running.add(sample.series(), sample.time(), sample.value(), sample.quality());
            }
            running.commit();
        }
    }

    private void assertAgree(History embedded, Random random) throws IOException {
        List<Sample> all = Sample.allVersions(embedded, 2, 1);
        assertThat(Sample.allVersions(history, 2, 1)).isEqualTo(all);
        assertThat(history.stats().sealedSamples()).isEqualTo(all.size());
        for (long width : new long[] {90_000_000, 300_000_000, 2 * HOUR, 2 * DAY}) {
            long from = start + random.nextInt(3) * 1_000_000_000L / 3;
            long[] boundaries = LongStream.rangeClosed(0, 6 * DAY / width)
                    .map(i -> from + i * width)
                    .toArray();
            // Small integers, and whole seconds, so that even the means have no rounding to differ by.
            assertThat(history.summarize(1, boundaries)).isEqualTo(embedded.summarize(1, boundaries));
        }
    }

    @Test
    void keepsEveryValueExactlyOnceCompressedWithLongOnesAndFarTimes() throws Exception {
        List<Sample> samples = new ArrayList<>();
        samples.add(Sample.good(1, Micros.of(Instant.parse("-0100-01-01T00:00:00.000001Z")), Value.TRUE));
        Stream.concat(
                        Sample.EVERY_KIND.stream(),
                        Stream.of(Value.of("ü".repeat(9000)), Value.ofBytes(new byte[99_000])))
                .forEach(value -> samples.add(Sample.good(1, start + samples.size() / 2, value)));
        samples.add(Sample.good(1, Micros.of(Instant.parse("+57000-01-01T00:00:00.000001Z")), Value.FALSE));
        seal(history, samples);
        runPolicies();
        history.summarizeHours();
        assertThat(Sample.allVersions(history, 1)).isEqualTo(samples);

        seal(history, List.of(Sample.good(2, Long.MIN_VALUE, Value.TRUE), Sample.good(2, Long.MAX_VALUE, Value.TRUE)));
        assertThat(Sample.allVersions(history, 2))
                .extracting(Sample::time)
                .containsExactly(Sql.EARLIEST, Sql.LATEST - 1);
    }

    @Test
    void trendViewsCountLastVersionsAndOutliveTheSamples() throws Exception {
        seal(history, List.of(at(0, 99), at(1, 4), at(DAY, 7), Sample.good(1, start + 2, Value.of(Double.MAX_VALUE))));
        runPolicies();
        seal(history, List.of(at(0, 2), at(2, 6), new Sample(1, start + 3, Value.of(50L), Quality.BAD)));
        for (int run = 0; run < 2; run++) {
            runPolicies();
            for (String level : List.of("1m", "5m", "1h", "1d")) {
                assertThat(sql("select concat_ws(' ', topic, field, count, min, max, mean) from tagwell.trend_" + level
                                + " order by time"))
                        .containsExactly("plant/Öfen/0 f1 3 2 6 4", "plant/Öfen/0 f1 1 7 7 7");
            }
            history.expire(new Retention(start + 2 * DAY, new KeepRules(Map.of(1, DAY))));
        }
        assertThat(sql("select value_integer from tagwell.history")).containsExactly("7");
    }

    @Test
    void timescaleCompressesOldChunksDropsExpiredOnesAndTakesNewSettings() throws Exception {
        assumeTrue(Postgres.TIMESCALE);
        String chunks = "select is_compressed || ' ' || (range_end - range_start) from timescaledb_information.chunks"
                + " where hypertable_name = 'samples' order by range_start";
        seal(history, List.of(at(0, 1), at(DAY, 2), at(11 * DAY, 3)));
        runPolicies();
        assertThat(sql(chunks)).containsExactly("true 12:00:00", "true 12:00:00", "false 12:00:00");
        history.expire(new Retention(start + 2 * DAY, new KeepRules(Map.of(1, DAY))));
        history.close();
        history = PostgresHistory.open(
                new PostgresSettings(
                        settings.address(),
                        settings.password(),
                        Duration.ofHours(6),
                        Duration.ofDays(8),
                        PostgresSettings.MIN_CONNECTIONS),
                writer,
                64 << 10);
        seal(history, List.of(at(5 * DAY, 4)));
        runPolicies();
        assertThat(sql(chunks)).containsExactly("true 12:00:00", "false 06:00:00", "false 12:00:00");
        assertThat(sql("select view_name from timescaledb_information.continuous_aggregates"))
                .containsExactlyInAnyOrder("samples_1m", "samples_5m", "samples_1h", "samples_1d");
    }

    @Test
    void aReadKeepsWhatIsCompressedOrExpiredBeforeItGetsThere() throws Exception {
        List<Sample> samples = List.of(at(-100 * DAY, 1), at(-50 * DAY, 2), at(0, 3));
        seal(history, samples);
        try (SampleCursor running = history.read(new int[] {1}, Long.MIN_VALUE, Long.MAX_VALUE, true)) {
            runPolicies();
            history.expire(new Retention(start, new KeepRules(Map.of(1, DAY))));
            assertThat(Sample.drain(running)).isEqualTo(samples);
        }
        assertThat(Sample.allVersions(history, 1)).containsExactly(at(0, 3));
    }

    @Test
    void samplesOfManyDaysAreWrittenInSeveralTransactions() throws Exception {
        List<Sample> samples =
                LongStream.range(-130, 0).mapToObj(day -> at(day * DAY, day)).toList();
        for (Sample sample : samples) {
            sample.addTo(history);
            history.advance(++sequence);
        }
        assertThat(Sample.allVersions(history, 2, 1)).isEqualTo(samples);
        assertThat(sql("select distinct xmin::text from tagwell.hours").size()).isGreaterThan(2);
    }

    @Test
    void aUserWhoMayNotInstallTimescaleGetsPlainTablesUntilItIsThere() throws Exception {
        history.close();
        database = server.newDatabase();
        server.execute(database, "create user guest password 'word'");
        PostgresSettings guest = new PostgresSettings(
                new PostgresSettings.Address(
                        Postgres.HOST, server.port(), database, PostgresSettings.SslMode.DISABLE, "guest"),
                "word",
                settings.chunkInterval(),
                settings.hotWindow(),
                PostgresSettings.MIN_CONNECTIONS);
        assertThatThrownBy(() -> Server.check(guest, writer)).hasMessageContaining("does not let guest create tables");
        server.execute(database, "create schema tagwell authorization guest");
        history = PostgresHistory.open(guest, writer, 64 << 10);
        assertThat(history.server().timescaleDb()).isNull();
        seal(history, List.of(at(0, 1)));
        history.close();
        if (Postgres.TIMESCALE) {
            server.execute(database, "create extension timescaledb");
        }
        history = PostgresHistory.open(guest, writer, 64 << 10);
        assertThat(history.server().compresses()).isEqualTo(Postgres.TIMESCALE);
        assertThat(Sample.allVersions(history, 1)).containsExactly(at(0, 1));
        assertThat(sql("select mean from tagwell.trend_1h")).containsExactly("1");
    }

    @Test
    void aCommitWhoseAnswerWasLostIsNotRepeated() throws Exception {
        List<Sample> versions = List.of(at(0, 1), at(0, 2));
        try (PostgresHistory unanswered = PostgresHistory.open(settings, writer, 64 << 10)) {
            seal(unanswered, versions);
        }
        versions.forEach(sample -> sample.addTo(history));
        history.advance(sequence);
        assertThat(Sample.allVersions(history, 1)).isEqualTo(versions);
    }

    @Test
    void anotherHubIsRefusedUntilTheDatabaseIsHandedOverAndThenTheFirstIs() throws Exception {
        seal(history, List.of(at(0, 1)));
        TestWriter other = new TestWriter("other");
        assertThatThrownBy(() -> Server.check(settings, other)).hasMessageContaining("another hub, hub");
        assertThatThrownBy(() -> PostgresHistory.open(settings, other, 1)).hasMessageContaining("SET hub = NULL");
        assertThatThrownBy(() -> PostgresHistory.open(settings, new TestWriter("hub"), 1))
                .hasMessageContaining("a copy of this hub");
        seal(history, List.of(at(1, 2)));

        server.execute(database, "UPDATE tagwell.store SET hub = NULL");
        try (PostgresHistory taken = PostgresHistory.open(settings, other, 1)) {
            assertThat(taken.sealedThrough()).isEqualTo(TestWriter.RESUME_AFTER);
            assertThatThrownBy(() -> seal(history, List.of(at(2, 3)))).hasMessageContaining("no longer this hub's");
            assertThat(history.mustReopen()).isTrue();
            assertThat(Sample.allVersions(taken, 1)).containsExactly(at(0, 1), at(1, 2));
        }
    }

    @Test
    void aCheckChangesNothingAndRefusesWhatCannotWork() throws Exception {
        server.execute(database, "update tagwell.store set format = 2");
        assertThatThrownBy(() -> Server.check(settings, writer)).hasMessageContaining("newer version of Tagwell");

        database = server.newDatabase();
        PostgresSettings empty = TestWriter.settings(server.port(), database);
        assertThat(Server.check(empty, writer).server().compresses()).isEqualTo(Postgres.TIMESCALE);
        assertThat(sql("select nspname from pg_namespace where nspname ~ 'tagwell|timescale'"))
                .isEmpty();
        assertThatThrownBy(() -> Server.check(empty.withPassword("wrong"), writer))
                .hasMessageContaining("password authentication failed");
        server.execute(database, "create database \"old one?\" encoding 'LATIN1' template template0");
        assertThatThrownBy(() -> Server.check(TestWriter.settings(server.port(), "old one?"), writer))
                .hasMessageContaining("needs the encoding UTF8");
    }
}
