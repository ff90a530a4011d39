package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.delivery.NotPossibleException;
import org.junit.jupiter.api.Test;

class DescriptionsTest extends Plant {
    private void describe(String type) {
        subscribe("'Mode':'TypeDescription','TypeUri':'urn:b:" + type + "'", "model/[type.name]");
    }

    @Test
    void theDocumentHasTheColumnsAsATree() throws Exception {
        edit("/types/4/properties", (ArrayNode all) -> all.add(json("{'uri':'urn:b:phase','type':'urn:b:Phase'}")));
        describe("Vat");

        assertThat(sent(0)).isEqualTo(json("""
                {'typeUri':'urn:b:Vat','kind':'entity','parentUri':'urn:b:Vessel','generation':2,'deleted':false,'schema':[
                  {'name':'hall','uri':'urn:b:hall','column':'urn:b:hall','typeUri':'xsd:string','kind':'scalar'},
                  {'name':'level','uri':'urn:b:level','typeUri':'urn:b:Gauge','kind':'compound','fields':[
                    {'name':'At','column':'urn:b:level.At','typeUri':'xsd:dateTime','kind':'scalar','isTimeAxis':true},
                    {'name':'Value','column':'urn:b:level.Value','typeUri':'xsd:double','kind':'scalar'},
                    {'name':'Quality','column':'urn:b:level.Quality','typeUri':'xsd:int','kind':'scalar'},
                    {'name':'Unit','column':'urn:b:level.Unit','typeUri':'xsd:string','kind':'scalar'}]},
                  {'name':'phase','uri':'urn:b:phase','column':'urn:b:phase','typeUri':'xsd:int','kind':'scalar',
                   'enumTypeUri':'urn:b:Phase'}]}"""));
        expect("model/Vat DESCRIPTION");
    }

    @Test
    void anEnumerationHasItsMembersAndARelationshipItsEnds() {
        describe("Phase");
        assertThat(sent(0)).isEqualTo(json("""
                {'typeUri':'urn:b:Phase','kind':'enum','schema':[],'generation':1,'deleted':false,
                 'enumType':{'keyType':'xsd:int','members':[{'key':'0','name':'Idle','label':'At rest'},{'key':'1','name':'Boil'}]}}"""));

        describe("fills");
        assertThat(sent(1).get("endpoints"))
                .isEqualTo(json("{'sourceTypes':['urn:b:Kettle'],'targetTypes':['urn:b:Vat']}"));
        assertThat(sent(1).get("schema").findValuesAsText("kind")).containsExactly("endpoint", "endpoint");
    }

    @Test
    void onlyAChangeOfShapeSendsAnotherAndDeletionLeavesATombstone() throws Exception {
        retain("s");
        describe("fills");
        edit("/instances", (ArrayNode all) -> all.remove(0));
        edit("/types/5", (ObjectNode type) -> type.put("label", "Fills"));
        edit("/types", (ArrayNode all) -> all.remove(5));

        assertThat(sent(1).get("generation").asInt()).isEqualTo(3);
        assertThat(sent(2).get("deleted").asBoolean()).isTrue();
        assertThat(sent(2).get("schema")).isEmpty();
        assertThatThrownBy(() -> rig.engine.deliveries().resends().resendDescription("d", "s"))
                .isInstanceOfSatisfying(
                        NotPossibleException.class, e -> assertThat(e.forNow()).isTrue());

        rig.restart();
        edit("/types", (ArrayNode all) -> all.add(json("{'uri':'urn:b:fills'}")));
        assertThat(sent(3).get("kind").asText()).isEqualTo("entity");
        assertThat(rows()).hasSize(4).containsOnly("model/fills DESCRIPTION");
    }

    @Test
    void itIsSentAgainOnRequestAndAtEachStart() throws Exception {
        describe("Kettle");
        sink.awaitRows(1);
        rig.engine.deliveries().resends().resendDescription("d", "s");
        assertThat(sent(1)).isEqualTo(sent(0));

        rig.restart();
        assertThat(sent(2)).isEqualTo(sent(0));
    }

    @Test
    void anEditThatKeepsTheShapeDoesNotKeepItFromBeingSentAtAStart() throws Exception {
        describe("Kettle");
        sink.awaitRows(1);
        configure(false);
        edit("/instances", (ArrayNode all) -> all.remove(0));
        configure(true);

        assertThat(sent(1).get("schema")).isEqualTo(sent(0).get("schema"));
    }
}
