package io.tagwell.plugin.mqtt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tagwell.api.Severity;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.Subscriber.Received;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MqttDestinationTest extends PluginTest {
    @ParameterizedTest
    @CsvSource({"3.1.1,0", "3.1.1,1", "3.1.1,2", "5,0", "5,1", "5,2"})
    void staysWithinWhatTheBrokerTakesAtOnce(String version, int qos) throws Exception {
        int port = mosquitto("max_inflight_messages 2").port();
        Subscriber subscriber = keep(new Subscriber(port, "#"));

        destination(at(port, version(version) + forwarding("'Qos': " + qos))).write(rows("a", 1200));

        assertThat(subscriber.awaitCount(1200)).allMatch(message -> message.qos() == qos);
        assertThat(subscriber.texts()).isEqualTo(numbers(1200));
    }

    @Test
    void aHeartbeatNeverReplacesTheRetainedValue() {
        DestinationSetup setup = Setups.destination(new MqttDestinationFactory(new Wiring()), """
                {'Host': 'h', 'Subscriptions': {'s': {'Mode': 'Type', 'TypeUri': 'urn:x:Oven',
                  'IncludeWatermarks': true, 'Topic': '[instance.name]', 'Retain': true}}}""");
        TestLane lane = TestLane.of(setup);
        Batch batch = lane.batch(lane.heartbeat("urn:x:O1"));

        Message message = RowMessages.of(batch.row(0), batch.subscription(), new RecordingDestinationContext());

        assertThat(message.retained()).isFalse();
        assertThat(message.payload()).asString(UTF_8).contains("watermark").doesNotContain("anchor");
        assertThat(RowMessages.options(setup).removals().orElseThrow().subscriptions())
                .containsExactly("s");
    }

    @Test
    void retainsThePresentButNotHistoryAndClearsOnRemoval() throws Exception {
        int port = mosquitto().port();
        Subscriber subscriber = keep(new Subscriber(port, "#"));
        RowContent live = TestLane.row("oven", Map.of("heat", Value.of(72.5)));
        RowContent late = live.asHistorical();
        RowContent removal = TestLane.removal("oven", "site/oven");

        destination(at(port, sending("#", "site/[topic.path]", "'Retain': true")))
                .write(live, late, removal);

        assertThat(subscriber.awaitCount(3))
                .extracting(Received::topic, Received::retained, message -> message.payload().length > 0)
                .containsExactly(
                        tuple("site/oven", true, true),
                        tuple("site/oven", false, true),
                        tuple("site/oven", true, false));
        assertThat(subscriber.texts().get(0)).contains("\"instanceUri\":\"oven\"", "\"heat\":72.5");
    }

    @Test
    void keepsToTheLimitsThatTheBrokerStates() throws Exception {
        int port = mosquitto("max_qos 1", "retain_available false", "max_packet_size 200")
                .port();
        Subscriber subscriber = keep(new Subscriber(port, "#"));
        Out out = destination(at(port, version("5") + forwarding("'Qos': 2, 'Retain': true")));
        String justFits = "x".repeat(191);

        WriteResult result = out.write(raw("a", justFits + "x"), raw("a", justFits));

        assertThat(result.rejections())
                .singleElement()
                .matches(rejection -> rejection.row() == 0 && rejection.reason().contains("201 bytes"));
        assertThat(subscriber.awaitCount(1))
                .extracting(Received::text, Received::qos, Received::retained)
                .containsExactly(tuple(justFits, 1, false));
        assertThat(out.context().events()).hasSize(2).allMatch(event -> event.severity() == Severity.WARNING);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aForbiddenTopicIsARejection(int qos) throws Exception {
        Path rules = Files.writeString(folder.resolve("acl"), "topic readwrite open/#\n");
        int port = mosquitto("acl_file " + rules).port();
        Subscriber subscriber = keep(new Subscriber(port, "open/#"));
        Out out = destination(at(port, version("5") + forwarding("'Qos': " + qos)));

        WriteResult result = out.write(raw("open/a", "1"), raw("shut/a", "2"), raw("open/a", "3"));

        assertThat(result.rejections())
                .containsExactly(new Rejection(1, "The broker refused the message on 'shut/a': not authorized"));
        assertThat(subscriber.awaitCount(2)).extracting(Received::text).containsExactly("1", "3");
    }

    @ParameterizedTest
    @CsvSource({"90,true", "99,true", "97,false", "80,false", "83,false"})
    void onlyALastingRefusalIsTheRowsFault(String code, boolean rejected) throws Exception {
        ScriptedBroker broker = scriptedBroker();
        // A Receive Maximum of 65,535, as many brokers state.
        CompletableFuture<Void> welcomed = broker.welcome("20 06 00 00 03 21 ffff");
        Out out = destination(at(broker.port(), version("5") + forwarding("")));
        welcomed.join();

        CompletableFuture<WriteResult> write = out.start(raw("a", "1"));
        broker.expect(ScriptedBroker.PUBLISH);
        broker.send("40 03 0001" + code);

        if (rejected) {
            assertThat(write.get().rejections()).hasSize(1);
        } else {
            assertThatThrownBy(write::get)
                    .cause()
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("refused the message on 'a'");
        }
    }

    @Test
    void atMostOnceIsConfirmedOnlyByALaterRoundTrip() throws Exception {
        ScriptedBroker broker = scriptedBroker();
        CompletableFuture<Void> welcomed = broker.welcome("20 02 00 00");
        Out out = destination(at(broker.port(), "'KeepAlive': '0s', " + forwarding("'Qos': 0")));
        welcomed.join();

        CompletableFuture<WriteResult> write = out.start(raw("a", "1"), raw("a", "2"));
        broker.expect(ScriptedBroker.PUBLISH);
        broker.expect(ScriptedBroker.PUBLISH);
        broker.expect(ScriptedBroker.PINGREQ);
        assertThat(write).isNotDone();
        broker.send("d0 00");

        assertThat(write.get().rejections()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void topicsThatABrokerHangsUpOnAreRejected(String version) throws Exception {
        int port = mosquitto().port();
        Out out = destination(at(port, version(version) + sending("#", "x/[topic.path]", "'PayloadFormat': 'Raw'")));
        List<String> topics = List.of(
                "a\nb",
                "a\u0085",
                "a" + (char) 0xFFFF,
                "a" + (char) 0xD83D,
                "/".repeat(200),
                "y".repeat(65_534),
                "/".repeat(199));

        WriteResult result =
                out.write(topics.stream().map(topic -> raw(topic, "1")).toArray(RowContent[]::new));

        assertThat(result.rejections()).extracting(Rejection::row).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aRowThatMakesTheBrokerHangUpIsNamedWithTheWayOut() throws Exception {
        int port = mosquitto("max_packet_size 1000").port();
        RowContent[] rows = {raw("a", "1"), raw("big", "x".repeat(2000)), raw("a", "2")};
        Out blocked = destination(at(port, forwarding("")));

        assertThatThrownBy(() -> blocked.write(rows))
                .cause()
                .hasMessageContainingAll("too large", "2010 bytes, for 'big'", "MaxPacketBytes");
        blocked.destination().close();

        Out limited = destination(at(port, "'MaxPacketBytes': 1000, " + forwarding("")));
        assertThat(limited.write(rows).rejections()).extracting(Rejection::row).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void packetIdsLeftInAKeptSessionSwallowNothing(String version) throws Exception {
        Mosquitto broker = mosquitto("log_type all");
        Subscriber subscriber = keep(new Subscriber(broker.port(), "#"));
        TcpProxy link = keep(new TcpProxy(broker.port()));
        String config = at(link.port(), version(version) + "'CleanSession': false, " + forwarding("'Qos': 2"));
        Out first = destination(config);
        link.swallowReplies();
        first.start(raw("a", "broken off"));
        soon().until(() -> link.swallowedBytes() > 0);
        link.restore();
        first.destination().close();

        destination(config).write(raw("a", "new"));

        assertThat(subscriber.awaitCount(1)).extracting(Received::text).containsExactly("new");
    }

    @Test
    void tellsTheHostOfALossWhileIdleButNotOfItsOwnClosing() throws Exception {
        int port = mosquitto().port();
        TcpProxy link = keep(new TcpProxy(port));
        Out closed = destination(at(port, forwarding("")));
        closed.destination().close();
        Out idle = destination(at(link.port(), "'KeepAlive': '1s', " + forwarding("")));

        link.swallow();

        soon().untilAsserted(() ->
                assertThat(idle.context().failures()).singleElement().isInstanceOf(UnavailableException.class));
        assertThat(closed.context().failures()).isEmpty();
    }

    @Test
    void aSparkplugCommandIsRejectedRatherThanSentOverAStalledLink() throws Exception {
        int port = mosquitto().port();
        Subscriber subscriber = keep(new Subscriber(port, "#"));
        TcpProxy link = keep(new TcpProxy(port));
        Out out = destination(at(link.port(), forwarding("")));

        link.stallAt("");
        WriteResult stalled = out.write(raw("spBv1.0/g/DCMD/n/d", "late"));
        link.flow();
        WriteResult flowing = out.write(raw("spBv1.0/g/DCMD/n/d", "prompt"));

        assertThat(stalled.rejections()).hasSize(1);
        assertThat(flowing.rejections()).isEmpty();
        assertThat(subscriber.awaitCount(1)).extracting(Received::text).containsExactly("prompt");
    }

    @Test
    void publishesToTheBuiltInBrokerWithoutASocket() throws Exception {
        Out out = destination("{'Broker': 'built-in', " + forwarding("'Retain': true") + "}");

        WriteResult result = out.write(raw("a\n", "1"), raw("b", "2"));

        assertThat(result.rejections()).extracting(Rejection::row).containsExactly(0);
        assertThat(out.context().builtInBroker().published())
                .extracting(Message::topic, Message::qos, Message::retained)
                .containsExactly(tuple("b", Qos.AT_LEAST_ONCE, true));
    }
}
