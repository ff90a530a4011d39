package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.PluginContext;
import io.tagwell.api.Status;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.engine.config.SourceConfig;
import io.tagwell.engine.plugins.Condition;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SourceTest {
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final List<SourceContext> opened = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> linkMoves = new CompletableFuture<>();
    private Rig rig;

    private final SourceFactory factory = new SourceFactory() {
        @Override
        public SourceDescriptor descriptor() {
            return new SourceDescriptor("Test", "Test", List.of());
        }

        @Override
        public Source open(Settings settings, SourceContext context) {
            opened.add(context);
            context.status(Status.RUNNING, null);
            return new Source() {
                @Override
                public void send(Message command) {
                    calls.add("send " + command.topic());
                    linkMoves.join();
                }

                @Override
                public void retire(Optional<Settings> successor) {
                    calls.add("retire "
                            + successor
                                    .map(next -> next.get(Rig.ADDRESS).text())
                                    .orElse("for good"));
                }

                @Override
                public void close() {
                    calls.add("close");
                }
            };
        }

        @Override
        public void check(Settings settings, PluginContext context) {}
    };

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(4).start();
        configure("one", true);
        eventually(() -> opened.size() == 1);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private void configure(String address, boolean enabled) {
        SourceConfig.Binding binding = new SourceConfig.Binding(factory, Rig.settings(Map.of("Address", address)));
        rig.sources.put("s", new SourceConfig("s", "s", "Test", enabled, binding, null, List.of()));
        rig.apply();
    }

    private boolean store(String topic, String payload, boolean retained) throws InterruptedException {
        Message message = new Message(topic, payload.getBytes(UTF_8), Qos.AT_LEAST_ONCE, retained);
        return opened.get(opened.size() - 1).store(message, () -> calls.add("ack " + payload));
    }

    @Test
    void acknowledgesAfterTheSyncAndInOrderRefusalsIncluded() throws Exception {
        rig.disk.holdSyncs();
        store("t", "1", false);
        store("$bad", "2", false);
        store("t", "3", false);
        eventually(() -> rig.disk.heldSyncs() > 0);
        assertThat(calls).isEmpty();
        rig.disk.releaseSyncs();

        eventually(() -> calls.size() == 3);
        assertThat(calls).containsExactly("ack 1", "ack 2", "ack 3");
        assertThat(rig.engine.sources().status().get(0).counters())
                .containsEntry("stored", 2L)
                .containsEntry("refused", 1L);
    }

    @Test
    void neverAcknowledgesWhatItFailedToStoreAndReopens() throws Exception {
        rig.disk.failSyncs(true);
        store("t", "1", false);
        eventually(() -> calls.contains("close"));
        rig.disk.failSyncs(false);

        eventually(() -> opened.size() == 2);
        assertThat(opened.get(0)
                        .store(new Message("t", new byte[0], Qos.AT_LEAST_ONCE, false), () -> calls.add("ack late")))
                .isFalse();
        assertThat(calls).containsExactly("close");
    }

    @Test
    void aRetainedMessageThatComesAgainIsOneSample() throws Exception {
        store("t", "17", true);
        store("t", "17", true);
        eventually(() -> calls.size() == 2);
        rig.restart();
        eventually(() -> opened.size() == 2);
        store("t", "17", true);
        store("t", "18", true);
        store("t", "18", false);

        eventually(() -> calls.stream().filter(call -> call.startsWith("ack")).count() == 5);
        assertThat(rig.history("t", "value", true)).containsExactly("17", "18", "18");
    }

    @Test
    void restartsOnlyOnChangeAndRetiresOnlyWhenTheRecordChanges() {
        configure("one", true);
        assertThat(calls).isEmpty();
        configure("two", true);
        eventually(() -> opened.size() == 2);
        awaitRunning();
        configure("two", false);
        assertThat(rig.engine.sources().status().get(0).condition()).isEqualTo(Condition.STOPPED);
        configure("two", true);
        awaitRunning();
        rig.sources.clear();
        rig.apply();

        eventually(() -> calls.stream().filter("close"::equals).count() == 3);
        assertThat(calls).containsExactly("retire two", "close", "close", "retire for good", "close");
    }

    @Test
    void aCommandThatHasWaitedBehindAnotherIsNotSent() {
        rig.clockStoppedAt = Instant.now();
        awaitRunning();
        eventually(() -> !send("first").isCompletedExceptionally());
        eventually(() -> calls.contains("send first"));
        CompletableFuture<?> late = send("late");
        rig.clockAhead = Duration.ofSeconds(2);
        linkMoves.complete(null);

        assertThat(late).failsWithin(Duration.ofMinutes(1)).withThrowableThat().withMessageContaining("not kept");
        assertThat(send("fresh")).succeedsWithin(Duration.ofMinutes(1));
        assertThat(calls).containsExactly("send first", "send fresh");
    }

    private CompletableFuture<?> send(String topic) {
        return rig.engine.sources().send("s", new Message(topic, new byte[0], Qos.AT_MOST_ONCE, false));
    }

    /** Its acknowledgments run on the thread that opened it, so one shows that opening has returned. */
    private void awaitRunning() {
        eventually(() -> rig.engine.sources().status().get(0).condition().equals(Condition.RUNNING));
        CompletableFuture<Void> acknowledged = new CompletableFuture<>();
        eventually(() -> opened.get(opened.size() - 1)
                .store(new Message("t", new byte[0], Qos.AT_LEAST_ONCE, false), () -> acknowledged.complete(null)));
        acknowledged.join();
    }
}
