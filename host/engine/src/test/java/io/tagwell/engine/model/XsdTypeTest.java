package io.tagwell.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Value;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XsdTypeTest {
    /** Text is in quotes, and a number is of the kind that a payload would give. */
    private static Value value(String typed) {
        if (typed.startsWith("\"")) {
            return Value.of(typed.substring(1, typed.length() - 1));
        } else if (typed.startsWith("json ")) {
            return Value.ofJson(typed.substring("json ".length()));
        } else if (typed.startsWith("bytes ")) {
            return Value.ofBytes(HexFormat.of().parseHex(typed.substring("bytes ".length())));
        } else if (typed.equals("true") || typed.equals("false")) {
            return Value.of(Boolean.parseBoolean(typed));
        } else if (typed.matches("-?\\d+")) {
            return typed.startsWith("-")
                    ? Value.of(Long.parseLong(typed))
                    : Value.ofUnsigned(Long.parseUnsignedLong(typed));
        }
        return Value.of(Double.parseDouble(typed));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            double        | "12.50"                      | 12.5
            double        | " 1e3 "                      | 1000.0
            double        | "2e23"                       | 2e23
            double        | "0.30000000000000004"        | 0.30000000000000004
            double        | 6                            | 6.0
            double        | 9007199254740994             | 9007199254740994.0
            double        | true                         | 1.0
            float         | 12.3                         | 12.3
            float         | 12.300000190734863           | 12.300000190734863
            float         | 16777216                     | 16777216.0
            decimal       | "19.99"                      | 19.99
            decimal       | "0.12345678901234567890123"  | json 0.12345678901234567890123
            decimal       | 9007199254740993             | json 9007199254740993
            int           | 6.0                          | 6
            int           | "-007"                       | -7
            int           | 2147483647                   | 2147483647
            byte          | -128                         | -128
            unsignedShort | "65535.0"                    | 65535
            long          | "9223372036854775807"        | 9223372036854775807
            unsignedLong  | "18446744073709551615"       | 18446744073709551615
            boolean       | 1                            | true
            boolean       | "FALSE"                      | false
            string        | 42                           | "42"
            string        | json [1,2]                   | "[1,2]"
            anyURI        | "urn:x"                      | "urn:x"
            dateTime      | "2026-07-09T12:00:00.5+02:00" | 1783591200500000
            dateTime      | 1783591200                   | 1783591200000000
            dateTime      | "1969-12-31T23:59:59Z"       | -1000000
            date          | "2026-02-28"                 | "2026-02-28"
            time          | "06:30:00"                   | "06:30:00"
            duration      | "P1DT1.5S"                   | "P1DT1.5S"
            base64Binary  | "AP8="                       | bytes 00ff
            hexBinary     | "00Ff"                       | bytes 00ff
            anyType       | json [1]                     | json [1]
            """)
    void convertsWhereNothingIsLost(String type, String given, String expected) {
        assertThat(XsdType.of("xsd:" + type).orElseThrow().convert(value(given)))
                .isEqualTo(value(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            double          | "12,5"
            double          | ""
            double          | "NaN"
            double          | "1e999"
            double          | "1e-999"
            double          | "0x10"
            double          | "3.14159265358979323846"
            double          | 9007199254740993
            double          | 9007199254740993000
            double          | 18446744073709551615
            float           | 0.123456789
            float           | 16777217
            float           | 1e39
            decimal         | Infinity
            int             | 6.5
            int             | 2147483648
            int             | NaN
            byte            | 128
            unsignedByte    | -1
            positiveInteger | 0
            long            | 9223372036854775808
            long            | 1e19
            unsignedLong    | -1
            unsignedLong    | "18446744073709551616"
            boolean         | 2
            boolean         | "yes"
            string          | bytes ff
            anyURI          | 1
            dateTime        | "2026-07-09T12:00:00"
            dateTime        | 42
            date            | "2026-02-30"
            duration        | "P"
            base64Binary    | "not base64"
            """)
    void refusesWhatWouldLoseSomething(String name, String given) {
        XsdType type = XsdType.of("xsd:" + name).orElseThrow();
        assertThat(type.convert(value(given))).isNull();
        assertThat(type.whyNot(value(given))).contains(" is no xsd:" + name + ", which is ");
    }

    @Test
    void nullStaysNull() {
        assertThat(XsdType.values()).allMatch(type -> Value.NULL.equals(type.convert(Value.NULL)));
    }

    @Test
    void everyDoubleAndFloatSurvivesBeingSentAsText() {
        Random random = new Random(4);
        for (int i = 0; i < 5000; i++) {
            double wide = random.nextGaussian() * Math.pow(10, random.nextInt(24) - 12);
            assertThat(XsdType.DOUBLE.convert(Value.of(Double.toString(wide)))).isEqualTo(Value.of(wide));
            String narrow = Float.toString((float) wide);
            assertThat(XsdType.FLOAT.convert(Value.of(narrow)))
                    .as(narrow)
                    .isEqualTo(Value.of(Double.parseDouble(narrow)));
        }
    }
}
