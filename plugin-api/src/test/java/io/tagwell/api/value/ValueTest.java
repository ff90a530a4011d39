package io.tagwell.api.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ValueTest {
    @Property(seed = "1")
    void anUnsignedIntegerIsExactAndRoundsToTheNearestDouble(@ForAll long bits) {
        Value value = Value.ofUnsigned(bits);
        BigInteger number = new BigInteger(Long.toUnsignedString(bits));
        assertThat(value).hasToString(number.toString());
        assertThat(value.asLong()).isEqualTo(bits);
        assertThat(value.asDouble()).isEqualTo(number.doubleValue());
        assertThat(value.equals(Value.of(bits))).isEqualTo(bits >= 0);
    }

    @Test
    void aHairAboveHalfwayRoundsUp() {
        assertThat(Value.ofUnsigned(Long.MIN_VALUE + 1024).asDouble()).isEqualTo(0x1p63);
        assertThat(Value.ofUnsigned(Long.MIN_VALUE + 1025).asDouble()).isEqualTo(Math.nextUp(0x1p63));
    }

    @Property(seed = "2")
    void aDoubleSurvivesItsText(@ForAll long bits) {
        Value value = Value.of(Double.longBitsToDouble(bits));
        assertThat(Value.of(Double.parseDouble(value.toString())))
                .isEqualTo(value)
                .hasSameHashCodeAs(value);
    }

    @Test
    void valuesOfDifferentTypesDiffer() {
        assertThat(List.of(
                        Value.of(1),
                        Value.of(1.0),
                        Value.TRUE,
                        Value.of("1"),
                        Value.ofJson("1"),
                        Value.ofBytes(new byte[] {'1'}),
                        Value.NULL,
                        Value.FALSE,
                        Value.of(0),
                        Value.of(0.0),
                        Value.of(-0.0)))
                .doesNotHaveDuplicates();
    }

    @Test
    void bytesCannotBeChangedFromOutside() {
        byte[] bytes = {1, 2};
        Value value = Value.ofBytes(bytes);
        bytes[0] = 9;
        value.asBytes()[1] = 9;
        assertThat(value)
                .isEqualTo(Value.ofBytes(new byte[] {1, 2}))
                .hasSameHashCodeAs(Value.ofBytes(new byte[] {1, 2}))
                .hasToString("AQI=");
    }

    @Test
    void aGetterOfAnotherTypeThrows() {
        assertThatThrownBy(Value.of(1.0)::asLong).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(Value.of("1")::asDouble).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(Value.of(1)::asBoolean).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(Value.NULL::asText).isInstanceOf(IllegalStateException.class);
    }

    @Property(seed = "3")
    void microsecondsSurviveAnInstant(@ForAll long any) {
        long micros = any / 2;
        assertThat(Micros.toInstant(micros)).isEqualTo(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        assertThat(Micros.of(Micros.toInstant(micros))).isEqualTo(micros);
    }
}
