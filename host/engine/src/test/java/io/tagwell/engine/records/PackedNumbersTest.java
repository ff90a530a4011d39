package io.tagwell.engine.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedNumbersTest {
    private static byte[] packed(String payload, double... values) {
        BinaryWriter out = new BinaryWriter();
        PackedNumbers writer = new PackedNumbers(payload.getBytes(UTF_8));
        Arrays.stream(values).forEach(value -> writer.write(value, out));
        BinaryReader in = new BinaryReader(out.toBytes());
        PackedNumbers reader = new PackedNumbers(payload.getBytes(UTF_8));
        for (double value : values) {
            assertThat(Double.doubleToRawLongBits(reader.read(in))).isEqualTo(Double.doubleToRawLongBits(value));
        }
        return out.toBytes();
    }

    @Test
    void aNumberPointsIntoItsPayloadOrIsDigitsOrIsItsBits() {
        assertThat(packed("{\"a1\":-2.5e3,\"b\":0.1}", -2500, 0.1, 0.25, -0.0))
                .asHexString()
                .isEqualTo("0F" + "0E" + "0232" + "0D8000000000000000");
    }

    @Test
    void everyDoubleComesBackExactlyWhateverThePayload() {
        Random random = new Random(1);
        double[] odd = {Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, 0, -0.0, 1e14, 1, -1};
        for (int round = 0; round < 2000; round++) {
            StringBuilder payload = new StringBuilder();
            double[] values = new double[random.nextInt(40)];
            for (int i = 0; i < values.length; i++) {
                values[i] = switch (random.nextInt(3)) {
                    case 0 -> odd[random.nextInt(odd.length)];
                    case 1 -> random.nextInt() / Math.pow(10, random.nextInt(15));
                    default -> random.nextGaussian();
                };
                payload.append(random.nextBoolean() ? values[i] : "").append("-.eE+1, ".charAt(random.nextInt(8)));
            }
            assertThat(packed(payload.toString(), values)).hasSizeLessThanOrEqualTo(9 * values.length);
        }
    }
}
