package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host application, from outside. The tests share a hub, and each has a group of its own. */
class SparkplugHostIT {
    private static final String SETTINGS = """
            {"Broker": {"Anonymous": {"Publish": ["#"], "Subscribe": ["#", "$sparkplug/#"]}},
             "Disk": {"ReserveBytes": %d},
             "Sparkplug": {"HostId": "inside", "AllowCommands": %b, "ReorderTimeout": "200ms"}}
            """;
    private static final String RETIRED = "/api/sparkplug/nodes?topic=sparkplug/retired/n";
    private static final long T0 = System.currentTimeMillis() - 60_000;

    private static Mosquitto outside;
    private static TcpProxy link;
    private static Hub hub;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        outside = Mosquitto.start(folder);
        link = new TcpProxy(outside.port());
        hub = Hub.create()
                .settings(SETTINGS.formatted(0, false))
                .bridge("""
                {"sources": {"scada": {"name": "scada", "type": "Eclipse.SparkplugB", "enabled": true, "config": {
                  "Host": "127.0.0.1", "Port": %d, "HostId": "outside", "ReconnectPeriod": "1s"}}},
                 "bridges": {"motors": {"name": "motors", "type": "MQTT", "enabled": true, "config": {
                  "Broker": "built-in", "Subscriptions": {"all": {"Mode": "Type", "Domain": "sparkplug",
                   "TypeUri": "urn:sparkplug:template:Motor", "Topic": "motors/[instance.name]"}}}}}}
                """.formatted(link.port()))
                .start();
    }

    @AfterAll
    static void stop() throws IOException {
        link.close();
        outside.close();
        hub.close();
    }

    @BeforeEach
    void awaitSource() {
        hub.awaitStatus("scada", "Running");
    }

    private static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60));
    }

    private static Metric.Builder metric(String name, long alias, DataType type) {
        return Metric.newBuilder().setName(name).setAlias(alias).setDatatype(type.getNumber());
    }

    private static byte[] payload(int seq, int tick, Metric.Builder... metrics) {
        Payload.Builder payload = Payload.newBuilder().setSeq(seq & 0xFF).setTimestamp(T0 + tick);
        Arrays.stream(metrics).forEach(payload::addMetrics);
        return payload.build().toByteArray();
    }

    private static void beBorn(Publisher node, String group, Metric.Builder... metrics) throws Exception {
        node.publish(
                "spBv1.0/" + group + "/NBIRTH/n",
                payload(0, 0, metric("bdSeq", 0, DataType.Int64).setLongValue(3)),
                1,
                false);
        node.publish("spBv1.0/" + group + "/DBIRTH/n/d", payload(1, 0, metrics), 1, false);
    }

    private static void count(Publisher node, String group, int from, int to) throws Exception {
        for (int n = from; n < to; n++) {
            node.publish(
                    "spBv1.0/" + group + "/DDATA/n/d",
                    payload(n + 1, n, Metric.newBuilder().setAlias(1).setIntValue(n)),
                    1,
                    false);
        }
    }

    /** The current value and its quality. */
    private static String current(String group, String field) {
        JsonNode sample = hub.rest()
                .get("/api/topics?filter=sparkplug/" + group + "/n/d")
                .at("/topics/0/fields")
                .path(field);
        return sample.path("value") + "@" + sample.path("quality");
    }

    private static void awaitCurrent(String group, String field, String expected) {
        soon().untilAsserted(() -> assertThat(current(group, field)).isEqualTo(expected));
    }

    private static void awaitState(Subscriber states, boolean online) {
        soon().until(() -> !states.texts().isEmpty()
                && states.texts().get(states.texts().size() - 1).contains("\"online\":" + online));
    }

    @Test
    void birthsBecomeSamplesTypesAndCertificates() throws Exception {
        Template motor = Template.newBuilder()
                .setTemplateRef("Motor")
                .addMetrics(metric("rpm", 7, DataType.Float).setFloatValue(23.4f))
                .build();
        try (Publisher node = new Publisher(hub.brokerPort());
                Subscriber rows = new Subscriber(hub.brokerPort(), "motors/#")) {
            node.publish("spBv1.0/types/NDATA/junk", "not Protobuf");
            beBorn(
                    node,
                    "types",
                    metric("u32", 1, DataType.UInt32).setLongValue(4_000_000_000L),
                    metric("u64", 2, DataType.UInt64).setLongValue(-1),
                    metric(" odd: [name]\t%.x", 3, DataType.Int8Array).setBytesValue(ByteString.fromHex("e97b")),
                    metric("blink", 4, DataType.Boolean).setBooleanValue(true).setIsTransient(true),
                    metric("M1", 5, DataType.Template).setTemplateValue(motor));
            awaitCurrent("types", "M1.rpm", "23.4@192");
            assertThat(current("types", "u32")).isEqualTo("4000000000@192");
            assertThat(current("types", " odd: [name]\t%.x")).isEqualTo("[-23,123]@192");
            assertThat(current("types", "blink")).isEqualTo("true@192");
            assertThat(hub.rest().history("sparkplug/types/n/d", "blink")).isEmpty();
            assertThat(hub.rest().history("sparkplug/types/n/d", "u64").get(0).path("value"))
                    .hasToString("18446744073709551615");
            assertThat(hub.rest().get("/api/rejects").toString()).contains("spBv1.0/types/NDATA/junk");
            assertThat(hub.rest()
                            .get("/api/sparkplug/nodes?topic=sparkplug/types/n/d")
                            .at("/metrics/1/type")
                            .asText())
                    .isEqualTo("UInt64");
            soon().until(() -> String.join("", rows.texts()).contains("\"rpm\":23.4"));
            assertThat(rows.texts()).allMatch(row -> row.contains("urn:sparkplug:types/n/d:M1"));

            try (Subscriber late = new Subscriber(hub.brokerPort(), "$sparkplug/certificates/spBv1.0/types/#")) {
                assertThat(late.awaitCount(2))
                        .allMatch(Subscriber.Received::retained)
                        .extracting(Subscriber.Received::topic)
                        .containsExactlyInAnyOrder(
                                "$sparkplug/certificates/spBv1.0/types/NBIRTH/n",
                                "$sparkplug/certificates/spBv1.0/types/DBIRTH/n/d");
            }
            node.publish(
                    "spBv1.0/types/NDEATH/n",
                    payload(0, 0, metric("bdSeq", 0, DataType.Int64).setLongValue(3)),
                    1,
                    false);
            awaitCurrent("types", "u32", "4000000000@500");
        }
    }

    @Test
    void rebirthRequestsAndCommandsGoToTheNodesOwnBroker() throws Exception {
        String write = "{\"topic\": \"sparkplug/orders/n/d\", \"field\": \"speed\", \"value\": %d}";
        try (Publisher node = new Publisher(outside.port());
                Subscriber there = new Subscriber(outside.port(), "spBv1.0/orders/+/n/#");
                Subscriber here = new Subscriber(hub.brokerPort(), "spBv1.0/orders/NCMD/#")) {
            beBorn(node, "orders", metric("speed", 1, DataType.UInt8).setIntValue(0));
            count(node, "orders", 5, 6);
            assertThat(Payload.parseFrom(there.awaitCount(4).get(3).payload())
                            .getMetrics(0)
                            .getName())
                    .isEqualTo("Node Control/Rebirth");
            assertThat(here.received()).isEmpty();

            hub.rest()
                    .call("POST", "/api/sparkplug/commands", write.formatted(7))
                    .expect(403);
            hub.settings(SETTINGS.formatted(0, true));
            soon().until(() -> hub.rest()
                            .call("POST", "/api/sparkplug/commands", write.formatted(256))
                            .status()
                    == 400);
            hub.rest()
                    .call("POST", "/api/sparkplug/commands", write.formatted(9))
                    .expect(204);
            Subscriber.Received command = there.awaitCount(5).get(4);
            assertThat(command.topic()).isEqualTo("spBv1.0/orders/DCMD/n/d");
            assertThat(Payload.parseFrom(command.payload()).getMetrics(0).getIntValue())
                    .isEqualTo(9);
            soon().until(() -> hub.rest().get("/api/events").toString().contains("set speed to 9"));

            long reconnects = reconnects();
            link.stallAt("DCMD");
            hub.rest()
                    .call("POST", "/api/sparkplug/commands", write.formatted(11))
                    .expect(504);
            soon().until(() -> hub.rest().get("/api/events").toString().contains("may have set speed to 11"));
            soon().until(() -> reconnects() > reconnects);
        } finally {
            link.flow();
        }
    }

    private static long reconnects() {
        return hub.rest().status("scada").at("/counters/reconnects").asLong();
    }

    @Test
    void dataAfterAMissedRebirthIsNeverStoredUnderItsOldAliases() throws Exception {
        try (Publisher node = new Publisher(outside.port());
                Subscriber asked = new Subscriber(outside.port(), "spBv1.0/moved/NCMD/n")) {
            beBorn(node, "moved", metric("speed", 1, DataType.Int32).setIntValue(0));
            count(node, "moved", 5, 7);
            asked.awaitCount(1);
            beBorn(node, "moved", metric("speed", 1, DataType.Int32).setIntValue(0));
            count(node, "moved", 9, 10);
            beBorn(
                    node,
                    "moved",
                    metric("heat", 1, DataType.Int32).setIntValue(70),
                    metric("speed", 2, DataType.Int32).setIntValue(0));
            awaitCurrent("moved", "heat", "70@192");
        }
        assertThat(hub.rest().history("sparkplug/moved/n/d", "speed"))
                .extracting(sample -> sample.path("value").asInt())
                .containsExactly(0, 5, 6);
        assertThat(hub.rest().get("/api/rejects").toString())
                .contains("spBv1.0/moved/DDATA/n/d", "changed its aliases");
    }

    private static String world() {
        return hub.rest().get("/api/model/instances?domain=sparkplug").toString();
    }

    @Test
    void bothStatesAreOfflineWhileTheHubCannotStore() throws Exception {
        try (Subscriber inner = new Subscriber(hub.brokerPort(), "spBv1.0/STATE/inside");
                Subscriber outer = new Subscriber(outside.port(), "spBv1.0/STATE/outside")) {
            for (long reserve : new long[] {0, Long.MAX_VALUE / 2, 0}) {
                hub.settings(SETTINGS.formatted(reserve, false));
                awaitState(inner, reserve == 0);
                awaitState(outer, reserve == 0);
            }
        }
    }

    private static void assertRetired() throws Exception {
        hub.rest().call("GET", RETIRED).expect(404);
        hub.rest().call("DELETE", RETIRED).expect(404);
        assertThat(current("retired", "n")).isEqualTo("0@500");
        assertThat(world()).contains("stream/n/d").doesNotContain("retired");
        // Retained messages come in the order of their topics.
        try (Subscriber late = new Subscriber(hub.brokerPort(), "$sparkplug/certificates/#")) {
            soon().until(() -> late.received().toString().contains("stream/NBIRTH"));
            assertThat(late.received()).noneMatch(birth -> birth.topic().contains("retired"));
        }
    }

    @Test
    void replacingThePluginAndKillingTheHubInMidStreamLoseNothing() throws Exception {
        try (Publisher node = new Publisher(hub.brokerPort());
                Publisher remote = new Publisher(outside.port())) {
            beBorn(node, "stream", metric("n", 1, DataType.Int32).setIntValue(0));
            count(node, "stream", 1, 100);
            hub.deploy("sparkplug.jar", PluginJars.shipped("sparkplug", "9.0.0"));
            int next = 100;
            for (; !hub.rest().get("/api/bundles").toString().contains("9.0.0"); next += 10) {
                count(node, "stream", next, next + 10);
            }
            count(node, "stream", next, next + 300);
            int sent = next + 300;
            beBorn(node, "retired", metric("n", 1, DataType.Int32).setIntValue(0));
            soon().until(() -> world().contains("retired/n/d"));
            hub.rest().call("DELETE", RETIRED).expect(204);
            hub.kill();

            try (Subscriber outer = new Subscriber(outside.port(), "spBv1.0/STATE/outside")) {
                awaitState(outer, false);
                hub.start();
                awaitState(outer, true);
            }
            awaitCurrent("stream", "n", (sent - 1) + "@500");
            assertRetired();
            try (Publisher again = new Publisher(hub.brokerPort())) {
                count(again, "stream", sent, sent + 1);
            }
            awaitCurrent("stream", "n", sent + "@192");
            assertThat(hub.rest().history("sparkplug/stream/n/d", "n"))
                    .filteredOn(sample -> sample.path("quality").asInt() == 192)
                    .extracting(sample -> sample.path("value").asInt())
                    .isEqualTo(IntStream.rangeClosed(0, sent).boxed().toList());

            beBorn(remote, "remote", metric("n", 1, DataType.Int32).setIntValue(0));
            awaitCurrent("remote", "n", "0@192");
        }
        outside.restart();
        awaitCurrent("remote", "n", "0@500");
    }
}
