package io.tagwell.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Value;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.engine.model.live.ModelText;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorldTest {
    private static String dairy() throws IOException {
        try (InputStream in = WorldTest.class.getResourceAsStream("dairy.json")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static World compile(String text) throws FaultyModelException {
        return WorldCompiler.compile(new WorldId("main", "default"), 1, ModelText.parse(text.getBytes(UTF_8)));
    }

    private static List<String> fixed(Instance instance) {
        return instance.type().leaves().stream()
                .filter(leaf -> instance.fixed(leaf) != null)
                .map(leaf -> String.join(".", leaf.path()) + "=" + instance.fixed(leaf))
                .toList();
    }

    @Test
    void flattensInheritedNestedAndCompositePropertiesInOrder() throws Exception {
        ModelType type = compile(dairy()).type("urn:dairy:Pasteuriser");

        assertThat(type.leaves().stream()
                        .map(leaf -> leaf.index() + " " + leaf.name() + " "
                                + leaf.type().uri() + " " + leaf.source() + " " + leaf.field()))
                .containsExactly(
                        "0 urn:dairy:hall xsd:string VALUE hall",
                        "1 urn:dairy:mode xsd:int VALUE state",
                        "2 urn:dairy:outlet.Data.Time xsd:dateTime TIME outlet",
                        "3 urn:dairy:outlet.Data.Value xsd:double VALUE outlet",
                        "4 urn:dairy:outlet.Data.Quality xsd:int QUALITY outlet",
                        "5 urn:dairy:outlet.Unit xsd:string CONSTANT null",
                        "6 urn:dairy:pump.speed xsd:unsignedShort VALUE pump.rpm",
                        "7 urn:dairy:pump.running xsd:boolean VALUE pump.running");
        assertThat(type.leavesOf("outlet").stream().map(leaf -> leaf.cell(Value.of("71.0"), 5, 64)))
                .containsExactly(Value.of(5L), Value.of(71.0), Value.of(64L));
        assertThat(type.leaves())
                .filteredOn(leaf -> leaf.timeAxis())
                .extracting(leaf -> leaf.index())
                .containsExactly(2);
        assertThat(type.leaf("urn:dairy:mode")
                        .enumeration()
                        .member(Value.of(0L))
                        .labelOrName())
                .isEqualTo("Standing by");
        assertThat(type.shape().schema().get(3).fields().get(0))
                .isEqualTo(new SchemaNode(
                        "speed",
                        "urn:dairy:speed",
                        "urn:dairy:pump.speed",
                        "xsd:unsignedShort",
                        SchemaNode.Kind.SCALAR,
                        false,
                        null,
                        List.of()));
    }

    @Test
    void staticValuesFillLeavesAndAStaticSampleIsGoodWithNoTime() throws Exception {
        List<Instance> listed = compile(dairy()).listed();

        assertThat(fixed(listed.get(0))).containsExactly("hall=South", "outlet.Unit=K");
        assertThat(fixed(listed.get(1)))
                .containsExactly(
                        "outlet.Data.Time=null", "outlet.Data.Value=72.5", "outlet.Data.Quality=192", "outlet.Unit=°C");
        assertThat(fixed(listed.get(3))).containsExactly("Source=urn:dairy:north-S1", "Target=urn:dairy:P1");
    }

    @Test
    void aPatternMakesAnInstanceOfEachTopicThatMatches() throws Exception {
        World world = compile(dairy());

        Instance made = world.instancesOf("dairy/east/silos/S2").get(0);
        assertThat(List.of(made.uri(), made.label())).containsExactly("urn:dairy:east-S2", "Silo S2");
        assertThat(fixed(made)).containsExactly("hall=east");
        assertThat(world.instancesNamed("urn:dairy:east-S2")).containsExactly(made);
        assertThat(List.of("dairy/east/silos", "dairy/east/silos/", "dairy/east/silos/S2/x"))
                .allMatch(topic -> world.instancesOf(topic).isEmpty());
        assertThat(world.instancesNamed("urn:dairy:a-b-c"))
                .extracting(Instance::topic)
                .containsExactly("dairy/a/silos/b-c", "dairy/a-b/silos/c");
        assertThat(List.of("urn:dairy:a-b/c", "urn:dairy:a-+", "urn:dairy:-", "urn:other:a-b"))
                .allMatch(uri -> world.instancesNamed(uri).isEmpty());
    }

    @Test
    void aListedInstanceTakesThePlaceOfAPatternsAndKeepsItsTopic() throws Exception {
        World world = compile(dairy().replace("\"dairy/p2\"", "\"dairy/west/silos/S1\""));

        assertThat(world.instancesOf("dairy/north/silos/S9"))
                .extracting(Instance::label)
                .containsExactly("The big one");
        assertThat(world.instancesOf("dairy/west/silos/S1"))
                .extracting(Instance::uri)
                .containsExactly("urn:dairy:P2", "urn:dairy:west-S1");
        assertThat(world.madeBy(0, "dairy/north/silos/S9")).isNull();
    }

    @Test
    void aShapeChangesWithItsColumnsAndNotWithValuesOrFields() throws Exception {
        TypeShape before = compile(dairy()).type("urn:dairy:Pasteuriser").shape();

        assertThat(compile(dairy().replace("South", "West")
                                .replace("rpm", "rps")
                                .replace("°C", "°F"))
                        .type(before.uri())
                        .shape())
                .isEqualTo(before);
        assertThat(compile(dairy().replace("xsd:boolean", "xsd:int"))
                        .type(before.uri())
                        .shape())
                .isNotEqualTo(before);
    }

    @Test
    void aSubtypeMayReadAnInheritedPropertyFromAnotherField() throws Exception {
        World world = compile(
                dairy().replace(
                                "{ \"uri\": \"urn:dairy:level\"",
                                "{\"uri\":\"urn:dairy:hall\",\"type\":\"xsd:string\",\"field\":\"site\"},{ \"uri\": \"urn:dairy:level\""));

        assertThat(world.type("urn:dairy:Silo").leaves())
                .extracting(leaf -> leaf.index() + leaf.field())
                .containsExactly("0site", "1level");
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameWorld() throws Exception {
        String typed = "\uFEFF// The dairy\r\n"
                + dairy().replace("\"uri\"", "\"URI\"")
                        .replace("\"types\"", "\"Types\" /* all */")
                        .replace("\"compound\"", "\"Compound\"")
                        .replace("xsd:dateTime", "xsd:datetime")
                        .replace(" } ] }", ", }, ], }")
                        .replace("\n", "\r\n");

        assertThat(compile(typed).types().stream().map(ModelType::shape))
                .containsExactlyElementsOf(
                        compile(dairy()).types().stream().map(ModelType::shape).toList());
    }

    @Test
    void compilesAHundredThousandInstances() throws Exception {
        String many = IntStream.range(0, 100_000)
                .mapToObj(i -> "{\"uri\":\"urn:s" + i + "\",\"type\":\"urn:dairy:Silo\",\"topic\":\"s/" + i
                        + "\",\"values\":{\"urn:dairy:level\":" + i + "}},")
                .collect(Collectors.joining());

        World world = compile(dairy().replace("\"instances\": [", "\"instances\": [" + many));

        assertThat(fixed(world.instancesOf("s/99999").get(0))).containsExactly("level=99999.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "label": "Hall"          | "lable": "Hall"             | types:4:properties:0:lable: Unknown key lable. The nearest known one is label
            "label": "Hall"          | "label": "a", "Label": "b"  | types:4:properties:0:Label: This key is here twice
            "label": "Hall"          | "label": "a", "label": "b"  | types:4:properties:0:label: This key is here twice
            xsd:unsignedShort        | xsd:unsignedShrt            | The nearest known one is xsd:unsignedShort
            "kind": "enum"           | "kind": "list"              | types:0:kind: Expected one of entity
            "key": 2                 | "key": "0"                  | types:0:members:1:key: urn:dairy:Mode has the key 0 twice
            "key": 2                 | "key": 2.5                  | types:0:members:1:key: 2.5 is no xsd:int
            "keyType": "xsd:int"     | "keyType": "xsd:double"     | types:0:keyType: Expected xsd:string
            , "from": "value"        | ` `                         | types:1:fields:1:from: A field needs from
            "from": "value"          | "from": "time"              | types:1:fields:1:type: A sample's time is an xsd:dateTime
            "constant": "°C"         | "constant": 1, "from": "value" | either from or a constant
            "type": "urn:dairy:Sample" | "type": "urn:dairy:Measurement" | cannot contain itself, as in urn:dairy:Measurement → urn:dairy:Measurement
            "type": "urn:dairy:Sample" | "type": "urn:dairy:Motor" | cannot hold the composite
            "type": "urn:dairy:Motor" | "type": "urn:dairy:Silo"   | types:5:properties:2:type: urn:dairy:Silo has instances
            "uri": "urn:dairy:Asset" | "uri": "urn:dairy:Asset", "parentUri": "urn:dairy:Silo" | urn:dairy:Asset → urn:dairy:Silo → urn:dairy:Asset
            "uri": "urn:dairy:Asset" | "uri": "urn:dairy:Asset", "parentUri": "urn:dairy:Mode" | The parent must be of the kind entity
            "uri": "urn:dairy:level" | "uri": "urn:dairy:hall"     | has urn:dairy:hall already, as xsd:string
            "uri": "urn:dairy:mode"  | "uri": "urn:dairy:outlet.Unit" | two columns named urn:dairy:outlet.Unit
            "uri": "urn:dairy:P2"    | "uri": "urn:dairy:P1"       | instances:1:uri: The instance urn:dairy:P1 is listed twice
            "uri": "urn:dairy:P2",   | ` `                         | instances:1:uri: This is required
            "dairy/p2"               | "dairy/+"                   | instances:1:topic: Not a topic
            72.5                     | "warm"                      | instances:1:values:urn:dairy:outlet: "warm" is no xsd:double
            "urn:dairy:hall": "South" | "hall": "South"            | The nearest known one is urn:dairy:hall
            "Unit": "K"              | "Unti": "K"                 | The nearest known one is Unit
            "target": "urn:dairy:P1" | "target": "urn:dairy:P7"    | instances:3:target: Unknown instance urn:dairy:P7
            "source": "urn:dairy:north-S1" | "source": "urn:dairy:P2" | The source must be of the type urn:dairy:Silo
            "label": "Süd 1"         | "source": "urn:dairy:P2"    | Only a relationship has a source
            north-S9                 | north-S-9                   | instances:2:topic: Give urn:dairy:north-S-9 its topic
            silos/{id}               | silos/+                     | patterns:0:topic: Not a pattern
            silos/{id}               | silo{id}                    | is a whole level
            {hall}-{id}              | north-{id}                  | patterns:0:uri: The URI needs {hall}
            Silo {id}                | Silo {di}                   | patterns:0:label: Unknown placeholder di. The nearest known one is id
            "patterns": [            | "patterns": [ 1,            | patterns:0: Expected an object
            "instances": [           | "instances" [               | line 25, column 15: Expected a colon
            """)
    void namesThePlaceAndCauseOfAFault(String sound, String faulty, String message) throws Exception {
        assertThat(dairy()).contains(sound);
        assertThatThrownBy(() -> compile(dairy().replace(sound, faulty))).hasMessageContaining(message);
    }

    @Test
    void namesEveryFaultAtOnceAndNoneThatOnlyFollowsFromAnother() {
        assertThatThrownBy(() -> compile("""
                {"types": [{"uri": "a", "parentUri": "b"}, {"uri": "b", "parentUri": "a"}, {"uri": "c", "parentUri": "b"},
                           {"uri": "d", "kind": "composite", "properties": [{"uri": "p", "type": "d"}]},
                           {"uri": "e", "properties": [{"uri": "p", "type": "d"}, {"uri": "q", "type": "xsd:real"}]}],
                 "instances": [{"uri": "i", "type": "c"}, {"uri": "j", "type": "z"}]}"""))
                .isInstanceOfSatisfying(
                        FaultyModelException.class,
                        thrown -> assertThat(thrown.faults())
                                .extracting(Problem::path)
                                .containsExactlyInAnyOrder(
                                        "types:0:parentUri",
                                        "types:3",
                                        "types:4:properties:1:type",
                                        "instances:1:type"));
    }

    @Test
    void refusesChainsAndNestingThatWouldExhaustTheStackOrTheHeap() {
        String chain = IntStream.range(0, 20_000)
                .mapToObj(i -> "{\"uri\":\"t" + i + "\",\"parentUri\":\"t" + (i + 1) + "\"},")
                .collect(Collectors.joining());
        assertThatThrownBy(() -> compile("{\"types\":[" + chain + "{\"uri\":\"t20000\"}]}"))
                .hasMessageContaining("more than 32 types deep");

        String doubling = IntStream.range(0, 30)
                .mapToObj(i ->
                        "{'uri':'c%d','kind':'composite','properties':[{'uri':'a','type':'%s'},{'uri':'b','type':'%2$s'}]},"
                                .formatted(i, i == 29 ? "xsd:int" : "c" + (i + 1)))
                .collect(Collectors.joining());
        assertThatThrownBy(
                        () -> compile(("{'types':[" + doubling + "{'uri':'e','properties':[{'uri':'p','type':'c0'}]}]}")
                                .replace('\'', '"')))
                .hasMessageContaining("over the limit of 500,000 columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plant",
                "../plant",
                "main/..",
                "main/../x",
                "/plant",
                "main//plant",
                "main/.git",
                "main/a\\b",
                "c:/x",
                "main/x."
            })
    void aWorldsNameCannotLeaveItsFolder(String name) {
        assertThatThrownBy(() -> WorldId.parse(name)).isInstanceOf(IllegalArgumentException.class);
    }
}
