package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CompositeTest extends Plant {
    private static final String PUMP = "'Mode':'TypeProperty','TypeUri':'urn:b:Kettle','PropertyUri':'urn:b:pump'";

    @BeforeEach
    void giveKettlesAPump() throws Exception {
        edit("/types", (ArrayNode all) -> all.add(json("""
                {'uri':'urn:b:Motor','kind':'composite','properties':[
                  {'uri':'urn:b:speed','type':'xsd:int','field':'rpm'},
                  {'uri':'urn:b:flow','type':'urn:b:Gauge'}]}""")));
        edit("/types/3/properties", (ArrayNode all) -> all.add(json("{'uri':'urn:b:pump','type':'urn:b:Motor'}")));
    }

    private static String flow(int second, double value) {
        return "{'At':'" + START.plusSeconds(second) + "','Value':" + value + ",'Quality':192,'Unit':'hl'}";
    }

    @Test
    void aFullRowNestsTheMembersAndEachKeepsItsOwnSample() throws Exception {
        subscribe(KETTLES, BY_NAME);
        send("brew/K1", 1, "'pump':{'rpm':900,'flow':2.5}");
        send("brew/K1", 2, "'pump':{'rpm':950}");

        assertThat(sent(0).get("pump")).isEqualTo(json("{'speed':900,'flow':" + flow(1, 2.5) + "}"));
        assertThat(sent(1).get("pump")).isEqualTo(json("{'speed':950,'flow':" + flow(1, 2.5) + "}"));
    }

    @Test
    void aDeltaHasOnlyTheMembersThatArrived() throws Exception {
        subscribe(PUMP + ",'EmitFullRow':false", BY_NAME);
        send("brew/K1", 1, "'pump':{'rpm':900,'flow':2.5}");
        send("brew/K1", 2, "'pump':{'rpm':950}");
        send("brew/K1", 3, "'pump':{'flow':3}");

        assertThat(sent(1).get("pump")).isEqualTo(json("{'speed':950}"));
        assertThat(sent(2).get("pump")).isEqualTo(json("{'flow':" + flow(3, 3) + "}"));
    }

    @Test
    void aMemberThatDoesNotFitHasBadQualityAndTheOthersDoNot() throws Exception {
        subscribe(PUMP, BY_NAME);
        send("brew/K1", 1, "'pump':{'rpm':'fast','flow':2.5}");

        assertThat(sent(0).get("pump")).isEqualTo(json("{'speed':null,'flow':" + flow(1, 2.5) + "}"));
        assertThat(sent(0).get("quality")).isEqualTo(json("{'pump.speed':0}"));
    }

    @Test
    void membersReadTopLevelFieldsUnderAnEmptyFieldAndGiveTokens() throws Exception {
        edit("/types/3/properties/3", (ObjectNode pump) -> pump.put("field", ""));
        subscribe(PUMP, "[instance.pump.speed]/[instance.pump.flow.Unit]");
        send("brew/K1", 1, "'rpm':900,'flow':2.5");

        assertThat(sent(0).get("pump")).isEqualTo(json("{'speed':900,'flow':" + flow(1, 2.5) + "}"));
        assertThat(sink.landed().get(0).address()).isEqualTo("900/hl");
    }

    @Test
    void aStoredSnapshotHasStaticAndSampledMembersAfterARestart() throws Exception {
        edit("/instances/0", (ObjectNode kettle) -> kettle.set("values", json("{'urn:b:pump':{'speed':50}}")));
        send("brew/K1", 1, "'pump':{'flow':2.5}");
        sink.openFailure = new IOException("away");
        subscribe(PUMP, BY_NAME);
        rig.restart();
        sink.openFailure = null;

        assertThat(sent(0).get("pump")).isEqualTo(json("{'speed':50,'flow':" + flow(1, 2.5) + "}"));
    }
}
