package io.tagwell.plugin.mqtt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Settings;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.testkit.RecordingContext;
import io.tagwell.testkit.RecordingSourceContext;
import io.tagwell.testkit.Setups;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MqttSourceTest extends PluginTest {
    private static final String CONNACK = "20 02 00 00";
    private static final String CONNACK_WITH_SESSION = "20 02 01 00";

    /** Ends a source but not its context, as when the record is disabled and the hub keeps its state. */
    private In reopen(In in, String config) throws Exception {
        in.source().close();
        return source(config, in.context());
    }

    @ParameterizedTest
    @CsvSource({"3.1,1", "3.1.1,1", "3.1.1,2", "5,1", "5,2"})
    void whatWasNotStoredComesAgain(String version, int qos) throws Exception {
        int port = mosquitto().port();
        String config = at(port, version(version) + "'Subscriptions': [{'TopicFilter': 'a', 'Qos': " + qos + "}]");
        In first = source(config).running();
        first.context().hold();
        Publisher device = keep(new Publisher(port));
        for (String number : numbers(5)) {
            device.publish("a", number.getBytes(UTF_8), qos, false);
        }
        first.stores("0", "1", "2", "3", "4");
        first.context().release(2);
        first.stop();

        In second = source(config);

        second.stores("2", "3", "4");
        assertThat(second.context().stored()).allMatch(message -> message.qos().level() == qos);
    }

    @Test
    void aLateAcknowledgmentNeverReachesTheNextConnection() throws Exception {
        ScriptedBroker broker = scriptedBroker();
        In in = source(at(broker.port(), reading("a")));
        in.context().hold();
        broker.accept();
        broker.send(CONNACK);
        broker.answerSubscribe("01");
        in.running();
        broker.send("32 06 0001 61 0007 31");
        in.stores("1");
        broker.accept();
        broker.send(CONNACK_WITH_SESSION + "32 06 0001 61 0008 32");
        in.stores("1", "2");

        in.context().releaseAll();

        assertThat(broker.expect(ScriptedBroker.PUBACK)).containsExactly(0, 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "3.1.1", "5"})
    void aKeptSessionWithTwentyFiltersAndFiftyQueuedMessagesResumes(String version) throws Exception {
        int port = mosquitto().port();
        String config = at(port, version(version) + reading(numbers(20).toArray(String[]::new)));
        source(config).running().stop();
        keep(new Publisher(port)).publishAll("7", numbers(50));

        source(config).running().stores(numbers(50).toArray(String[]::new));
    }

    @Test
    void subscribesAgainOnlyWhenTheBrokerHasForgotten() throws Exception {
        Mosquitto broker = mosquitto();
        try (Publisher device = new Publisher(broker.port())) {
            device.publish("a", "17".getBytes(UTF_8), 1, true);
        }
        In in = source(at(broker.port(), reading("a"))).running();
        in.stores("17");
        assertThat(in.context().stored().get(0).retained()).isTrue();

        broker.restart();
        soon().until(() -> in.context().counter("reconnects") == 1);
        in.running();
        try (Publisher device = new Publisher(broker.port())) {
            device.publish("a", "kept");
        }
        in.stores("17", "kept");

        broker.restartEmpty();
        soon().until(() -> in.context().counter("lostSessions") == 1);
        in.running();
        keep(new Publisher(broker.port())).publish("a", "anew");
        in.stores("17", "kept", "anew");
    }

    @Test
    void aSessionThatAnUnansweredLoginMayHaveStartedIsNotTrusted() throws Exception {
        ScriptedBroker broker = scriptedBroker();
        String config = at(broker.port(), reading("a"));
        In in = source(config);
        broker.accept();
        broker.send(CONNACK);
        broker.answerSubscribe("01");
        in.running();

        broker.accept();
        broker.hangUp();
        reopen(in, config);
        broker.accept();
        broker.send(CONNACK_WITH_SESSION);

        assertThat(broker.answerSubscribe("01")).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "3.1.1", "5"})
    void filtersChangedWhileStoppedTakeEffect(String version) throws Exception {
        int port = mosquitto().port();
        Publisher device = keep(new Publisher(port));
        In before = source(at(port, version(version) + reading("old", "same"))).running();
        before.source().close();
        device.publish("old", "queued");

        In after = reopen(before, at(port, version(version) + reading("same", "new")))
                .running();
        for (String topic : List.of("old", "same", "new")) {
            device.publish(topic, topic);
        }

        after.stores("same", "new");
        assertThat(after.context().refused()).singleElement().satisfies(refusal -> {
            assertThat(refusal.message().payload()).asString(UTF_8).isEqualTo("queued");
            assertThat(refusal.reason()).contains("matches none");
        });
        assertThat(after.context().counter("unmatched")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"removed filter, b", "other client id, ''", "deleted, ''", "replaced by a wider filter, a b"})
    void retiringLeavesOnlyWhatTheSuccessorWants(String change, String stillQueued) throws Exception {
        int port = mosquitto().port();
        String original = at(port, reading("a", "b"));
        Map<String, String> successors = Map.of(
                "removed filter", at(port, reading("b")),
                "other client id", at(port, "'ClientId': 'other', " + reading("a", "b")),
                "replaced by a wider filter", at(port, reading("+")));
        In in = source(original).running();
        in.context().close();

        in.source().retire(Optional.ofNullable(successors.get(change)).map(config -> Setups.source(sources, config)));
        in.source().close();

        Publisher device = keep(new Publisher(port));
        device.publish("a", "a");
        device.publish("b", "b");
        In again = source(original).running();
        device.publish("b", "end");
        again.stores((stillQueued + " end").strip().split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void backPressureDoesNotCostTheConnection(String version) throws Exception {
        int port = mosquitto().port();
        In in = source(at(port, version(version) + "'KeepAlive': '1s', " + reading("a")))
                .running();
        in.context().hold(1);
        keep(new Publisher(port)).publishAll("a", numbers(100));

        soon().during(Duration.ofSeconds(3)).until(() -> in.texts().size() == 1);
        in.context().releaseAll();

        in.stores(numbers(100).toArray(String[]::new));
        assertThat(in.context().reports())
                .extracting(report -> report.status())
                .containsExactly(Status.CONNECTING, Status.RUNNING);
    }

    @Test
    void closesWhileTheHubHoldsItUp() throws Exception {
        int port = mosquitto().port();
        In in = source(at(port, "'ClientId': 'held-up', " + reading("a")), new RecordingSourceContext("held-up"))
                .running();
        in.context().hold(1);
        keep(new Publisher(port)).publishAll("a", numbers(5));
        in.stores("0");

        in.source().close();

        soon().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("held-up")));
    }

    @Test
    void aLinkThatSwallowsTrafficLeavesRunningAndLosesNothing() throws Exception {
        int port = mosquitto().port();
        TcpProxy link = keep(new TcpProxy(port));
        In in = source(at(link.port(), "'KeepAlive': '1s', " + reading("a"))).running();
        link.swallow();
        keep(new Publisher(port)).publishAll("a", numbers(30));

        in.reaches(Status.CONNECTION_FAULT);
        assertThat(in.context().latest().detail()).contains("silent");
        link.restore();

        in.running().stores(numbers(30).toArray(String[]::new));
    }

    @Test
    void aRefusedFilterIsNamedAndAskedForAgainWhileTheOthersWork() throws Exception {
        ScriptedBroker broker = scriptedBroker();
        In in = source(at(broker.port(), reading("a", "secret/#")));
        broker.accept();
        broker.send(CONNACK);
        broker.answerSubscribe("00");
        assertThat(in.context().latest().status()).isEqualTo(Status.CONNECTING);
        broker.answerSubscribe("80");

        in.reaches(Status.CONFIGURATION_ERROR);
        assertThat(in.context().latest().detail()).contains("'secret/#'").doesNotContain("'a'");
        assertThat(in.context().events()).anyMatch(event -> event.message().contains("only QoS 0 for 'a'"));
        broker.send("30 04 0001 61 31");
        in.stores("1");

        assertThat(broker.answerSubscribe("01")).isEqualTo("secret/#");
        in.running();
    }

    @Test
    void aCheckNamesARefusedFilterAndUsesAnotherCleanSession() throws Exception {
        ScriptedBroker broker = scriptedBroker();
        Settings settings = Setups.source(
                sources,
                at(broker.port(), version("5") + "'ClientId': 'line-one-packaging-hall', " + reading("$share/g/a")));
        Future<Void> check = ForkJoinPool.commonPool().submit(() -> {
            sources.check(settings, new RecordingContext("src"));
            return null;
        });

        byte[] connect = broker.accept();
        broker.send("20 03 00 00 00");
        broker.expect(ScriptedBroker.SUBSCRIBE);
        broker.send("90 04 0001 00 a2");

        assertThat(connect).asString(UTF_8).endsWith("line-one-packagin-check");
        assertThat(connect[7]).as("the flags: clean, and no will").isEqualTo((byte) 2);
        assertThatThrownBy(check::get)
                .rootCause()
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("'$share/g-check/a' (wildcard");
    }

    @Test
    void aSharedSubscriptionSplitsTheMessages() throws Exception {
        int port = mosquitto().port();
        String config = at(port, reading("$share/hubs/a/#"));
        In one = source(config, new RecordingSourceContext("one")).running();
        In two = source(config, new RecordingSourceContext("two")).running();

        keep(new Publisher(port)).publishAll("a/b", numbers(10));

        soon().untilAsserted(() -> assertThat(Stream.concat(one.texts().stream(), two.texts().stream()))
                .containsExactlyInAnyOrderElementsOf(numbers(10)));
        assertThat(one.texts()).hasSize(5);
    }

    @Test
    void sendsACommandOnlyWhileConnected() throws Exception {
        Mosquitto broker = mosquitto();
        Message command = new Message("cmd", "go".getBytes(UTF_8), Qos.AT_LEAST_ONCE, true);
        In in = source(at(broker.port(), reading("a"))).running();
        try (Subscriber machine = new Subscriber(broker.port(), "cmd")) {
            in.source().send(command);
            assertThat(machine.awaitCount(1))
                    .singleElement()
                    .matches(got -> got.text().equals("go") && !got.retained());
        }

        broker.stop();
        in.reaches(Status.CONNECTION_FAULT);

        assertThatThrownBy(() -> in.source().send(command)).isInstanceOf(UnavailableException.class);
    }

    @Test
    void refusesStateOfANewerVersion() throws Exception {
        RecordingSourceContext context = new RecordingSourceContext();
        context.state().put("session", "2\n".getBytes(UTF_8));

        source(at(mosquitto().port(), reading("a")), context).reaches(Status.CONFIGURATION_ERROR);

        assertThat(context.latest().detail()).contains("newer");
    }

    @ParameterizedTest
    @CsvSource({"5,0,5", "5,1,6", "5,2,7", "5,3,9", "5,6,37", "5,7,60", "5,1000,60", "90,9,90"})
    void backsOffUpToAMinuteOrThePeriod(int period, int failures, int seconds) {
        assertThat(MqttSource.backOff(Duration.ofSeconds(period), failures)).hasSeconds(seconds);
    }
}
