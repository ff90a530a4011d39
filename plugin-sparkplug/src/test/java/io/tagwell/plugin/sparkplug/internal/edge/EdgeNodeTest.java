package io.tagwell.plugin.sparkplug.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.PluginContext;
import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingBroker;
import io.tagwell.testkit.RecordingContext;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeNodeTest {
    private static final String NO_HOST = "'PrimaryHostId': 'None',";
    private static final String HQ = "'PrimaryHostId': 'hq',";
    private static final Message REBIRTH = new Message(
            "spBv1.0/G/NCMD/N",
            Payload.newBuilder()
                    .addMetrics(Payloads.rebirthMetric(true, 1))
                    .build()
                    .toByteArray(),
            Qos.AT_MOST_ONCE,
            false);

    private final EdgeNodeFactory factory = new EdgeNodeFactory();
    private final RecordingDestinationContext context = new RecordingDestinationContext();
    private @TempDir Path folder;
    private Scada scada;
    private DestinationSetup setup;
    private Destination node;

    @BeforeEach
    void start() throws Exception {
        scada = new Scada(folder, "max_packet_size 2048", "max_queued_messages 0");
    }

    @AfterEach
    void stop() throws Exception {
        if (node != null) {
            node.close();
        }
        scada.close();
    }

    private void open(String keys) throws Exception {
        if (node != null) {
            node.close();
        }
        setup = Setups.destination(factory, Stage.config(keys, Stage.TOPICS));
        context.setCurrentValues(setup.subscriptions().get(0), List.of(Stage.row("oven", 0, "temp", Value.of(0.0))));
        node = factory.open(setup, context);
    }

    private CompletableFuture<WriteResult> write(Value value) throws Exception {
        return node.write(TestLane.of(setup).batch(Stage.row("oven", 1, "temp", value)))
                .toCompletableFuture();
    }

    private static Message state(boolean online, long time) {
        return new HostState("hq", online, time).message();
    }

    private static Message legacy(boolean online) {
        return new HostState("hq", online, OptionalLong.empty()).message();
    }

    private void assertWaiting() {
        assertThat(context.paused())
                .map(RecordingDestinationContext.Pause::status)
                .hasValue(Status.WAITING_FOR_PRIMARY_HOST);
    }

    private static List<String> sessions(List<Message> messages) {
        return messages.stream()
                .filter(message ->
                        message.topic().contains("/NBIRTH/") || message.topic().contains("/NDEATH/"))
                .map(message ->
                        message.topic().split("/", -1)[2] + " " + StrictHost.bdSeqOf(StrictHost.decode(message)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void bdSeqStaysThroughARebirthAndAdvancesWithEachConnect(String version) throws Exception {
        String keys = scada.address() + NO_HOST + "'MqttVersion': '" + version + "',";
        context.state().put("bdSeq", new byte[] {1, (byte) 254});
        open(keys);
        scada.publish(REBIRTH);
        scada.awaitCount("NBIRTH", 2);
        scada.link.down();
        scada.awaitCount("NDEATH", 1);
        await().until(() -> !context.failures().isEmpty());
        String unreachable = NO_HOST + "'Host': '127.0.0.1', 'Port': " + Mosquitto.freePort() + ",";
        assertThatThrownBy(() -> open(unreachable)).isInstanceOf(UnavailableException.class);
        scada.link.restore();
        open(keys);
        open(keys);
        node.close();

        await().untilAsserted(() -> assertThat(
                        sessions(scada.messages()).stream().distinct())
                .containsExactly("NBIRTH 255", "NDEATH 255", "NBIRTH 0", "NDEATH 0", "NBIRTH 1", "NDEATH 1"));
        assertThat(scada.messages())
                .allMatch(message -> Payloads.isOwn(
                        Payload.newBuilder()
                                .setUuid(StrictHost.decode(message).getUuid())
                                .build(),
                        context.hubId()));
    }

    @Test
    void noConnectIsSentUnlessItsBdSeqIsStored() {
        PluginContext full = new RecordingContext("full") {
            @Override
            public PluginState state() {
                return new PluginState() {
                    @Override
                    public Optional<byte[]> get(String key) {
                        return Optional.empty();
                    }

                    @Override
                    public void put(String key, byte[] value) throws IOException {
                        throw new IOException("The disk is full");
                    }

                    @Override
                    public void remove(String key) {}
                };
            }
        };
        Settings settings = Setups.destination(
                        factory, Stage.config(scada.address() + NO_HOST + "'ClientId': 'unsaved',", Stage.TOPICS))
                .settings();

        assertThatThrownBy(() -> new BrokerRing(settings, full, new HashMap<>()).connect(() -> message -> {}))
                .hasMessageContaining("disk is full");
        await().untilAsserted(() ->
                assertThat(scada.broker.log()).contains("<unknown>").doesNotContain("unsaved"));
    }

    @Test
    void aLaterFormatOfBdSeqIsRefused() throws IOException {
        context.state().put("bdSeq", new byte[] {2, 0});

        assertThatThrownBy(() -> open(scada.address() + NO_HOST))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("later");
    }

    @Test
    void aLinkThatSwallowsTrafficConfirmsNothingAndFails() throws Exception {
        open(scada.address() + NO_HOST + "'KeepAlive': '1s',");
        scada.link.swallow();

        assertThat(write(Value.of(1.0)))
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableOfType(ExecutionException.class);
        assertThat(context.failures()).hasSize(1);
    }

    @Test
    void aConfirmedBatchSurvivesALinkThatIsCutAtOnce() throws Exception {
        open(scada.address() + NO_HOST);
        RowContent[] rows = IntStream.rangeClosed(1, 800)
                .mapToObj(n -> Stage.row("oven", n, "temp", Value.of((double) n)))
                .toArray(RowContent[]::new);

        node.write(TestLane.of(setup).batch(rows))
                .thenRun(scada.link::down)
                .toCompletableFuture()
                .get();

        scada.awaitCount("DDATA oven", rows.length);
    }

    @Test
    void theNodeLivesWhileItsPrimaryHostDoes() throws Exception {
        open(scada.address() + HQ);
        assertWaiting();
        assertThat(node.options().presentFirst())
                .hasValue(new DeliveryOptions.PresentFirst(5000, Duration.ofMinutes(5)));
        scada.publish(legacy(true));
        scada.awaitCount("DBIRTH oven", 1);
        scada.publish(state(false, 100));
        assertThat(write(Value.of(1.0))).succeedsWithin(Duration.ofSeconds(10));
        await().untilAsserted(() -> assertThat(context.events()).asString().contains("a later one is known"));
        assertThat(context.paused()).isEmpty();

        scada.publish(legacy(false));
        scada.awaitCount("NDEATH", 1);
        assertWaiting();
        scada.publish(state(true, 200));
        scada.awaitCount("DBIRTH oven", 2);
        scada.publish(state(true, 300));
        scada.awaitCount("DBIRTH oven", 3);

        assertThat(sessions(scada.messages()))
                .filteredOn(entry -> entry.startsWith("NBIRTH"))
                .containsExactly("NBIRTH 0", "NBIRTH 1", "NBIRTH 1");
        await().until(() -> context.paused().isEmpty());
        assertThat(context.failures()).isEmpty();
    }

    @Test
    void brokersAreTriedInTurnAndLeftWithThePrimaryHost() throws Exception {
        try (Scada second = new Scada(folder)) {
            scada.publish(state(true, 100));
            second.publish(state(true, 50));
            String keys = HQ + "'Brokers': [{'Host': '127.0.0.1', 'Port': " + Mosquitto.freePort() + "}, {"
                    + scada.address() + "}, {" + second.address() + "}],";
            open(keys);
            scada.awaitCount("NBIRTH", 1);
            scada.publish(state(false, 100));
            second.awaitCount("NBIRTH", 1);
            scada.awaitCount("NDEATH", 1);

            // The next broker has no host, so after a while there the node comes back.
            second.link.cut();
            await().until(() -> !context.failures().isEmpty());
            open(keys);
            assertWaiting();
            await().atMost(Duration.ofSeconds(30)).until(() -> second.host().count("NBIRTH") == 2);
            assertThat(scada.host().count("NBIRTH")).isOne();
            node.close();
        }
    }

    @Test
    void theLimitThatABrokerStatesIsKept() throws Exception {
        open(scada.address() + NO_HOST + "'MqttVersion': '5',");

        assertThat(write(Value.of("x".repeat(3000))).get().rejections())
                .singleElement()
                .asString()
                .contains("2048 bytes");
    }

    @Test
    void aBrokerThatHangsUpOnALargePacketGetsTheSettingNamed() throws Exception {
        open(scada.address() + NO_HOST);

        assertThat(write(Value.of("x".repeat(3000))))
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withMessageContaining("MaxPacketBytes");
    }

    @Test
    void checksRetainedRequestsAndBadCommandsLeaveTheNodeAlone() throws Exception {
        scada.publish(new Message(REBIRTH.topic(), REBIRTH.payload(), Qos.AT_MOST_ONCE, true));
        open(scada.address() + NO_HOST);
        factory.check(setup, new RecordingDestinationContext());
        scada.publish(new Message(REBIRTH.topic(), "reboot".getBytes(UTF_8), Qos.AT_MOST_ONCE, false));
        scada.publish(new Message("spBv1.0/G/DCMD/N/oven", REBIRTH.payload(), Qos.AT_MOST_ONCE, false));
        await().untilAsserted(() -> assertThat(context.events()).asString().contains("not Sparkplug B", "read-only"));
        write(Value.of(1.0)).get();

        scada.awaitCount("DDATA oven", 1);
        assertThat(scada.host().log).containsExactly("NBIRTH", "DBIRTH oven", "DDATA oven");
    }

    @Test
    void onTheBuiltInBrokerItFindsTheRetainedStateAndFollowsIt() throws Exception {
        RecordingBroker broker = context.builtInBroker();
        broker.deliver(state(true, 100));
        open(HQ + "'Broker': 'built-in',");
        write(Value.of(1.0)).get();
        broker.deliver(state(false, 100));
        await().untilAsserted(this::assertWaiting);
        broker.deliver(state(true, 200));
        await().until(() -> context.paused().isEmpty());
        broker.deliver(REBIRTH);
        await().until(() -> sessions(broker.published()).size() == 4);
        assertThat(sessions(broker.will().stream().toList())).containsExactly("NDEATH 1");
        node.close();

        broker.published().forEach(new StrictHost()::receive);
        assertThat(sessions(broker.published()))
                .containsExactly("NBIRTH 0", "NDEATH 0", "NBIRTH 1", "NBIRTH 1", "NDEATH 1");
    }
}
