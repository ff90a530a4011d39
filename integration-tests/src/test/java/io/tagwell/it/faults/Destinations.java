package io.tagwell.it.faults;

import static io.tagwell.it.faults.Tally.Promise.IN_ORDER;
import static io.tagwell.it.faults.Tally.Promise.ONCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tagwell.it.harness.Json;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** The real servers that the hub delivers to, each behind a link that can be broken, and the tallies of what they get. */
final class Destinations implements AutoCloseable {
    static final List<String> IDS = List.of("mqtt", "sparkplug", "kafka", "sql", "http");

    private static final String BRIDGES = """
            {"bridges": {
              "mqtt": {"type": "MQTT", "config": {"Host": "127.0.0.1", "Port": %2$d, "KeepAlive": "%1$ds", "Subscriptions": {
                "plant": {"TopicFilter": "plant/#", "Topic": "rows/[topic.path]"},
                "nodes": {"TopicFilter": "sparkplug/#", "Topic": "rows/[topic.path]"},
                "typed": {"Mode": "Type", "TypeUri": "urn:c:Counter", "Topic": "typed/[instance.@name]"}}}},
              "sparkplug": {"type": "Eclipse.SparkplugB", "config": {"Host": "127.0.0.1", "Port": %3$d, "KeepAlive": "%1$ds",
                "GroupId": "out", "EdgeNodeId": "hub", "PrimaryHostId": "None", "Subscriptions": {
                "plant": {"TopicFilter": "plant/#"}, "nodes": {"TopicFilter": "sparkplug/#"}}}},
              "kafka": {"type": "Apache.Kafka", "config": {"BootstrapServers": "%4$s", "LingerMs": %1$d, "Subscriptions": {
                "plant": {"TopicFilter": "plant/#", "Topic": "rows"}, "nodes": {"TopicFilter": "sparkplug/#", "Topic": "rows"}}}},
              "sql": {"type": "PGDG.PostgreSql", "config": {"ExactlyOnce": true, "CommandTimeout": "%1$ds",
                "ConnectionString": "Host=127.0.0.1;Port=%5$d;Database=postgres;Username=%6$s;Password=%7$s", "Subscriptions": {
                "plant": {"TopicFilter": "plant/#", "Sql": "%8$s"}, "nodes": {"TopicFilter": "sparkplug/#", "Sql": "%8$s"}}}},
              "http": {"type": "IETF.Http", "config": {"BaseUrl": "http://127.0.0.1:%9$d", "RequestTimeout": "%1$ds",
                "Subscriptions": {"plant": {"TopicFilter": "plant/#", "BodyFormat": "JsonLines"},
                                  "nodes": {"TopicFilter": "sparkplug/#", "BodyFormat": "JsonLines"}}}}}}
            """;
    private static final String INSERT = "INSERT INTO readings (topic, n, historical) SELECT s.Topic, s.Number,"
            + " s.IsHistorical FROM {{source}} AS s WHERE s.Field = 'n' AND s.Quality = 192";
    private static final Duration READING_PAUSE = Duration.ofMillis(200);

    final Map<String, TcpProxy> links = new LinkedHashMap<>();
    final Map<Signal, List<Tally>> tallies = new EnumMap<>(Signal.class);
    final Tally backfilled = new Tally("The backfill to PostgreSQL", IN_ORDER, ONCE);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Map<Signal, Tally> mqtt = tally("MQTT", IN_ORDER);
    private final Map<Signal, Tally> sparkplug = tally("Sparkplug");
    private final Map<Signal, Tally> kafka = tally("Kafka", IN_ORDER);
    private final Map<Signal, Tally> sql = tally("PostgreSQL", IN_ORDER, ONCE);
    private final Map<Signal, Tally> http = tally("HTTP", IN_ORDER);
    private final Map<Signal, Tally> typed = tally(List.of(Signal.STAMPED, Signal.EXACT), "MQTT by type", IN_ORDER);
    private Listener outside;
    private String kafkaAddress;
    private long rowsRead;

    void start(Path folder) throws Exception {
        CompletableFuture<Void> slowest = CompletableFuture.runAsync(this::startKafka);
        try {
            Mosquitto mosquitto = own(Mosquitto.start(folder, "persistence false", "max_inflight_messages 1000"));
            outside = own(new Listener(mosquitto.port(), "#", this::receive));
            Postgres postgres = own(Postgres.start());
            postgres.execute(
                    "postgres", "CREATE TABLE readings (id bigserial PRIMARY KEY, topic text, n int, historical bool)");
            Connection connection = own(postgres.connect("postgres"));
            own(new Repeater("sql reader", READING_PAUSE, () -> readRows(connection)));
            HttpServer webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            webhook.createContext("/", this::answer);
            webhook.start();
            own(() -> webhook.stop(0));
            slowest.join();
            links.put("mqtt", own(new TcpProxy(mosquitto.port())));
            links.put("sparkplug", own(new TcpProxy(mosquitto.port())));
            links.put("sql", own(new TcpProxy(postgres.port())));
            links.put("http", own(new TcpProxy(webhook.getAddress().getPort())));
        } finally {
            slowest.join();
        }
    }

