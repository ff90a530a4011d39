package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Footprint;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.plugin.sql.fixture.MariaDb;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The SQL plugin inside a hub, against real servers. */
class SqlIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int ROWS_A_MESSAGE = 20;
    private static final int REPLACEMENTS = Integer.getInteger("tagwell.replacements", 4);
    private static final String BRIDGES = """
            {"bridges": {
              "pg": {"name": "pg", "type": "PGDG.PostgreSql", "enabled": true, "config": {"ExactlyOnce": true,
                "ConnectionString": "Host=127.0.0.1;Port=%1$d;Database=postgres;Username=%3$s;Password=%4$s",
                "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#",
                  "Sql": "INSERT INTO readings SELECT s.Number FROM {{source}} AS s"}}}},
              "maria": {"name": "maria", "type": "Oracle.MySql", "enabled": true, "config": {"ExactlyOnce": true,
                "ConnectionString": "Server=127.0.0.1;Port=%2$d;Database=plant;User ID=%3$s;Password=%4$s",
                "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "Table": "readings"}}}},
              "file": {"name": "file", "type": "H2", "enabled": true, "config": {"ExactlyOnce": true,
                "ConnectionString": "jdbc:h2:./databases/plant",
                "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "Table": "readings"}}}},
              "away": {"name": "away", "type": "Microsoft.SqlServer", "enabled": true, "config": {
                "ConnectionString": "Server=127.0.0.1,%5$d;User ID=%3$s;Password=%4$s;Connect Timeout=1",
                "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "nothing", "Table": "readings"}}}}}}
            """;

    @RegisterExtension
    final Hub hub = new Hub();

    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicBoolean publishing = new AtomicBoolean();

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES) // Long enough for many replacements.
    void eachRowLandsOnceThroughKillsOutagesAndUpgrades() throws Exception {
        try (Postgres postgres = Postgres.start();
                MariaDb maria = MariaDb.start();
                TcpProxy link = new TcpProxy(postgres.port());
                TcpProxy deadEnd = new TcpProxy(postgres.port())) {
            deadEnd.down();
            postgres.execute("postgres", "CREATE TABLE readings (number int CHECK (number >= 0))");
            maria.execute("mysql", "CREATE DATABASE plant");
            // Soft references would hide whether the old bundles are free to go.
            hub.environment("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:SoftRefLRUPolicyMSPerMB=0")
                    .bridge(BRIDGES.formatted(
                            link.port(), maria.port(), DatabaseServer.USER, DatabaseServer.PASSWORD, deadEnd.port()))
                    .start();
            String url = postgres.url("postgres");
            hub.rest().publish("plant/bad", "-1");

            CompletableFuture<Void> load = publish();
            awaitMore(url);
            loseTheAnswerToACommit(postgres, link);
            awaitMore(url);
            postgres.restart();
            awaitMore(url);
            Footprint before = Footprint.of(hub);
            for (int version = 1; version <= REPLACEMENTS; version++) {
                hub.rest()
                        .call(
                                "POST",
                                "/api/bundles",
                                "application/java-archive",
                                PluginJars.shipped("sql", version + ".0.0"))
                        .expect(201);
                awaitMore(url);
            }
            hub.awaitStatus("away", "ConnectionFault");
            before.awaitNoMore(hub, "io.tagwell.plugin.sql.internal.Vendor");
            hub.kill();
            load.exceptionally(hubIsGone -> null).join();

            hub.start();
            load = publish();
            awaitMore(url);
            publishing.set(false);
            load.join();
            for (String id : List.of("pg", "maria", "file")) {
                await().atMost(PATIENCE)
                        .until(() -> hub.rest().status(id).path("backlog").asLong(), backlog -> backlog == 0);
            }
            assertThat(hub.rest().status("pg").path("deadLetters").asInt()).isEqualTo(1);
            hub.stop();
            assertThat(hub.log()).doesNotContain(DatabaseServer.PASSWORD);

            List<Integer> sent = IntStream.range(0, acknowledged.get() * ROWS_A_MESSAGE)
                    .boxed()
                    .toList();
            for (String each :
                    List.of(url, maria.url("plant"), "jdbc:h2:" + hub.home().resolve("databases/plant"))) {
                assertThat(numbers(each, "SELECT number FROM readings WHERE number >= 0 ORDER BY number")
                                .equals(sent))
                        .as("each row once in %s", each)
                        .isTrue();
            }
            System.out.printf("%d rows at each destination, through %d replacements%n", sent.size(), REPLACEMENTS);
        }
    }

    /** The message that a kill cuts off is sent again, unless it was stored. */
    private CompletableFuture<Void> publish() {
        publishing.set(true);
        return CompletableFuture.runAsync(
                () -> {
                    while (publishing.get()) {
                        int first = acknowledged.get() * ROWS_A_MESSAGE;
                        if (first == 0 || !isStored(first)) {
                            hub.rest()
                                    .publish(
                                            "plant/line",
                                            IntStream.range(first, first + ROWS_A_MESSAGE)
                                                    .mapToObj(n -> "{\"n\":%d}".formatted(n))
                                                    .collect(Collectors.joining(",", "[", "]")));
                        }
                        acknowledged.incrementAndGet();
                    }
                },
                task -> new Thread(task, "publisher").start());
    }

    private boolean isStored(int number) {
        return hub.rest()
                        .get("/api/topics?filter=plant/line")
                        .at("/topics/0/fields/n/value")
                        .asInt(-1)
                >= number;
    }

    /** A trigger holds the commit until the server's answers no longer reach the hub. */
    private static void loseTheAnswerToACommit(Postgres postgres, TcpProxy link) throws SQLException {
        try (Connection gate = postgres.connect("postgres");
                Statement statement = gate.createStatement()) {
            statement.execute("""
                    SELECT pg_advisory_lock(1);
                    CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
                    CREATE CONSTRAINT TRIGGER gate AFTER UPDATE ON tagwell_positions INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass()""");
            String waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'advisory' AND query = 'COMMIT'";
            await().atMost(PATIENCE)
                    .until(() -> !numbers(postgres.url("postgres"), waiting).isEmpty());
            link.swallowReplies();
        }
        await().atMost(PATIENCE).until(() -> link.swallowedBytes() > 0);
        link.restore();
    }

    /** Waits for a row that is published from now on. */
    private void awaitMore(String url) {
        String newer =
                "SELECT number FROM readings WHERE number >= " + (acknowledged.get() + 1) * ROWS_A_MESSAGE + " LIMIT 1";
        await().atMost(PATIENCE).until(() -> !numbers(url, newer).isEmpty());
    }

    private static List<Integer> numbers(String url, String query) throws SQLException {
        try (Connection connection = DatabaseServer.connectTo(url);
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<Integer> numbers = new ArrayList<>();
            while (results.next()) {
                numbers.add(results.getInt(1));
            }
            return numbers;
        }
    }
}
