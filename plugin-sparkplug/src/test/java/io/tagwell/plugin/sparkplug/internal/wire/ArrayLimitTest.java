package io.tagwell.plugin.sparkplug.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tagwell.api.value.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrayLimitTest {
    private static Value read(DataType type, int elements) throws WireException {
        ByteBuffer bytes = type == DataType.BOOLEAN_ARRAY
                ? ByteBuffer.allocate(4 + (elements + 7) / 8)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(0, elements)
                : ByteBuffer.allocate(elements);
        return MetricValues.read(
                Metric.newBuilder().setBytesValue(ByteString.copyFrom(bytes)).build(), type);
    }

    @ParameterizedTest
    @EnumSource(names = {"BOOLEAN_ARRAY", "INT8_ARRAY", "STRING_ARRAY"})
    void anArrayHasAtMostAMillionElements(DataType type) throws WireException {
        assertThat(read(type, 1_000_000)
                        .asText()
                        .chars()
                        .filter(each -> each == ',')
                        .count())
                .isEqualTo(999_999);
        assertThatThrownBy(() -> read(type, 1_000_001)).hasMessageContaining("1,000,000 elements");
    }
}
