package io.tagwell.engine.payload;

import static io.tagwell.engine.payload.Decoding.json;
import static io.tagwell.engine.payload.Decoding.timed;
import static io.tagwell.engine.payload.Decoding.untimed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Value;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadValuesTest {
    private final Decoding decode = new Decoding();

    @Test
    void aScalarIsTheFieldValue() throws Exception {
        assertThat(decode.of("18.75")).containsExactly(untimed("value", Value.of(18.75)));
        assertThat(decode.of("-3")).containsExactly(untimed("value", Value.of(-3)));
        assertThat(decode.of("false")).containsExactly(untimed("value", Value.FALSE));
        assertThat(decode.of("null")).containsExactly(untimed("value", Value.NULL));
        assertThat(decode.of("'42'")).containsExactly(untimed("value", Value.of("42")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "idle",
                "007",
                "1 2",
                "12 bar",
                "1.",
                "-",
                "True",
                "nano",
                "[WARN] hot",
                "{\"a\":1} x",
                "{\"a\":1}{\"a\":2}",
                "{\"a\":",
                "{\"a\":nan",
                "[1,",
                "[{\"ts\":\"2099-01-01T00:00Z\",\"a\":1},",
                "{\"a\":1}\0x",
                "\"open",
                "2026-01-01",
                "1e5x",
                "größer"
            })
    void whatOnlyLooksLikeJsonIsText(String payload) throws Exception {
        assertThat(decode.of(payload)).containsExactly(untimed("value", Value.of(payload)));
        assertThat(decode.notices).isEmpty();
    }

    @Test
    void aTopicMayChangeItsShapeAndAFieldItsType() throws Exception {
        assertThat(decode.of("booting")).containsExactly(untimed("value", Value.of("booting")));
        assertThat(decode.of("{'flow':4}")).containsExactly(untimed("flow", Value.of(4)));
        assertThat(decode.of("{'flow':4.0}")).containsExactly(untimed("flow", Value.of(4.0)));
        assertThat(decode.of("{'flow':'0040'}")).containsExactly(untimed("flow", Value.of("0040")));
    }

    @Test
    void anObjectGivesItsLeavesInOrder() throws Exception {
        assertThat(decode.of("{'fan':{'hz':50,'run':true,'alarms':{}},'door':null,'zones':[ 1.50, {'a b': [ ]} ]}"))
                .containsExactly(
                        untimed("fan.hz", Value.of(50)),
                        untimed("fan.run", Value.TRUE),
                        untimed("fan.alarms", json("{}")),
                        untimed("door", Value.NULL),
                        untimed("zones", json("[1.50,{'a b':[]}]")));
        assertThat(decode.of("{}")).isEmpty();
    }

    @Test
    void integersOf64BitsAreExact() throws Exception {
        assertThat(decode.of("{'a':9007199254740995,'b':-9223372036854775808,'c':18446744073709551615}"))
                .extracting(Reading::value)
                .containsExactly(Value.of(9007199254740995L), Value.of(Long.MIN_VALUE), Value.ofUnsigned(-1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"18446744073709551616", "-9223372036854775809", "1e999", "-1.5E+400", "1e-999", "1e99999999999"})
    void aNumberThatNoTypeHoldsStaysAsWritten(String number) throws Exception {
        assertThat(decode.of("{'n':" + number + "}")).containsExactly(untimed("n", json(number)));
    }

    @Test
    void zeroIsADoubleWhateverItsExponent() throws Exception {
        assertThat(decode.of("-0.00e-999")).containsExactly(untimed("value", Value.of(-0.0)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nan",
                "NaN",
                "NAN",
                "-nan",
                "inf",
                "-inf",
                "+Inf",
                "INF",
                "-INF",
                "Infinity",
                "-Infinity",
                "+infinity"
            })
    void aNonNumberIsABadNull(String word) throws Exception {
        assertThat(decode.of(word)).containsExactly(untimed("value", Value.NULL, 0));
        assertThat(decode.of("{'p':{'t':" + word + ",'rh':38.5},'nan':'a \\' nan, -inf','l':[1," + word + ",'NaN']}"))
                .containsExactly(
                        untimed("p.t", Value.NULL, 0),
                        untimed("p.rh", Value.of(38.5)),
                        untimed("nan", Value.of("a \" nan, -inf")),
                        untimed("l", json("[1,null,'NaN']"), 64));
    }

    @Test
    void halfASurrogatePairSurvivesAsItsEscape() throws Exception {
        assertThat(decode.of("{'a':'x\\ud83d','\\ude00':1,'\\ud83d\\ude00':'\\ud83d\\ude00'}"))
                .containsExactly(
                        untimed("a", json("'x\\ud83d'")),
                        untimed("\\ude00", Value.of(1)),
                        untimed("😀", Value.of("😀")));
    }

    @Test
    void paddingAndAByteOrderMarkAreIgnored() throws Exception {
        assertThat(decode.of("\uFEFF {'a':[1]}\r\n\0\0")).containsExactly(untimed("a", json("[1]")));
        assertThat(decode.of("\0 on\n")).containsExactly(untimed("value", Value.of("on")));
        assertThat(decode.of("\uFEFF\r\n")).isEmpty();
        assertThat(decode.of("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"00ff1020", "22c08022", "22eda08022", "41e282"})
    void whatIsNotUtf8IsBytesWithItsPadding(String hex) throws Exception {
        byte[] payload = HexFormat.of().parseHex(hex);
        assertThat(decode.of(payload)).containsExactly(untimed("value", Value.ofBytes(payload)));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"'Bad',0", "'uncertain',64", "'GOOD',192", "true,192", "false,0", "216,216", "24.0,24"})
    void qualityBelongsToTheValueBesideIt(String stated, int code) throws Exception {
        assertThat(decode.of("{'quality':" + stated + ",'value':7.5,'unit':'bar','ts':1780000000000}"))
                .containsExactly(timed("value", 0, Value.of(7.5), code), timed("unit", 0, Value.of("bar"), 192));
        assertThat(decode.of("{'p':{'Value':{'x':1},'Quality':" + stated + "}}"))
                .containsExactly(untimed("p.Value.x", Value.of(1), code));
    }

    @Test
    void anyOtherQualityIsAField() throws Exception {
        assertThat(decode.of("{'value':1,'quality':'premium'}"))
                .extracting(Reading::field)
                .containsExactly("value", "quality");
        assertThat(decode.of("{'value':1,'quality':0.97}"))
                .extracting(Reading::field)
                .containsExactly("value", "quality");
        assertThat(decode.of("{'quality':0}")).containsExactly(untimed("quality", Value.of(0)));
    }

    @Test
    void aNonNumberIsBadWhateverIsStated() throws Exception {
        assertThat(decode.of("{'value':NaN,'quality':'Good'}")).containsExactly(untimed("value", Value.NULL, 0));
    }

    @Test
    void aListOfAnythingButObjectsIsOneValue() throws Exception {
        assertThat(decode.of("[]")).containsExactly(untimed("value", json("[]")));
        assertThat(decode.of("[[1], 2]")).containsExactly(untimed("value", json("[[1],2]")));
        assertThat(decode.of("[{'ts':4000000000,'a':1}, 2]"))
                .containsExactly(untimed("value", json("[{'ts':4000000000,'a':1},2]")));
        assertThat(decode.notices).isEmpty();
    }

    @Test
    void aClashKeepsBothValuesAndNamesTheSettings() throws Exception {
        assertThat(decode.of("{'a':1,'a':1}")).hasSize(2);
        assertThat(decode.notices).isEmpty();
        assertThat(decode.of("{'a':{'b':1},'a.b':2}"))
                .containsExactly(untimed("a.b", Value.of(1)), untimed("a.b", Value.of(2)));
        assertThat(decode.of("[" + "{'ts':1780000000,'v':1},".repeat(50) + "{'ts':1780000000,'v':2}]"))
                .hasSize(51);
        assertThat(decode.notices)
                .hasSize(2)
                .allSatisfy(notice -> assertThat(notice).contains("Ingest:Decoders", "TagList"));
    }

    @Test
    void repeatedKeysShareTheirNames() throws Exception {
        String first = decode.of("{'drive':{'amps':1}}").get(0).field();
        assertThat(decode.of("{'drive':{'amps':2}}").get(0).field()).isSameAs(first);
    }

    @Test
    void aDeclaredFormatIsNotGuessedAt() throws Exception {
        decode.rule = Decoding.format(DecoderRule.TEXT);
        assertThat(decode.of("12\n")).containsExactly(untimed("value", Value.of("12")));
        assertThatThrownBy(() -> decode.of(new byte[] {-1})).hasMessageContainingAll("Format Text", "not UTF-8");
        decode.rule = Decoding.format(DecoderRule.JSON);
        assertThat(decode.of("{'a':nan}")).containsExactly(untimed("a", Value.NULL, 0));
        assertThatThrownBy(() -> decode.of("{\n'a':1} x")).hasMessageContainingAll("plant/#", "Format Json", "line 2");
        decode.rule = Decoding.format(DecoderRule.NONE);
        assertThat(decode.of("12")).isEmpty();
    }
}