    private void startKafka() {
        try {
            KafkaBroker broker = own(new KafkaBroker(false, "-Xmx256m", "-XX:TieredStopAtLevel=1"));
            List<TopicPartition> partition = List.of(new TopicPartition(broker.create("rows", 1, Map.of()), 0));
            kafkaAddress = broker.address(KafkaBroker.Listener.LINKED);
            links.put("kafka", broker.link());
            KafkaConsumer<byte[], byte[]> reader = broker.reader();
            reader.assign(partition);
            reader.seekToBeginning(partition);
            own(() -> {
                synchronized (reader) {
                    reader.close();
                }
            });
            own(new Repeater("kafka reader", READING_PAUSE, () -> {
                synchronized (reader) {
                    reader.poll(Duration.ofMillis(50)).forEach(row -> count(kafka, new String(row.value(), UTF_8)));
                }
            }));
        } catch (Exception e) {
            throw new IllegalStateException("Kafka did not start", e);
        }
    }

    boolean isListening() {
        return outside.isSubscribed();
    }

    /** What a revision gives to one timeout or delay of each destination. */
    static int setting(int revision) {
        return 20 + revision % 37;
    }

    /** A {@code bridge.config}. Another revision restarts every destination. */
    String bridges(int revision) {
        return BRIDGES.formatted(
                setting(revision),
                links.get("mqtt").port(),
                links.get("sparkplug").port(),
                kafkaAddress,
                links.get("sql").port(),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD,
                INSERT,
                links.get("http").port());
    }

    private Map<Signal, Tally> tally(String place, Tally.Promise... promises) {
        return tally(List.of(Signal.values()), place, promises);
    }

    Map<Signal, Tally> tally(List<Signal> signals, String place, Tally.Promise... promises) {
        Map<Signal, Tally> bySignal = new EnumMap<>(Signal.class);
        for (Signal signal : signals) {
            bySignal.put(signal, new Tally(place + ": " + signal.topic, promises));
            tallies.computeIfAbsent(signal, unused -> new ArrayList<>()).add(bySignal.get(signal));
        }
        return bySignal;
    }

    private void receive(String topic, byte[] payload) throws IOException {
        if (!topic.startsWith("spBv1.0/")) {
            count(topic.startsWith("typed/") ? typed : mqtt, new String(payload, UTF_8));
            return;
        }
        for (Metric metric : Payload.parseFrom(payload).getMetricsList()) {
            int quality = metric.getProperties().getKeysList().indexOf("Quality");
            if (metric.getName().equals("n")
                    && !metric.getIsNull()
                    && (quality < 0 || metric.getProperties().getValues(quality).getIntValue() == 192)) {
                sparkplug.get(Signal.named(topic)).add((int)
                        (metric.hasDoubleValue() ? metric.getDoubleValue() : metric.getLongValue()));
            }
        }
    }

    /** A row that is not good is the hub's note that a node has gone stale, and no delivery of a reading. */
    private static void count(Map<Signal, Tally> into, String json) {
        JsonNode row = Json.parse(json);
        if (row.hasNonNull("n") && !row.path("quality").has("n")) {
            into.get(Signal.named(row.path("instanceUri").asText()))
                    .add(row.path("n").asInt());
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            new String(exchange.getRequestBody().readAllBytes(), UTF_8).lines().forEach(row -> count(http, row));
            exchange.sendResponseHeaders(204, -1);
        }
    }

    /** The lock waits for open transactions, which may hold lower ids than those already committed. */
    private void readRows(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("LOCK readings IN SHARE MODE");
            try (ResultSet rows = statement.executeQuery(
                    "SELECT id, topic, n, historical FROM readings WHERE id > " + rowsRead + " ORDER BY id")) {
                while (rows.next()) {
                    rowsRead = rows.getLong(1);
                    Signal signal = Signal.named(rows.getString(2));
                    (rows.getBoolean(4) && signal == Signal.STAMPED ? backfilled : sql.get(signal)).add(rows.getInt(3));
                }
            }
        } finally {
            connection.rollback();
        }
    }

    private synchronized <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void close() {
        for (AutoCloseable each : opened) {
            try {
                each.close();
            } catch (Exception e) {
                System.err.println("A server of the campaign did not close: " + e);
            }
        }
    }
}
