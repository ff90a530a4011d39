package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A backlog drained into PostgreSQL with {@code ExactlyOnce}, beside bare JDBC. Each row has three fields. */
final class PostgresBenchmark implements Benchmark {
    private static final int PUBLISHERS = 4;
    private static final int ROWS = 600_000;
    private static final int BATCH = 5000;
    private static final String DATABASE = "postgres";
    private static final String BRIDGE = """
            {"bridges": {"out": {"name": "out", "type": "PGDG.PostgreSql", "enabled": %b, "config": {
              "ConnectionString": "%s", "ExactlyOnce": true,
              "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#",
                "SourceColumns": {"N": "n", "Temperature": "temperature", "Running": "running"},
                "Sql": "INSERT INTO readings SELECT InstanceUri, Anchor, N, Temperature, Running FROM {{source}}"}}}}}}
            """;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Postgres server = Postgres.start();
                Connection connection = server.connect(DATABASE)) {
            server.execute(
                    DATABASE,
                    "CREATE TABLE readings (topic text, time timestamptz, n bigint, temperature float8, running bool)");
            drain(figures, server, connection);
            server.execute(DATABASE, "TRUNCATE readings", "CHECKPOINT");
            bare(figures, connection);
        }
    }

    private static void drain(Figures figures, Postgres server, Connection connection) throws Exception {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER)
                    .bridge(BRIDGE.formatted(true, server.url(DATABASE)))
                    .start()
                    .awaitStatus("out", "Running");
            hub.bridge(BRIDGE.formatted(false, server.url(DATABASE))).awaitStatus("out", "Stopped");
            Load.together(IntStream.range(0, PUBLISHERS)
                    .mapToObj(line -> Load.publisher(hub.brokerPort(), "plant/line" + line, ROWS / PUBLISHERS, 500))
                    .toList());
            Load.awaitHistory(hub, "plant/line0");
            hub.bridge(BRIDGE.formatted(true, server.url(DATABASE)));
            await().pollInterval(Duration.ofMillis(5))
                    .until(() ->
                            !hub.rest().status("out").path("status").asText().equals("Stopped"));
            long start = System.nanoTime();
            await().pollInterval(Duration.ofMillis(100))
                    .atMost(Duration.ofMinutes(5))
                    .until(() -> hub.rest().status("out").path("backlog").asLong() == 0);
            figures.addRate("A backlog into PostgreSQL, exactly once", ROWS, start, "rows");
        }
        try (Statement statement = connection.createStatement();
                ResultSet counts = statement.executeQuery("SELECT count(*), count(DISTINCT n) FROM readings")) {
            if (!counts.next() || counts.getInt(1) != ROWS || counts.getInt(2) != ROWS / PUBLISHERS) {
                throw new IllegalStateException(
                        "The table has " + counts.getInt(1) + " rows, not the " + ROWS + " that were sent");
            }
        }
    }

    private static void bare(Figures figures, Connection connection) throws SQLException {
        String sql =
                "INSERT INTO readings SELECT unnest(?::text[]), timestamptz 'epoch' + unnest(?::int8[]) * interval '1 microsecond',"
                        + " unnest(?::int8[]), unnest(?::float8[]), unnest(?::bool[])";
        long start = System.nanoTime();
        try (PreparedStatement insert = connection.prepareStatement(sql)) {
            for (int first = 0; first < ROWS; first += BATCH) {
                long[] numbers = LongStream.range(first, first + BATCH).toArray();
                long now = System.currentTimeMillis() * 1000;
                boolean[] running = new boolean[BATCH];
                Arrays.fill(running, true);
                insert.setObject(
                        1,
                        Arrays.stream(numbers)
                                .mapToObj(n -> "plant/line" + n % PUBLISHERS)
                                .toArray(String[]::new));
                insert.setObject(2, Arrays.stream(numbers).map(n -> now + n).toArray());
                insert.setObject(3, numbers);
                insert.setObject(
                        4,
                        Arrays.stream(numbers)
                                .mapToDouble(n -> 20 + n % 70 / 10.0)
                                .toArray());
                insert.setObject(5, running);
                insert.execute();
            }
        }
        figures.addRate("The same rows by bare JDBC", ROWS, start, "rows");
    }
}
