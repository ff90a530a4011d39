package io.tagwell.plugin.sparkplug.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.UnconfirmedException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.source.Source;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import io.tagwell.testkit.RecordingSourceContext;
import io.tagwell.testkit.Setups;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkplugSourceTest {
    private final SparkplugSourceFactory factory = new SparkplugSourceFactory();
    private final RecordingSourceContext context = new RecordingSourceContext();
    private Mosquitto broker;
    private Subscriber states;
    private Source source;

    @BeforeEach
    void startBroker(@TempDir Path folder) throws Exception {
        broker = Mosquitto.start(folder);
        states = new Subscriber(broker.port(), "spBv1.0/STATE/hq");
    }

    @AfterEach
    void stopAll() throws Exception {
        context.close();
        if (source != null) {
            source.close();
        }
        states.close();
        broker.close();
    }

    private static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(60));
    }

    private void open(int port, String more) {
        source = factory.open(
                Setups.source(
                        factory,
                        "{\"Host\":\"127.0.0.1\",\"Port\":" + port + ",\"HostId\":\"hq\",\"ReconnectPeriod\":\"1s\""
                                + more + "}"),
                context);
        soon().until(() -> context.latest().status() == Status.RUNNING);
    }

    private HostState state(int number) throws WireException {
        Subscriber.Received message = states.awaitCount(number).get(number - 1);
        assertThat(message.qos()).isEqualTo(1);
        return HostState.parse(message.topic(), message.payload());
    }

    @Test
    void eachConnectionHasAFreshWillWithTheTimeOfItsBirth() throws Exception {
        try (TcpProxy link = new TcpProxy(broker.port())) {
            open(link.port(), "");
            long first = state(1).timestampMillis().orElseThrow();
            link.cut();
            assertThat(state(2)).isEqualTo(new HostState("hq", false, first));
            assertThat(state(3).online()).isTrue();
            assertThat(state(3).timestampMillis().orElseThrow()).isGreaterThan(first);
            assertThat(context.interruptions()).isEqualTo(2);
            source.close();
            // Its own death, and then the will.
            assertThat(state(4).online()).isFalse();
            assertThat(state(5)).isEqualTo(new HostState("hq", false, state(3).timestampMillis()));
        }
    }

    @Test
    void isOfflineWhileTheHubCannotStoreAndOnlyThen() throws Exception {
        open(broker.port(), "");
        context.setStorageFault("The disk is full");
        assertThat(state(2).online()).isFalse();
        context.setStorageFault(null);
        assertThat(state(3)).isEqualTo(state(1));
        try (Publisher other = new Publisher(broker.port())) {
            other.publish("spBv1.0/STATE/hq", "{\"online\":false,\"timestamp\":1}".getBytes(UTF_8), 1, true);
        }
        soon().until(() -> {
            List<String> texts = states.texts();
            return texts.size() >= 5
                    && texts.stream().anyMatch(text -> text.endsWith(":1}"))
                    && texts.get(texts.size() - 1).contains("true");
        });
    }

    @Test
    void storesWhatItsGroupsNodesSendAndCarriesCommandsBack() throws Exception {
        open(broker.port(), ",\"Groups\":[\"g\"]");
        try (Publisher node = new Publisher(broker.port());
                Subscriber commands = new Subscriber(broker.port(), "spBv1.0/g/NCMD/n")) {
            source.send(new Message("spBv1.0/g/NCMD/n", new byte[] {1}, Qos.AT_MOST_ONCE, true));
            assertThat(commands.awaitCount(1)).hasSize(1);
            node.publish("spBv1.0/other/NDATA/n", "no");
            node.publish("spBv1.0/g/NDATA/n", "yes");
            soon().until(() -> !context.stored().isEmpty());
        }
        assertThat(context.stored()).extracting(Message::topic).containsExactly("spBv1.0/g/NDATA/n");
    }

    @Test
    void namesWhatIsWrongWithItsSettings() {
        assertThat(Setups.problems(factory, "{\"Broker\":\"built-in\",\"HostId\":\"a/b\",\"Groups\":[\"#\"]}")
                        .all()
                        .toString())
                .contains("Sparkplug:HostId", "Not a host's ID", "Not a group's ID");
    }

    private static Message command(String text) {
        return new Message("spBv1.0/g/DCMD/n/d", text.getBytes(UTF_8), Qos.AT_MOST_ONCE, false);
    }

    @Test
    void aCommandIsKeptOffAStalledLinkAndDoesNotArriveWhenThatMovesAgain() throws Exception {
        try (TcpProxy link = new TcpProxy(broker.port());
                Subscriber node = new Subscriber(broker.port(), "spBv1.0/g/DCMD/#")) {
            open(link.port(), "");
            link.stallAt("");
            assertThatThrownBy(() -> source.command(command("late")))
                    .isExactlyInstanceOf(UnavailableException.class)
                    .hasMessageContaining("was not sent");
            link.flow();
            source.command(command("prompt"));
            node.awaitCount(1);
            assertThat(node.texts()).containsExactly("prompt");
            assertThat(context.interruptions()).as("the connection is kept").isOne();
        }
    }

    @Test
    void aLinkThatStallsWithTheCommandOnItIsDroppedAndTheOutcomeIsUnknown() throws Exception {
        try (TcpProxy link = new TcpProxy(broker.port())) {
            open(link.port(), ",\"MqttVersion\":\"5\"");
            // After the topic come five bytes of properties: a Message Expiry Interval of 5 s.
            link.stallAt("DCMD/n/d\5\2\0\0\0\5go");
            assertThatThrownBy(() -> source.command(command("go"))).isInstanceOf(UnconfirmedException.class);
            soon().until(() -> context.interruptions() > 1);
            link.flow();
            soon().until(() -> link.resets() > 0);
        }
    }
}
