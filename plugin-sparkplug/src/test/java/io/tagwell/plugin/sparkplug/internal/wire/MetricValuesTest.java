package io.tagwell.plugin.sparkplug.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tagwell.api.value.Value;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertySet;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricValuesTest {
    @ParameterizedTest
    @CsvSource({
        "INT8,251,-5",
        "INT8,4294967291,-5",
        "INT16,65535,-1",
        "INT32,4294967256,-40",
        "UINT8,200,200",
        "UINT8,4294967240,200",
        "UINT32,4000000000,4000000000",
        "INT64,7,7",
        "UNKNOWN,7,7"
    })
    void readsAnIntegerWhetherOrNotItsSignWasExtended(DataType type, long wire, long expected) throws Exception {
        assertThat(MetricValues.read(Metric.newBuilder().setIntValue((int) wire).build(), type))
                .isEqualTo(Value.of(expected));
    }

    @Test
    void readsUnsignedNumbersFromTheLongFieldAndWritesUInt32ToTheShortOne() throws Exception {
        assertThat(MetricValues.read(
                        Metric.newBuilder().setLongValue(4_000_000_000L).build(), DataType.UINT32))
                .hasToString("4000000000");
        assertThat(MetricValues.read(Metric.newBuilder().setLongValue(-1).build(), DataType.UINT64))
                .hasToString("18446744073709551615");
        assertThat(written(DataType.UINT32, Value.of(4_000_000_000L)).getIntValue())
                .isEqualTo((int) 4_000_000_000L);
    }

    @Test
    void aValueInTheWrongFieldIsRefusedAndNeverZero() {
        assertThatThrownBy(() -> MetricValues.read(
                        Metric.newBuilder().setStringValue("5").build(), DataType.INT32))
                .hasMessage("Its type is Int32, but it holds text");
        assertThatThrownBy(() ->
                        MetricValues.read(Metric.newBuilder().setIntValue(300).build(), DataType.INT8))
                .hasMessage("300 does not fit type Int8");
        assertThatThrownBy(() ->
                        MetricValues.read(Metric.newBuilder().setIntValue(-1).build(), DataType.INT64))
                .hasMessageContaining("uncertain");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INT8|128",
                "UINT8|-1",
                "UINT64|-1",
                "INT64|18446744073709551615",
                "INT32|1.5",
                "BOOLEAN|1",
                "FLOAT|1e60",
                "DOUBLE|\"1\"",
                "DATE_TIME|\"noon\"",
                "INT8_ARRAY|[1,null]",
                "STRING_ARRAY|[null]",
                "BYTES|\"?\"",
                "DATA_SET|{}",
                "TEMPLATE|1"
            })
    void refusesToWriteWhatATypeCannotHold(DataType type, String json) {
        assertThatThrownBy(() -> written(type, Json.value(Json.read(json)))).isInstanceOf(WireException.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INT8_ARRAY|e97b|[-23,123]",
                "UINT8_ARRAY|17fa|[23,250]",
                "INT16_ARRAY|d08a3075|[-30000,30000]",
                "UINT32_ARRAY|00286bee|[4000000000]",
                "UINT64_ARRAY|ffffffffffffffff|[18446744073709551615]",
                "FLOAT_ARRAY|a4709d3f|[1.23]",
                "DOUBLE_ARRAY|000000000000f83f|[1.5]",
                "BOOLEAN_ARRAY|09000000a080|[true,false,true,false,false,false,false,false,true]",
                "STRING_ARRAY|410000c3a900|[\"A\",\"\",\"é\"]",
                "DATE_TIME_ARRAY|e803000000000000|[\"1970-01-01T00:00:01Z\"]"
            })
    void packsArraysAsTheSpecificationDoes(DataType type, String hex, String json) throws Exception {
        Metric metric = written(type, Value.ofJson(json));
        assertThat(HexFormat.of().formatHex(metric.getBytesValue().toByteArray()))
                .isEqualTo(hex);
        assertThat(MetricValues.read(metric, type)).isEqualTo(Value.ofJson(json));
    }

    @ParameterizedTest
    @CsvSource({"INT32_ARRAY,010203", "BOOLEAN_ARRAY,ffffff7f01", "BOOLEAN_ARRAY,01", "STRING_ARRAY,41"})
    void refusesAnArrayThatIsCutShort(DataType type, String hex) {
        Metric metric =
                Metric.newBuilder().setBytesValue(ByteString.fromHex(hex)).build();
        assertThatThrownBy(() -> MetricValues.read(metric, type)).isInstanceOf(WireException.class);
    }

    @Test
    void aDataSetKeepsNullApartFromTheWordNull() throws Exception {
        Value set = Value.ofJson(
                "{\"columns\":[\"a\",\"b\"],\"types\":[\"String\",\"UInt32\"],\"rows\":[[\"null\",4000000000],[null,null]]}");
        assertThat(MetricValues.read(written(DataType.DATA_SET, set), DataType.DATA_SET))
                .isEqualTo(set);
    }

    @Test
    void readsQualityAndNestedProperties() throws Exception {
        PropertySet properties = PropertySets.ofQuality(500).toBuilder()
                .addKeys("engUnit")
                .addValues(PropertyValue.newBuilder().setType(12).setStringValue("°C"))
                .addKeys("alarm")
                .addValues(PropertyValue.newBuilder().setType(20).setPropertysetValue(PropertySets.ofQuality(0)))
                .build();
        assertThat(PropertySets.read(PropertySets.withoutQuality(properties)))
                .isEqualTo(Map.of("engUnit", Value.of("°C"), "alarm", Value.ofJson("{\"Quality\":0}")));
        assertThat(PropertySets.quality(
                        Metric.newBuilder().setProperties(properties).build()))
                .isEqualTo(500);
        assertThat(PropertySets.quality(Metric.getDefaultInstance())).isEqualTo(192);
        assertThat(PropertySets.quality(Metric.newBuilder()
                        .setProperties(PropertySets.ofQuality(0x80000200))
                        .build()))
                .isZero();
    }

    @Property(seed = "5", tries = 3000)
    void whatIsReadIsWrittenBackAsTheSameValue(@ForAll DataType type, @ForAll long seed) throws Exception {
        Random random = new Random(seed);
        byte[] bytes = new byte[8 * random.nextInt(4)];
        random.nextBytes(bytes);
        Metric.Builder metric = Metric.newBuilder();
        switch (type) {
            case INT8, INT16, INT32, UINT8, UINT16, UINT32 ->
                metric.setIntValue(random.nextInt() >> (32 - type.integerBits()));
            case INT64, UINT64, DATE_TIME -> metric.setLongValue(random.nextLong());
            case FLOAT -> metric.setFloatValue(random.nextFloat());
            case DOUBLE -> metric.setDoubleValue(Double.longBitsToDouble(random.nextLong()));
            case BOOLEAN -> metric.setBooleanValue(random.nextBoolean());
            case STRING, TEXT, UUID -> metric.setStringValue(new String(bytes, UTF_8));
            case BYTES,
                    FILE,
                    INT8_ARRAY,
                    INT16_ARRAY,
                    INT32_ARRAY,
                    INT64_ARRAY,
                    UINT8_ARRAY,
                    UINT16_ARRAY,
                    UINT32_ARRAY,
                    UINT64_ARRAY,
                    DATE_TIME_ARRAY -> metric.setBytesValue(ByteString.copyFrom(bytes));
            default -> metric.setIsNull(true);
        }
        Value value = MetricValues.read(metric.build(), type);
        assertThat(MetricValues.read(Metric.parseFrom(written(type, value).toByteArray()), type))
                .isEqualTo(value);
    }

    @Property(seed = "6", tries = 3000)
    void aFloatsDecimalIsThatVeryFloat(@ForAll int bits, @ForAll short tenths) throws Exception {
        float any = Float.intBitsToFloat(bits * 0x9E3779B9);
        assertThat(Float.compare((float) Scalars.ofFloat(DataType.FLOAT, any).asDouble(), any))
                .isZero();
        assertThat(Scalars.ofFloat(DataType.FLOAT, tenths / 10f)).isEqualTo(Value.of(tenths / 10d));
    }

    private static Metric written(DataType type, Value value) throws WireException {
        return MetricValues.write(Metric.newBuilder(), type, value).build();
    }
}
