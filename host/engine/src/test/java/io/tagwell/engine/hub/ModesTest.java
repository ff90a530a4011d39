package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.Status;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.engine.delivery.Preview;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModesTest extends Plant {
    @Test
    void aTypeGivesASnapshotAndThenFullRows() throws Exception {
        edit("/instances/1", (ObjectNode kettle) -> kettle.putObject("values").put("urn:b:size", 40));
        send("brew/K1", 1, "'heat':61,'other':1");
        subscribe(KETTLES, BY_NAME);
        send("brew/K1", 2, "'step':1");

        assertThat(sent(0))
                .isEqualTo(
                        json(
                                "{'instanceUri':'urn:b:K1','anchor':'2026-03-01T06:00:01Z','hall':null,'phase':null,'heat':61.0,'size':null}"));
        assertThat(sent(1))
                .isEqualTo(json("{'instanceUri':'urn:b:K2','hall':null,'phase':null,'heat':null,'size':40}"));
        assertThat(sent(2))
                .isEqualTo(
                        json(
                                "{'instanceUri':'urn:b:K1','anchor':'2026-03-01T06:00:02Z','hall':null,'phase':1,'heat':61.0,'size':null}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'Mode':'Type','TypeUri':'urn:b:Vessel'                                       | true  | K1 hall=N; V7 hall=S
            'Mode':'TypeProperty','TypeUri':'urn:b:Kettle','PropertyUri':'urn:b:heat'    | true  | K1 heat=5.0; K2 heat=6.0
            'Mode':'Instance','InstanceUri':'urn:b:K2'                                   | false | K2 hall=null,phase=null,heat=6.0,size=null
            'Mode':'InstanceProperty','InstanceUri':'urn:b:V7','PropertyUri':'urn:b:hall' | false | V7 hall=S
            """)
    void eachModeHasItsInstancesAndColumns(String keys, boolean namesInstance, String rows) throws Exception {
        subscribe(keys, BY_NAME);
        send("brew/K1", 1, "'hall':'N','heat':5");
        send("brew/K2", 1, "'heat':6");
        send("vats/V7", 1, "'hall':'S'");

        expect(rows.split("; "));
        assertThat(sent(0).has("instanceUri")).isEqualTo(namesInstance);
        soon(() -> assertThat(status().condition().status()).isEqualTo(Status.RUNNING));
    }

    @Test
    void aDeltaKeepsAbsentAndNullApartAndALateRowHasOnlyItsCells() throws Exception {
        subscribe("delta", KETTLES + ",'EmitFullRow':false", "delta");
        send("brew/K1", 5, "'heat':1,'hall':'N'");
        send("brew/K1", 6, "'hall':null");
        expect("delta hall=N,heat=1.0", "delta hall=null");

        unsubscribe("delta");
        subscribe(KETTLES, "full");
        send("brew/K1", 2, "'heat':9");
        soon(() -> assertThat(rows()).endsWith("full hall=null,phase=null,heat=1.0,size=null", "full heat=9.0 *"));
    }

    @Test
    void aCompoundNestsAndAValueThatDoesNotFitIsNullWithBadQuality() throws Exception {
        subscribe("'Mode':'Type','TypeUri':'urn:b:Vat','EmitFullRow':false", BY_NAME);
        send("vats/V1", 1, "'level':'12.50'");
        send("vats/V1", 2, "'level':'brimming'");

        assertThat(sent(0).get("level"))
                .isEqualTo(json("{'At':'2026-03-01T06:00:01Z','Value':12.5,'Quality':192,'Unit':'hl'}"));
        assertThat(sent(1).get("level"))
                .isEqualTo(json("{'At':'2026-03-01T06:00:02Z','Value':null,'Quality':0,'Unit':'hl'}"));
        assertThat(sent(1).get("quality")).isEqualTo(json("{'level':0}"));
        assertThat(rig.events)
                .anyMatch(event -> event.contains("urn:b:level.Value of urn:b:V1") && event.contains("brimming"));
    }

    @ParameterizedTest
    @CsvSource({"Key, 0, 1, 7", "Name, Idle, Boil, 7", "Label, At rest, Boil, 7"})
    void anEnumerationIsWrittenAsAsked(String style, String idle, String boil, String unknown) throws Exception {
        subscribe(KETTLES + ",'EmitFullRow':false,'EnumValues':'" + style + "'", "k");
        for (int key : new int[] {0, 1, 7, 7}) {
            send("brew/K1", 1, "'step':" + key);
        }

        expect("k phase=" + idle, "k phase=" + boil, "k phase=" + unknown, "k phase=" + unknown);
        assertThat(sent(2).get("phase").isTextual()).isEqualTo(!style.equals("Key"));
        assertThat(rig.events)
                .filteredOn(event -> event.contains("no member 7"))
                .hasSize(style.equals("Key") ? 0 : 1);
    }

    @Test
    void aMessageWithNoneOfTheColumnsIsAHeartbeatWhereWatermarksAreAskedFor() throws Exception {
        sink.options = sink.options.withHeartbeats();
        subscribe(HEAT + ",'IncludeWatermarks':true", BY_NAME);
        send("brew/K1", 1, "'heat':3");
        send("brew/K1", 2, "'step':0");

        assertThat(sent(0).get("watermark")).isEqualTo(sent(0).get("anchor"));
        assertThat(sent(1)).isEqualTo(json("{'instanceUri':'urn:b:K1','watermark':'2026-03-01T06:00:02Z'}"));
    }

    @Test
    void aRelationshipHasItsEndsAsColumns() throws Exception {
        edit(
                "/instances",
                (ArrayNode all) -> all.add(
                        json("{'uri':'urn:b:pipe','type':'urn:b:fills','source':'urn:b:K1','target':'urn:b:V1'}")));
        subscribe("'Mode':'Type','TypeUri':'urn:b:fills'", BY_NAME);

        assertThat(sent(0)).isEqualTo(json("{'instanceUri':'urn:b:pipe','Source':'urn:b:K1','Target':'urn:b:V1'}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [instance.uri]/[property.uri]/[type.uri]                   | urn:b:K1/urn:b:heat/urn:b:Kettle
            [instance.name]/[property.name]/[type.name]                | K1/heat/Kettle
            [instance.label]/[property.label]/[type.label]             | Copper 1%2FA%2BB%23/Wort heat/Brew kettle
            [subscription.branch]/[subscription.domain]/[subscription.name] | main/default/s
            [ INSTANCE . @Uri ]/[[x]]/[topic.path]                     | urn:b:K1/[x]/brew/K1
            [instance.hall]/[instance.phase]                           | N/1
            """)
    void tokensComeFromTheModel(String template, String address) throws Exception {
        subscribe(HEAT, template);
        send("brew/K1", 1, "'heat':3,'hall':'N','step':1");
        send("brew/K1", 2, "'heat':4");

        expect(address + " heat=3.0", address + " heat=4.0");
        assertThat(rig.events)
                .filteredOn(event -> event.contains("changed to be legal"))
                .hasSize(address.contains("%") ? 1 : 0);
    }

    @Test
    void aDeclaredPropertyWinsABareNameAndTheStatusWarnsOfDoubtfulTokens() throws Exception {
        edit("/types/4/properties", (ArrayNode all) -> all.add(json("{'uri':'urn:b:name','type':'xsd:string'}")));
        String vats = "'Mode':'TypeProperty','TypeUri':'urn:b:Vat','PropertyUri':'urn:b:hall'";
        subscribe(vats, "[instance.name]/[instance.@name]/[instance.level.Value]/[instance.level.At]");
        subscribe("wrong", vats, "[instance.Hall]/[instance.level]");
        send("vats/V1", 1, "'hall':'S','name':'Old','level':2");

        expect("Old/V1/2.0/2026-03-01T06:00:01Z hall=S");
        assertThat(status().warnings()).hasSize(3);
        assertThat(String.join("\n", status().warnings()))
                .contains(
                        "write [instance.@name]",
                        "[instance.Hall] is not a property",
                        "[instance.level] is a compound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'Mode':'Type','TypeUri':'urn:b:Ketle'                                   | nearest known one is urn:b:Kettle
            'Mode':'Type','TypeUri':'urn:b:Phase'                                   | has no instances
            'Mode':'Type','TypeUri':'urn:b:Kettle','Domain':'other'                 | no model main/other
            'Mode':'Type','TypeUri':'urn:b:Kettle','Domain':'../x'                  | no model main/../x
            'Mode':'Instance','InstanceUri':'K1'                                    | has no instance K1
            'Mode':'Instance','InstanceUri':'urn:b:K9'                              | has no instance urn:b:K9
            'Mode':'InstanceProperty','InstanceUri':'urn:b:K1','PropertyUri':'heat' | Unknown property heat
            'Mode':'TypeDescription','TypeUri':'urn:b:None'                         | Unknown type urn:b:None
            """)
    void anUnknownUriIsAConfigurationErrorThatStopsNoOtherSubscription(String keys, String cause) throws Exception {
        subscribe("wrong", keys, "x");
        subscribe(HEAT, BY_NAME);
        send("brew/K1", 1, "'heat':3");

        expect("K1 heat=3.0");
        assertThat(status().condition().status()).isEqualTo(Status.CONFIGURATION_ERROR);
        assertThat(status().condition().error()).contains("wrong", cause);
    }

    @Test
    void theCursorWaitsUntilTheModelGainsTheUri() throws Exception {
        subscribe("'Mode':'InstanceProperty','InstanceUri':'urn:b:K3','PropertyUri':'urn:b:heat'", BY_NAME);
        send("brew/K3", 1, "'heat':1");
        rig.restart();
        send("brew/K3", 2, "'heat':2");
        edit(
                "/instances",
                (ArrayNode all) -> all.add(json("{'uri':'urn:b:K3','type':'urn:b:Kettle','topic':'brew/K3'}")));
        send("brew/K3", 3, "'heat':3");

        expect("K3 heat=1.0", "K3 heat=2.0", "K3 heat=2.0", "K3 heat=3.0");
        soon(() -> assertThat(status().condition().status()).isEqualTo(Status.RUNNING));
    }

    @Test
    void aWaitingRowIsBuiltWithTheModelOfItsDay() throws Exception {
        send("brew/K3", 0, "'hall':'W','heat':7");
        subscribe(KETTLES, "[instance.label]");
        configure(false);
        send("brew/K2", 1, "'heat':1");
        edit("/types/3/properties", (ArrayNode all) -> all.remove(0));
        edit(
                "/instances/1",
                (ObjectNode kettle) ->
                        kettle.put("label", "Two").putObject("values").put("urn:b:size", 9));
        edit(
                "/instances",
                (ArrayNode all) -> all.add(json("{'uri':'urn:b:K3','type':'urn:b:Kettle','topic':'brew/K3'}")));
        send("brew/K3", 2, "'heat':8");
        send("brew/K3", 3, "'hall':'E'");
        rig.restart();
        configure(true);

        expect(
                "K2 hall=null,phase=null,heat=1.0,size=null",
                "Two hall=null,heat=1.0,size=9",
                "K3 hall=W,heat=7.0,size=null",
                "K3 hall=W,heat=8.0,size=null",
                "K3 hall=E,heat=8.0,size=null");
    }

    @Test
    void birthsHaveEveryInstanceAndThePresentGoesFirst() throws Exception {
        sink.options = sink.options.withPresentFirst(new DeliveryOptions.PresentFirst(100_000, Duration.ZERO));
        subscribe(HEAT, BY_NAME);
        configure(false);
        send("brew/K1", 1, "'heat':1");
        send("brew/K1", 2, "'heat':2");
        configure(true);

        soon(() -> assertThat(rows()).containsExactlyInAnyOrder("K1 heat=2.0", "K1 heat=1.0 *", "K1 heat=2.0 *"));
        Batch births = sink.context.currentValues(subscription("s", HEAT, BY_NAME));
        assertThat(births).extracting(Sink::cells).containsExactly("urn:b:heat=2.0", "urn:b:heat=null");
        assertThat(births.schema().columns()).extracting(Column::type).containsExactly(Optional.of(DataType.DOUBLE));
    }

    @Test
    void aSubscriptionThatNamesSomethingElseStartsWithItsSnapshot() throws Exception {
        send("vats/V1", 1, "'hall':'S'");
        subscribe(HEAT, BY_NAME);
        subscribe("'Mode':'Type','TypeUri':'urn:b:Vessel'", BY_NAME);
        send("vats/V2", 2, "'hall':'N'");

        expect("V1 hall=S", "V2 hall=N");
    }

    @Test
    void aPreviewShowsAddressesAndRowsAndSendsNothing() throws Exception {
        send("brew/K1", 1, "'heat':1,'hall':'N'");
        Preview preview = rig.engine.deliveries().preview(subscription("draft", HEAT, BY_HALL), 10);

        assertThat(preview.rows().get(0).addresses()).containsEntry("Address", "N/K1");
        assertThat(preview.rows().get(0).json()).contains("\"heat\":1.0");
        assertThat(preview.rows().get(1).held()).contains("[instance.hall]");
        assertThat(rig.engine.deliveries().status()).isEmpty();
    }
}
