package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The edge node, from outside. The tests share a hub, and each has a node of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkplugEdgeIT {
    private static final String MODEL = """
            {"types": [{"uri": "urn:d:Silo", "properties": [{"uri": "urn:d:level", "type": "xsd:int"}]},
                       {"uri": "urn:d:Tank", "properties": [{"uri": "urn:d:depth", "type": "xsd:short"},
                         {"uri": "urn:d:heat", "type": "xsd:float"}, {"uri": "urn:d:open", "type": "xsd:boolean"}]}],
             "instances": [{"uri": "urn:d:T1", "type": "urn:d:Tank", "topic": "tanks/T1"},
                           {"uri": "urn:d:T2", "type": "urn:d:Tank", "topic": "tanks/T2"}, %s]}
            """;
    private static final String SILO = "{\"uri\": \"urn:d:%1$s\", \"type\": \"urn:d:Silo\", \"topic\": \"silos/%1$s\"}";

    private static Mosquitto broker;
    private static TcpProxy link;
    private static Hub hub;
    private static Subscriber outside;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = Mosquitto.start(folder, "max_queued_messages 0");
        link = new TcpProxy(broker.port());
        outside = new Subscriber(broker.port(), "spBv1.0/#");
        hub = Hub.create()
                .settings(
                        "{\"Broker\": {\"Anonymous\": {\"Publish\": [\"#\"], \"Subscribe\": [\"#\", \"$sparkplug/#\"]}}}");
        model("S1");
        hub.bridge("""
                {"brokers": {"plant": {"Host": "127.0.0.1", "Port": %d, "KeepAlive": "2s"},
                             "direct": {"Host": "127.0.0.1", "Port": %d}},
                 "bridges": {
                  "stream": {"type": "Eclipse.SparkplugB", "config": {"Brokers": ["plant"],
                    "GroupId": "G", "EdgeNodeId": "stream", "PrimaryHostId": "None",
                    "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "stream/#"}}}},
                  "silos": {"type": "Eclipse.SparkplugB", "config": {"Broker": "direct",
                    "GroupId": "G", "EdgeNodeId": "silos", "PrimaryHostId": "None",
                    "Subscriptions": {"all": {"Mode": "Type", "TypeUri": "urn:d:Silo", "DeviceId": "[instance.@name]"},
                                      "shape": {"Mode": "TypeDescription", "TypeUri": "urn:d:Silo"}}}},
                  "TypeProperty": {"type": "Eclipse.SparkplugB", "config": {"Broker": "direct",
                    "GroupId": "G", "EdgeNodeId": "TypeProperty", "PrimaryHostId": "None", "Subscriptions": {
                      "s": {"Mode": "TypeProperty", "TypeUri": "urn:d:Tank", "PropertyUri": "urn:d:depth"}}}},
                  "Instance": {"type": "Eclipse.SparkplugB", "config": {"Broker": "direct",
                    "GroupId": "G", "EdgeNodeId": "Instance", "PrimaryHostId": "None", "Subscriptions": {
                      "s": {"Mode": "Instance", "InstanceUri": "urn:d:T1", "DeviceId": "first"}}}},
                  "InstanceProperty": {"type": "Eclipse.SparkplugB", "config": {"Broker": "direct",
                    "GroupId": "G", "EdgeNodeId": "InstanceProperty", "PrimaryHostId": "None", "Subscriptions": {
                      "a": {"Mode": "InstanceProperty", "InstanceUri": "urn:d:T2", "PropertyUri": "urn:d:heat"},
                      "b": {"Mode": "InstanceProperty", "InstanceUri": "urn:d:T2", "PropertyUri": "urn:d:open"}}}},
                  "local": {"type": "Eclipse.SparkplugB", "config": {"Broker": "built-in",
                    "GroupId": "G", "EdgeNodeId": "local", "PrimaryHostId": "None",
                    "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "local/#"}}}},
                  "inside": {"type": "Eclipse.SparkplugB", "config": {"Broker": "built-in",
                    "GroupId": "G", "EdgeNodeId": "inside", "PrimaryHostId": "hq",
                    "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "inside/#"}}}}}}
                """.formatted(link.port(), broker.port())).start();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
        outside.close();
        link.close();
        broker.close();
    }

    private static void model(String... silos) {
        String instances = Stream.of(silos).map(SILO::formatted).collect(Collectors.joining(","));
        hub.write("config/model/main/default.json", MODEL.formatted(instances).getBytes(UTF_8));
    }

    private static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60));
    }

    /** The metrics of the messages whose topics match this expression, less their prefix. */
    private static List<Metric> metrics(Subscriber from, String topics) throws InvalidProtocolBufferException {
        List<Metric> metrics = new ArrayList<>();
        for (Subscriber.Received message : from.received()) {
            if (message.topic().matches("spBv1\\.0/G/" + topics)) {
                metrics.addAll(Payload.parseFrom(message.payload()).getMetricsList());
            }
        }
        return metrics;
    }

    private static List<Integer> numbers(Subscriber from, String node, boolean historical)
            throws InvalidProtocolBufferException {
        return metrics(from, "D(BIRTH|DATA)/" + node + "/.*").stream()
                .filter(metric -> metric.getIsHistorical() == historical)
                .map(metric -> (int) metric.getDoubleValue())
                .toList();
    }

    private static void count(String topic, int from, int to) {
        IntStream.rangeClosed(from, to).forEach(n -> hub.rest().publish(topic, "{\"n\": " + n + "}"));
    }

    private static void awaitStream(int last) {
        soon().untilAsserted(() -> {
            List<Integer> live = numbers(outside, "stream", false);
            assertThat(live).endsWith(last);
            Set<Integer> all = new HashSet<>(live);
            all.addAll(numbers(outside, "stream", true));
            assertThat(all).hasSize(last);
        });
    }

    @Test
    void aSwallowingLinkAReplacedBundleAndAKillLoseNothing() throws Exception {
        count("stream/a", 1, 50);
        awaitStream(50);

        link.swallow();
        count("stream/a", 51, 100);
        soon().until(() -> !hub.rest().status("stream").path("status").asText().equals("Running"));
        link.restore();
        awaitStream(100);
        assertThat(numbers(outside, "stream", true)).contains(51, 99);

        int births = metrics(outside, "NBIRTH/stream").size();
        hub.deploy("sparkplug.jar", PluginJars.shipped("sparkplug", "9.0.0"));
        AtomicInteger sent = new AtomicInteger(100);
        soon().until(() -> {
            count("stream/a", sent.get() + 1, sent.addAndGet(10));
            return metrics(outside, "NBIRTH/stream").size() > births;
        });
        count("stream/a", sent.get() + 1, sent.addAndGet(50));
        link.swallow();
        count("stream/a", sent.get() + 1, sent.addAndGet(20));
        hub.kill();
        link.restore();
        hub.start();
        awaitStream(sent.get());

        assertThat(numbers(outside, "stream", false)).as("what SCADA shows").isSorted();
        assertThat(metrics(outside, "NBIRTH/stream").stream()
                        .filter(metric -> metric.getName().equals("bdSeq"))
                        .map(Metric::getLongValue)
                        .distinct()
                        .toList())
                .isSorted()
                .hasSizeGreaterThanOrEqualTo(4);
    }

    @Test
    void aKillLeavesTheDeathOfANodeOnTheBuiltInBrokerAheadOfItsNextBirth() throws Exception {
        String filter = "spBv1.0/G/+/local";
        hub.awaitStatus("local", "Running");
        // Once this is acknowledged, so is the birth ahead of it.
        count("barrier", 1, 1);
        long bdSeq;
        try (Subscriber births = new Subscriber(hub.brokerPort(), "$sparkplug/certificates/" + filter)) {
            bdSeq = bdSeqOf(births.awaitCount(1).get(0));
        }
        Subscriber.kept(hub.brokerPort(), filter, "scada").close();
        hub.kill();
        hub.start();
        try (Subscriber scada = Subscriber.kept(hub.brokerPort(), filter, "scada")) {
            Subscriber.Received death = scada.awaitCount(1).get(0);
            assertThat(death.topic()).isEqualTo("spBv1.0/G/NDEATH/local");
            assertThat(bdSeqOf(death)).isEqualTo(bdSeq);

            hub.awaitStatus("local", "Running");
            hub.rest().call("DELETE", "/api/destinations/local").expect(204);
            soon().untilAsserted(() -> assertThat(metrics(scada, "NDEATH/local"))
                    .extracting(Metric::getLongValue)
                    .containsExactly(bdSeq, bdSeq + 1));
        }
    }

    private static long bdSeqOf(Subscriber.Received message) throws InvalidProtocolBufferException {
        return Payload.parseFrom(message.payload()).getMetricsList().stream()
                .filter(metric -> metric.getName().equals("bdSeq"))
                .findFirst()
                .orElseThrow()
                .getLongValue();
    }

    /** Each distinct metric that a node's devices have had in messages of a kind, as "device name type value". */
    private static Set<String> shown(String node, String kind) throws InvalidProtocolBufferException {
        String prefix = "spBv1.0/G/" + kind + "/" + node + "/";
        Set<String> shown = new HashSet<>();
        for (Subscriber.Received message : outside.received()) {
            if (message.topic().startsWith(prefix)) {
                for (Metric metric : Payload.parseFrom(message.payload()).getMetricsList()) {
                    Object value = switch (metric.getValueCase()) {
                        case INT_VALUE -> metric.getIntValue();
                        case FLOAT_VALUE -> metric.getFloatValue();
                        case BOOLEAN_VALUE -> metric.getBooleanValue();
                        default -> metric.getIsNull() ? "null" : metric.getValueCase();
                    };
                    shown.add(message.topic().substring(prefix.length()) + " " + metric.getName() + " "
                            + DataType.forNumber(metric.getDatatype()) + " " + value);
                }
            }
        }
        return shown;
    }

    private static void awaitShown(String node, String kind, String... metrics) {
        soon().untilAsserted(() -> assertThat(shown(node, kind)).containsExactlyInAnyOrder(metrics));
    }

    /** First, since after a restart a row may count as part of the backlog, and go into a birth. */
    @Test
    @Order(0)
    void theNarrowModesAreBornNullAndSendOnlyWhatTheyName() {
        Stream.of("TypeProperty", "Instance", "InstanceProperty").forEach(node -> hub.awaitStatus(node, "Running"));
        awaitShown("TypeProperty", "DBIRTH", "urn:d:T1 depth Int16 null", "urn:d:T2 depth Int16 null");
        awaitShown("Instance", "DBIRTH", "first depth Int16 null", "first heat Float null", "first open Boolean null");
        awaitShown("InstanceProperty", "DBIRTH", "urn:d:T2 heat Float null", "urn:d:T2 open Boolean null");

        hub.rest().publish("tanks/T1", "{\"depth\": -1, \"heat\": 1.5, \"open\": true, \"other\": 9}");
        hub.rest().publish("tanks/T2", "{\"depth\": 2, \"heat\": 2.5, \"open\": false}");
        hub.rest().publish("tanks/T1", "{\"depth\": 3}");

        awaitShown(
                "TypeProperty", "DDATA", "urn:d:T1 depth Int16 -1", "urn:d:T2 depth Int16 2", "urn:d:T1 depth Int16 3");
        awaitShown(
                "Instance",
                "DDATA",
                "first depth Int16 -1",
                "first heat Float 1.5",
                "first open Boolean true",
                "first depth Int16 3");
        awaitShown("InstanceProperty", "DDATA", "urn:d:T2 heat Float 2.5", "urn:d:T2 open Boolean false");
    }

    @Test
    void devicesFollowTheModel() throws Exception {
        soon().until(() -> !metrics(outside, "DBIRTH/silos/S1").isEmpty());
        Metric born = metrics(outside, "DBIRTH/silos/S1").get(0);
        assertThat(born.getIsNull()).isTrue();
        assertThat(born.getDatatype()).isEqualTo(DataType.Int32_VALUE);
        soon().untilAsserted(() -> assertThat(metrics(outside, "DBIRTH/silos/Silo"))
                .anyMatch(metric -> metric.getName().equals("TypeDescription")
                        && metric.getStringValue().contains("urn:d:level")));

        hub.awaitStatus("silos", "Running");
        hub.rest().publish("silos/S1", "{\"level\": 7}");
        soon().untilAsserted(() -> assertThat(metrics(outside, "DDATA/silos/S1"))
                .extracting(Metric::getIntValue)
                .contains(7));
        model("S2");

        soon().until(() -> !metrics(outside, "DBIRTH/silos/S2").isEmpty());
        assertThat(outside.received()).extracting(Subscriber.Received::topic).contains("spBv1.0/G/DDEATH/silos/S1");
    }

    @Test
    void onTheBuiltInBrokerThePrimaryHostGetsThePresentFirstAndThenWhatItMayHaveMissed() throws Exception {
        try (Subscriber scada = new Subscriber(hub.brokerPort(), "spBv1.0/G/+/inside/#");
                Publisher host = new Publisher(hub.brokerPort())) {
            hub.awaitStatus("inside", "WaitingForPrimaryHost");
            count("inside/a", 1, 1);
            state(host, true, 100);
            hub.awaitStatus("inside", "Running");
            count("inside/a", 2, 3);
            soon().untilAsserted(
                            () -> assertThat(numbers(scada, "inside", false)).containsExactly(1, 2, 3));

            state(host, false, 100);
            hub.awaitStatus("inside", "WaitingForPrimaryHost");
            count("inside/a", 4, 5);
            state(host, true, 200);
            soon().untilAsserted(
                            () -> assertThat(numbers(scada, "inside", true)).containsSequence(2, 3, 4, 5));
            assertThat(numbers(scada, "inside", false)).containsExactly(1, 2, 3, 5);
            assertThat(metrics(scada, "NDEATH/inside")).hasSize(1);

            // A node that opens later finds the STATE retained.
            hub.rest().call("POST", "/api/destinations", """
                    {"type": "Eclipse.SparkplugB", "config": {"Broker": "built-in",
                      "GroupId": "G", "EdgeNodeId": "later", "PrimaryHostId": "hq",
                      "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "inside/#"}}}}
                    """).expect(201);
            soon().until(() -> hub.rest()
                    .get("/api/status")
                    .path("destinations")
                    .valueStream()
                    .allMatch(destination -> destination.path("status").asText().equals("Running")));
            assertThat(hub.rest().get("/api/topics?filter=sparkplug/%23").path("topics"))
                    .as("our own nodes, decoded")
                    .isEmpty();
        }
    }

    private static void state(Publisher host, boolean online, long time) throws Exception {
        host.publish(
                "spBv1.0/STATE/hq",
                ("{\"online\":" + online + ",\"timestamp\":" + time + "}").getBytes(UTF_8),
                1,
                true);
    }
}
