package io.tagwell.plugin.sparkplug.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import io.tagwell.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.params.provider.MethodSource;

/** A metric's value that is read, written and read again is the same value. */
class SparkplugCodecFuzzTest {

    static Stream<byte[]> seeds() throws Exception {
        Payload.Builder payload = Payload.newBuilder();
        Map<DataType, Value> values = new TreeMap<>(Map.of(
                DataType.INT8,
                Value.of(-3L),
                DataType.UINT64,
                Value.ofUnsigned(-1),
                DataType.FLOAT,
                Value.of(23.4),
                DataType.DATE_TIME,
                Value.of(1L),
                DataType.BOOLEAN_ARRAY,
                Value.ofJson("[true,false]"),
                DataType.STRING_ARRAY,
                Value.ofJson("[\"a\"]"),
                DataType.FLOAT_ARRAY,
                Value.ofJson("[1.5]"),
                DataType.DATA_SET,
                Value.ofJson("{\"columns\":[\"a\"],\"types\":[\"Int32\"],\"rows\":[[1]]}")));
        for (Map.Entry<DataType, Value> each : values.entrySet()) {
            payload.addMetrics(MetricValues.write(
                    Payloads.named("m", each.getKey(), 1).setProperties(PropertySets.ofQuality(0)),
                    each.getKey(),
                    each.getValue()));
        }
        return Stream.concat(
                payload.getMetricsList().stream()
                        .map(metric ->
                                Payload.newBuilder().addMetrics(metric).build().toByteArray()),
                Stream.of(Payload.newBuilder()
                        .setUuid("SPBV1.0_COMPRESSED")
                        .setBody(ByteString.fromHex("789c030000000001"))
                        .build()
                        .toByteArray()));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws WireException {
        List<Metric> metrics;
        try {
            metrics = Payloads.decode(input).getMetricsList();
        } catch (WireException refused) {
            return;
        }
        for (Metric metric : metrics) {
            DataType type = DataType.of(metric.getDatatype());
            Value value;
            Metric written;
            try {
                PropertySets.read(metric.getProperties());
                value = MetricValues.read(metric, type);
                written = MetricValues.write(Metric.newBuilder(), type, value).build();
            } catch (WireException refused) {
                continue;
            }
            // A Float that came in the field for doubles is rounded when it is written.
            if (type != DataType.DATA_SET && (type != DataType.FLOAT || metric.hasFloatValue())) {
                assertThat(MetricValues.read(written, type)).isEqualTo(value);
            }
        }
    }
}
