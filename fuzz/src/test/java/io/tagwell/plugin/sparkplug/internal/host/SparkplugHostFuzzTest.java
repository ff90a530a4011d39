package io.tagwell.plugin.sparkplug.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.SetupException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import io.tagwell.testkit.RecordingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;
import org.junit.jupiter.params.provider.MethodSource;

/** Messages of a node and its device, each as its kind, its length and its bytes. What they leave survives a snapshot. */
class SparkplugHostFuzzTest {

    private static final Clock CLOCK = Clock.fixed(Instant.ofEpochSecond(1_800_000_000), ZoneOffset.UTC);
    private static final List<String> PATHS =
            List.of("NBIRTH/n", "DBIRTH/n/d", "NDATA/n", "DDATA/n/d", "DDEATH/n/d", "NDEATH/n");

    static Stream<byte[]> seeds() {
        Metric.Builder speed =
                Payloads.named("speed", DataType.INT32, 1).setAlias(1).setIntValue(5);
        Metric.Builder definition = Payloads.named("Motor", DataType.TEMPLATE, 1)
                .setTemplateValue(Template.newBuilder()
                        .setIsDefinition(true)
                        .addMetrics(speed.clone().clearAlias()));
        Metric.Builder motor = Payloads.named("m", DataType.TEMPLATE, 1)
                .setTemplateValue(Template.newBuilder()
                        .setTemplateRef("Motor")
                        .addMetrics(speed.clone().clearAlias()));
        Metric.Builder bdSeq = Payloads.bdSeqMetric(1, 1).toBuilder();
        Metric.Builder data = Metric.newBuilder().setAlias(1).setIntValue(6);
        return Stream.of(
                join(
                        message(0, 0, bdSeq, definition, speed),
                        message(1, 1, motor),
                        message(2, 2, data),
                        message(3, 3, motor),
                        message(4, 4),
                        message(5, 0, bdSeq)),
                join(message(2, 1, data), message(0, 0, bdSeq, speed)));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException, SetupException, WireException {
        Hub hub = new Hub();
        SparkplugDecoder decoder = new SparkplugDecoder(new byte[0], hub, CLOCK, 10_000);
        for (ByteBuffer in = ByteBuffer.wrap(input); in.remaining() >= 2; ) {
            String topic = "spBv1.0/g/" + PATHS.get(Byte.toUnsignedInt(in.get()) % PATHS.size());
            byte[] payload = new byte[Math.min(Byte.toUnsignedInt(in.get()), in.remaining())];
            in.get(payload);
            try {
                decoder.decode(
                        new Received(
                                new Message(topic, payload, Qos.AT_MOST_ONCE, false),
                                CLOCK.millis() * 1000,
                                "source:plant",
                                true),
                        hub);
            } catch (WireException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
        }
        SparkplugDecoder restarted = new SparkplugDecoder(decoder.snapshot(), hub, CLOCK, 10_000);
        assertThat(restarted.snapshot()).isEqualTo(decoder.snapshot());
        assertThat(restarted.world()).isEqualTo(decoder.world());
    }

    private static byte[] message(int path, int seq, Metric.Builder... metrics) {
        Payload.Builder payload =
                Payload.newBuilder().setTimestamp(CLOCK.millis()).setSeq(seq);
        Stream.of(metrics).forEach(payload::addMetrics);
        byte[] bytes = payload.build().toByteArray();
        return join(new byte[] {(byte) path, (byte) bytes.length}, bytes);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Stream.of(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    private record Received(Message message, long arrivalMicros, String origin, boolean live)
            implements ReceivedMessage {}

    private static final class Hub extends RecordingContext implements DecoderContext, SampleSink {
        private static final Settings DEFAULTS = SettingsBinder.bind(
                SparkplugSettings.ALL, new ObjectMapper().createObjectNode(), "", new ProblemList());

        Hub() {
            super(SparkplugSettings.FORMAT);
        }

        @Override
        public void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing) {
            assertThat(Topics.fault(topic)).isEmpty();
            assertThat(quality).isBetween(0, Quality.MAX);
        }

        @Override
        public void mark(String topic, String field, long timeMicros, int quality, boolean archived) {}

        @Override
        public void refuse(String reason) {}

        @Override
        public SampleSink forEarlier(Message message) {
            return this;
        }

        @Override
        public void worldChanged() {}

        @Override
        public CompletionStage<Void> send(Command command) {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public Settings settings() {
            return DEFAULTS;
        }

        @Override
        public Optional<String> storageFault() {
            return Optional.empty();
        }

        @Override
        public void count(String counter) {}
    }
}
