package io.tagwell.plugin.sparkplug.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import io.tagwell.api.mqtt.Message;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadsTest {
    private static final Payload BIRTH = Payload.newBuilder()
            .setSeq(0)
            .addMetrics(Payloads.bdSeqMetric(4, 1000))
            .addMetrics(Payloads.rebirthMetric(false, 1000))
            .addMetrics(Payloads.named("bits", DataType.BOOLEAN_ARRAY, 1000)
                    .setBytesValue(ByteString.fromHex("09000000a080")))
            .build();

    @ParameterizedTest
    @ValueSource(strings = {"GZIP", "DEFLATE"})
    void unwrapsACompressedPayloadAndRefusesOneThatIsCutShort(String algorithm) throws Exception {
        Payload wrapped = Compression.wrap(BIRTH.toByteArray(), algorithm);
        assertThat(Payloads.decode(wrapped.toByteArray())).isEqualTo(BIRTH);
        for (int size = 0; size < wrapped.getBody().size(); size++) {
            byte[] cut = wrapped.toBuilder()
                    .setBody(wrapped.getBody().substring(0, size))
                    .build()
                    .toByteArray();
            assertThatThrownBy(() -> Payloads.decode(cut)).hasMessageContaining("cut short");
        }
    }

    @Test
    void refusesWhatWouldTakeTooMuchMemory() {
        byte[] huge = Compression.wrap(new byte[Message.MAX_PAYLOAD_BYTES + 1], "GZIP")
                .toByteArray();
        assertThatThrownBy(() -> Payloads.decode(huge)).hasMessageContaining("16 MiB");
        byte[] emptyMetrics = "\u0012\0".repeat(Payloads.MAX_PARTS + 1).getBytes(UTF_8);
        assertThatThrownBy(() -> Payloads.decode(emptyMetrics)).hasMessageContaining("1,000,000");
    }

    @Test
    void readsALargePayload() throws Exception {
        Payload large = Payload.newBuilder()
                .addAllMetrics(Collections.nCopies(80_000, BIRTH.getMetrics(1)))
                .build();
        assertThat(Payloads.decode(large.toByteArray()).getMetricsCount()).isEqualTo(80_000);
    }

    @Property(seed = "7", tries = 2000)
    void damagedBytesAreReadOrRefusedInPlainWords(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = BIRTH.toByteArray();
        for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        Throwable thrown = catchThrowable(() -> {
            for (Metric metric : Payloads.decode(bytes).getMetricsList()) {
                MetricValues.read(metric, DataType.of(metric.getDatatype()));
            }
        });
        assertThat(thrown == null || thrown instanceof WireException)
                .as("%s", thrown)
                .isTrue();
    }

    @Test
    void readsTheProtocolsOwnMetrics() {
        assertThat(Payloads.bdSeq(BIRTH)).hasValue(4);
        assertThat(Payloads.asksForRebirth(BIRTH)).isFalse();
        assertThat(Payloads.asksForRebirth(Payload.newBuilder()
                        .addMetrics(Payloads.rebirthMetric(true, 0))
                        .build()))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"spBv1.0/g/NBIRTH/n", "spBv1.0/STATE/DDATA/n/d"})
    void aTopicIsWrittenAsItWasRead(String topic) throws Exception {
        assertThat(SparkplugTopic.parse(topic)).hasToString(topic);
        assertThat(HostState.isState(topic)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spBv1.0/g/NDATA/n/d",
                "spBv1.0/g/DDATA/n",
                "spBv1.0/g/ddata/n/d",
                "spBv1.0//NDATA/n",
                "spBv1.0/g/DDATA/n/d/e",
                "spAv1.0/g/NDATA/n"
            })
    void refusesOtherTopics(String topic) {
        assertThatThrownBy(() -> SparkplugTopic.parse(topic)).isInstanceOf(WireException.class);
    }

    @Test
    void readsAndWritesStateInBothForms() throws Exception {
        Message current = new HostState("hq", true, 12).message();
        assertThat(current.topic()).isEqualTo("spBv1.0/STATE/hq");
        assertThat(current.payload()).asString(UTF_8).isEqualTo("{\"online\":true,\"timestamp\":12}");
        assertThat(HostState.parse(current.topic(), current.payload())).isEqualTo(new HostState("hq", true, 12));
        HostState legacy = HostState.parse("STATE/hq", "OFFLINE".getBytes(UTF_8));
        assertThat(legacy).isEqualTo(new HostState("hq", false, OptionalLong.empty()));
        assertThat(legacy.message().topic()).isEqualTo("STATE/hq");
        assertThatThrownBy(() -> HostState.parse("STATE/hq", new byte[0])).isInstanceOf(WireException.class);
    }
}
