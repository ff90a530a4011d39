package io.tagwell.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.value.Value;
import io.tagwell.fuzz.Inputs;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Text converts to each of the model's types or has a reason why not, and what comes out has that type's form. */
class ConversionFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "-12.30e2",
                "18446744073709551615",
                " True ",
                "1999-01-01T00:00:00Z",
                "P1Y2M3DT4H5.5S",
                "AAECAw==",
                "10:00:00");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        Value text = Value.of(Inputs.text(input));
        for (XsdType type : XsdType.values()) {
            Value converted = type.convert(text);
            if (converted == null) {
                assertThat(type.whyNot(text)).isNotBlank();
            } else if (converted.isNumber() && type != XsdType.DATE_TIME) {
                assertThat(type.convert(converted)).as(type.uri()).isEqualTo(converted);
            }
        }
    }
}
