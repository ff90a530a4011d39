package io.tagwell.benchmarks.compare;

import static org.awaitility.Awaitility.await;

import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.peers.NodeRed;
import io.tagwell.it.harness.Hub;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Eight MQTT publishers into one PostgreSQL table: through Mosquitto and Node-RED, and through the hub alone. */
final class PostgresContest {
    static final String NAME = "postgres";
    static final String NODE_RED = "Mosquitto with Node-RED";

    private static final String BRIDGE = """
            {"bridges": {"out": {"name": "out", "type": "PGDG.PostgreSql", "enabled": true, "config": {
              "ConnectionString": "%s", "ExactlyOnce": true,
              "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#",
                "SourceColumns": {"N": "n", "Temperature": "temperature", "Running": "running"},
                "Sql": "INSERT INTO readings SELECT InstanceUri, Anchor, N, Temperature, Running FROM {{source}}"}}}}}}
            """;

    private PostgresContest() {}

    static void hold(Run run) throws Exception {
        try (Postgres server = Postgres.start()) {
            String database = newTable(server);
            try (Mosquitto broker = BrokerContest.mosquitto(run, false);
                    NodeRed flow = NodeRed.start(run.scratch, broker.port(), server.port(), database);
                    Table table = new Table(broker.port(), server.connect(database))) {
                run.versions.put("Node-RED", flow.version());
                run.versions.put("PostgreSQL", table.version());
                table.awaitFlow();
                run.race(NODE_RED, table, Publishers.COUNT, 1, 1, Disk.FAST, Disk.SLOW);
            }
            // Or the other's table would be vacuumed in the hub's time.
            server.execute(database, "DROP TABLE readings", "CHECKPOINT");
            database = newTable(server);
            try (Hub hub = Hub.create()) {
                hub.settings(Load.OPEN_BROKER)
                        .bridge(BRIDGE.formatted(server.url(database)))
                        .start()
                        .awaitStatus("out", "Running");
                try (Table table = new Table(hub.brokerPort(), server.connect(database)) {
                    @Override
                    public long sealedSamples() {
                        return Total.sealedSamples(hub);
                    }
                }) {
                    run.race(Report.TAGWELL, table, Publishers.COUNT, 2, 1, Disk.FAST, Disk.SLOW);
                }
            }
        }
    }

    private static String newTable(Postgres server) throws SQLException {
        String database = server.newDatabase();
        server.execute(
                database,
                "CREATE TABLE readings (topic text, time timestamptz, n bigint, temperature float8, running bool)",
                "CREATE INDEX markers ON readings (n) WHERE n < 0",
                "CREATE TABLE probes (n int)");
        return database;
    }

    /**
     * A pass ends when a marker that was published after it is in the table. Both stacks keep the order, and counting the
     * rows again and again would take a core from them.
     */
    private static class Table implements Contender, AutoCloseable {
        private final Publishers publishers;
        private final Connection connection;
        private int marker;

        Table(int brokerPort, Connection connection) throws IOException {
            this.publishers = new Publishers(brokerPort);
            this.connection = connection;
        }

        String version() throws SQLException {
            return connection.getMetaData().getDatabaseProductVersion().replaceFirst(" .*", "");
        }

        /** Until the flow has subscribed, what is published goes nowhere. */
        void awaitFlow() {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                publishers.publishOne("plant/marker", --marker);
                return has("n < 0");
            });
        }

        @Override
        public void pass(int each) throws Exception {
            Load.together(publishers.next(each));
            publishers.publishOne("plant/marker", --marker);
            Load.until(() -> has("n < 0 AND n = " + marker));
        }

        private boolean has(String condition) throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT min(n) FROM readings WHERE " + condition)) {
                return row.next() && row.getObject(1) != null;
            }
        }

        /** To the database, since Mosquitto waits for no sync. */
        @Override
        public void writeOne() throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute("INSERT INTO probes VALUES (1)");
            }
        }

        @Override
        public void verify() throws SQLException {
            int topics = 0;
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("""
                            SELECT topic, count(*), sum(n) FROM readings
                            WHERE n >= 0 AND time IS NOT NULL AND running
                              AND round(temperature * 10) = (200 + n % 70) / 10 * 10 + n % 10
                            GROUP BY topic""")) {
                for (; rows.next(); topics++) {
                    new Total(rows.getLong(2), rows.getDouble(3))
                            .require(Total.ofNumbers(publishers.sent()), rows.getString(1));
                }
            }
            if (topics != Publishers.COUNT) {
                throw new IllegalStateException("The table has rows of " + topics + " topics");
            }
        }

        @Override
        public void close() throws IOException, SQLException {
            try (connection) {
                publishers.close();
            }
        }
    }
}
