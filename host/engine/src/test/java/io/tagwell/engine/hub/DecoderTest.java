package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tagwell.api.Status;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.records.Origin;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecoderTest {
    /** Keeps a running total, so a message that is skipped or applied twice shows. Each gives samples to two topics. */
    private static final class Totals implements DecoderFactory {
        volatile Runnable beforeSnapshot = () -> {};

        @Override
        public String format() {
            return "Totals";
        }

        @Override
        public Decoder open(byte[] snapshot, DecoderContext context) {
            return new Decoder() {
                long total =
                        snapshot.length == 0 ? 0 : ByteBuffer.wrap(snapshot).getLong();

                @Override
                public void decode(ReceivedMessage message, SampleSink samples) {
                    total += Long.parseLong(new String(message.message().payload(), UTF_8));
                    samples.add(
                            "sum/a",
                            "total",
                            message.arrivalMicros(),
                            Value.of(total),
                            Quality.GOOD,
                            SampleSink.Timing.CURRENT);
                    samples.add(
                            "sum/b",
                            "total",
                            message.arrivalMicros(),
                            Value.of(-total),
                            Quality.GOOD,
                            SampleSink.Timing.CURRENT);
                }

                @Override
                public byte[] snapshot() {
                    beforeSnapshot.run();
                    return ByteBuffer.allocate(8).putLong(total).array();
                }
            };
        }
    }

    private static Rig rig(long seed) throws IOException {
        return start(new Rig(seed));
    }

    private static Rig start(Rig rig) throws IOException {
        rig.rules = List.of(new DecoderRule(TopicFilter.parse("in"), "Totals", null, null, null, false, null));
        return rig.start();
    }

    @Test
    void messagesWaitForThePluginAndABadOneStopsNothing() throws IOException {
        try (Rig rig = rig(1)) {
            rig.publish("in", "5");
            rig.publish("in", "junk");
            rig.publish("in", "6");
            rig.engine.historian().seal();
            rig.restart();
            // The restart waits too, as an interruption.
            eventually(() -> rig.engine.decoders().status().get(0).backlog() == 4);
            assertThat(rig.engine.decoders().status())
                    .singleElement()
                    .matches(status -> status.condition().status() == Status.WAITING_FOR_PLUGIN);

            rig.plugins.addDecoder(new Totals(), 1);
            rig.apply();
            rig.awaitDecoder();
            assertThat(rig.history("sum/a", "total", true)).containsExactly("5", "11");
            assertThat(rig.engine.rejects().list(Long.MAX_VALUE, 10))
                    .singleElement()
                    .matches(reject -> reject.refusal().reason().contains("junk"));
        }
    }

    @Test
    void waitingMessagesOutliveEveryCopyOfTheCursor() throws IOException {
        try (Rig rig = rig(1)) {
            rig.publish("in", "5");
            rig.publish("in", "6");
            rig.engine.historian().seal();
            rig.restartWithDamageTo("decoder/");
            rig.plugins.addDecoder(new Totals(), 1);
            rig.apply();

            eventually(() -> rig.history("sum/a", "total", true).size() >= 2);
            assertThat(rig.history("sum/a", "total", true)).containsExactly("5", "11");
        }
    }

    @Test
    void thinningKeepsPayloadsForTheDecoderAndThenItsRowsForASubscriptionThatTurnsRaw() throws IOException {
        try (Rig rig = rig(1)) {
            rig.destination("d", null, Rig.rows("sum/a"));
            for (int n = 0; n < 2000; n++) {
                rig.publish("in", "1");
            }
            rig.sealAndAwaitThinning();
            rig.cutPower();
            rig.plugins.addDecoder(new Totals(), 1);
            rig.apply();
            rig.awaitDecoder();
            rig.restart();
            // So that the segment with the last rows is large enough to be closed.
            rig.publish("padding", "x".repeat(4000));
            rig.sealAndAwaitThinning();
            rig.cutPower();

            Sink sink = new Sink();
            rig.destination("d", sink, Rig.raw("sum/a"));

            sink.awaitRows(2000);
            assertThat(sink.rows())
                    .isEqualTo(IntStream.rangeClosed(1, 2000)
                            .mapToObj(n -> "total=" + n)
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void powerCutsAndSwapsDeriveNothingTwice(long seed) throws IOException {
        Random random = new Random(seed);
        Sink sink = new Sink();
        sink.transactional = true;
        try (Rig rig = rig(seed)) {
            Totals plugin = new Totals();
            rig.plugins.addDecoder(plugin, 1);
            rig.destination("d", sink, Rig.rows("sum/#"));
            List<String> expected = new ArrayList<>();
            for (int n = 1; n <= 200; n++) {
                rig.publish("in", "1");
                expected.addAll(List.of("total=" + n, "total=" + -n));
                if (random.nextInt(20) == 0) {
                    rig.cutPower();
                } else if (random.nextInt(40) == 0) {
                    rig.plugins.remove(plugin);
                    plugin = new Totals();
                    rig.plugins.addDecoder(plugin, 1);
                    rig.apply();
                }
            }
            sink.awaitRows(expected.size());
            rig.awaitDecoder();
            eventually(() -> rig.status("d").backlog() == 0);
            assertThat(sink.rows()).isEqualTo(expected);
        }
    }

    @Test
    void aRestoredHubDerivesNothingThatTheOriginalWentOnToSend() throws IOException {
        Sink database = new Sink();
        database.transactional = true;
        Backup backup;
        AtomicInteger sent = new AtomicInteger(300);
        try (Rig rig = rig(1)) {
            Totals plugin = new Totals();
            // So there is always a message that is stored and not decoded.
            plugin.beforeSnapshot = () -> {
                Message late = new Message("in", "1".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false);
                assertThatCode(() -> rig.engine.publish(Origin.REST, late, 1)).doesNotThrowAnyException();
                sent.incrementAndGet();
            };
            rig.destination("d", database, Rig.rows("sum/#"));
            for (int n = 0; n < 300; n++) {
                rig.publish("in", "1");
            }
            rig.plugins.addDecoder(plugin, 1);
            rig.apply();
            backup = BackupTest.take(rig, () -> plugin.beforeSnapshot = () -> {});
            database.awaitRows(2 * sent.get());
        }
        assertThat(backup.notes()).isEmpty();
        Sink again = new Sink();
        again.transactional = true;
        again.committed.putAll(database.committed);
        try (Rig rig = BackupTest.restore(backup)) {
            rig.plugins.addDecoder(new Totals(), 1);
            rig.destination("d", again, Rig.rows("sum/#"));
            int kept = start(rig).history("sum/a", "total", true).size();
            assertThat(kept).isBetween(300, sent.get() - 1);
            rig.publish("in", "1000");
            rig.cutPower();
            rig.engine.resume(rig::config);

            again.awaitRows(2);
            assertThat(again.rows()).containsExactly("total=" + (kept + 1000), "total=" + -(kept + 1000));
            assertThat(rig.events).noneMatch(event -> event.matches("(?is).*(damage|lost|missing).*"));
        }
    }

    @Test
    void aBackupKeepsTheMessagesOfADecoderThatIsNotRunningAndSaysSo() throws IOException {
        Backup backup;
        try (Rig rig = rig(1)) {
            rig.publish("in", "5");
            backup = BackupTest.take(rig, Snapshot.Meanwhile.NOTHING);
        }
        assertThat(backup.notes()).singleElement().asString().contains("Totals was not running", "twice");
        try (Rig rig = BackupTest.restore(backup)) {
            rig.plugins.addDecoder(new Totals(), 1);
            start(rig);
            eventually(() -> rig.history("sum/a", "total", true).equals(List.of("5")));
        }
    }
}
