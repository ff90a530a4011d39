package io.tagwell.engine.payload;

import static io.tagwell.engine.payload.Decoding.json;
import static io.tagwell.engine.payload.Decoding.timed;
import static io.tagwell.engine.payload.Decoding.untimed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tagwell.api.value.Value;
import io.tagwell.engine.payload.DecoderRule.TagList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TagListTest {
    private final Decoding decode = new Decoding();

    @Test
    void eachEntryHasItsOwnFieldTimeAndQuality() throws Exception {
        assertThat(decode.of("""
                {'values':[{'id':'K.Mixer.Rpm','v':88.5,'q':true,'t':1780000000010},
                           {'t':1780000000020,'q':false,'v':0,'id':'K.Mixer.Rpm'},
                           {'id':'time','v':1780000000,'q':64,'t':1780000000020}],
                 'gateway':'g1','timestamp':1780000000500}"""))
                .containsExactly(
                        timed("K.Mixer.Rpm", 10, Value.of(88.5), 192),
                        timed("K.Mixer.Rpm", 20, Value.of(0), 0),
                        timed("time", 20, Value.of(1780000000), 64),
                        timed("gateway", 500, Value.of("g1"), 192));
        assertThat(decode.notices).isEmpty();
    }

    @Test
    void entriesWithMissingOrExtraPartsLoseNothing() throws Exception {
        assertThat(decode.of("""
                {'ts':1780000001,'values':[{'id':'a','v':1},{'id':'b','q':false},{'v':3}, 'x y' ,{'id':7,'v':{'re':1},'unit':'V'},
                  {'id':'c','v':[1],'q':'odd','t':0}, 12,[nan]]}"""))
                .containsExactly(
                        timed("a", 1000, Value.of(1), 192),
                        timed("b", 1000, Value.NULL, 0),
                        timed("7.re", 1000, Value.of(1), 192),
                        timed("7.unit", 1000, Value.of("V"), 192),
                        timed("c", 1000, json("[1]"), 192),
                        timed("c.q", 1000, Value.of("odd"), 192),
                        timed("c.t", 1000, Value.of(0), 192),
                        timed("values", 1000, json("[{'v':3},'x y',12,[null]]"), 64));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "[1,2.5,true,null]", "[{'id':1,'name':'x'}]"})
    void anotherListNamedValuesIsOneValue(String list) throws Exception {
        assertThat(decode.of("{'values':" + list + "}")).containsExactly(untimed("values", json(list)));
    }

    @Test
    void aWrongClockInOneEntryTouchesOnlyThatEntry() throws Exception {
        assertThat(decode.of("{'ts':1780000000,'values':[{'id':'a','v':1,'q':true,'t':1990000000},{'id':'b','v':2}]}"))
                .containsExactly(untimed("a", Value.of(1), 64), timed("b", 0, Value.of(2), 192));
    }

    @Test
    void thePathsMayBeDeclared() throws Exception {
        decode.rule = Decoding.tagList(new TagList("body.tags", "tag.name", "value", "at", "quality"), false);
        assertThat(decode.of("{'body':{'tags':[{'tag':{'name':'a'},'value':1,'quality':'Bad','at':1780000000}]}}"))
                .containsExactly(timed("a", 0, Value.of(1), 0));
        assertThat(decode.of("{'body':{'tags':[]}}")).isEmpty();
        decode.rule = Decoding.tagList(new TagList("", "id", "v", "t", "q"), false);
        assertThat(decode.of("[{'id':'a','v':1}]")).containsExactly(untimed("a", Value.of(1)));
    }

    @Test
    void topicFromIdGivesLegalAndDistinctTopics() throws Exception {
        decode.rule = Decoding.tagList(null, true);
        String entries = Stream.of("L2.Kiln.Temp", "Pump#1.A+B.On#", "a/b.50%\\u0000.x", "Plain", "end.")
                .map(id -> "{'id':'" + id + "','v':1}")
                .collect(Collectors.joining(","));
        assertThat(decode.of("{'values':[" + entries + "],'a':{'b':1}}"))
                .extracting(Reading::topic, Reading::field)
                .containsExactly(
                        tuple("plant/oven/L2/Kiln", "Temp"),
                        tuple("plant/oven/Pump%231/A%2BB", "On#"),
                        tuple("plant/oven/a%2Fb/50%25%00", "x"),
                        tuple("plant/oven", "Plain"),
                        tuple("plant/oven", "end."),
                        tuple("plant/oven", "a.b"));
    }
}
