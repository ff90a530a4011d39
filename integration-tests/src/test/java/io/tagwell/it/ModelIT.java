package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Subscriber;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ModelIT {
    private static final String WORLD = "/api/model/feature/v2/water";
    private static final String QUERY = "?branch=feature/v2&domain=water";
    private static final String FILE = "config/model/feature/v2/water.json";
    private static final String MODEL = """
            // The waterworks
            { "types": [ { "uri": "urn:w:Pump", "properties": [ { "uri": "urn:w:flow", "type": "xsd:double" } ] } ],
              "instances": [ { "uri": "urn:w:Spare", "type": "urn:w:Pump", "values": { "urn:w:flow": 0 } } ],
              "patterns": [ { "topic": "pumps/{id}", "type": "urn:w:Pump", "uri": "urn:w:{id}" }, ] }
            """;

    @RegisterExtension
    final Hub hub = new Hub();

    @Test
    void aModelIsEditedThroughRestAndAsAFileAndOutlivesItsFaults() throws Exception {
        Rest rest = hub.start().rest();
        rest.publish("pumps/P1", "{\"flow\":\"12.50\"}");
        rest.publish("pumps/P2", "{\"flow\":\"dry\"}");
        assertThat(rest.get("/api/model/proposal?filter=pumps/%23")
                        .at("/model/patterns/0/topic")
                        .asText())
                .isEqualTo("pumps/{id}");

        assertThat(rest.call("PUT", WORLD, MODEL)
                        .expect(200)
                        .json()
                        .path("generation")
                        .asInt())
                .isEqualTo(1);
        assertThat(rest.call("GET", WORLD + "?raw=true").expect(200).body()).isEqualTo(MODEL);
        assertThat(rest.call("PUT", WORLD, rest.get(WORLD).toString())
                        .expect(200)
                        .json()
                        .path("generation")
                        .asInt())
                .isEqualTo(1);
        assertThat(rest.get("/api/model/types" + QUERY).at("/types/0/properties/0/columns/0"))
                .isEqualTo(Json.parse(
                        "{\"column\":\"urn:w:flow\",\"type\":\"xsd:double\",\"from\":\"value\",\"field\":\"flow\"}"));
        JsonNode page = rest.get("/api/model/instances" + QUERY + "&limit=2");
        assertThat(page.path("instances").findValuesAsText("value")).containsExactly("0.0", "12.5");
        JsonNode last = rest.get("/api/model/instances" + QUERY + "&after="
                + Rest.encode(page.path("next").asText()));
        assertThat(last.at("/instances/0/values/urn:w:flow/error").asText()).startsWith("\"dry\" is no xsd:double");

        String faulty = MODEL.replace("xsd:double", "xsd:duble").replace("\"topic\"", "\"topik\"");
        assertThat(rest.call("PUT", WORLD, faulty)
                        .expect(422)
                        .json()
                        .path("errors")
                        .findValuesAsText("path"))
                .contains("types:0:properties:0:type", "patterns:0:topik");
        rest.call("PUT", "/api/model/main/.hidden", MODEL).expect(400);
        assertThat(rest.call("PUT", "/api/model/water", MODEL).expect(400).body())
                .contains("<branch>/<domain>");
        rest.call("PUT", "/api/model/main/sparkplug", MODEL).expect(409);

        hub.kill();
        hub.write(FILE, faulty.getBytes(UTF_8));
        Output validated = hub.cli("validate");
        assertThat(validated.exitCode()).isEqualTo(1);
        assertThat(validated.out()).contains(FILE + ": types:0:properties:0:type: Unknown type xsd:duble");
        hub.start();
        assertThat(rest.get("/api/status").toString()).contains("generation 1 stays in force");
        assertThat(rest.get("/api/model").at("/worlds/0/faults")).isNotEmpty();

        hub.write(FILE, MODEL.replace("xsd:double", "xsd:string").getBytes(UTF_8));
        await().until(() -> rest.get("/api/model").at("/worlds/0/generation").asInt() == 2);
        rest.call("DELETE", WORLD).expect(204);
        rest.call("GET", "/api/model/types" + QUERY).expect(404);
        assertThat(hub.home().resolve(FILE)).doesNotExist();
    }

    @Test
    void aRetainedRowFollowsItsTopicOnTheBuiltInBroker() throws Exception {
        hub.settings("{\"Broker\": {\"Anonymous\": {\"Subscribe\": [\"rows/#\"]}}}")
                .write(FILE, MODEL.getBytes(UTF_8))
                .bridge("""
                        {"bridges": {"own": {"name": "own", "type": "MQTT", "enabled": true, "config": {
                          "Broker": "built-in", "Subscriptions": {"pumps": {
                            "Branch": "feature/v2", "Domain": "water", "Mode": "Type", "TypeUri": "urn:w:Pump",
                            "Topic": "rows/[instance.flow]/[instance.@name]", "Retain": true}}}}}}""")
                .start();
        hub.rest().publish("pumps/P1", "{\"flow\":1.5}");
        hub.rest().publish("pumps/P1", "{\"flow\":2.5}");
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(retainedRows()).hasSize(2).contains("rows/2.5/P1"));

        hub.kill();
        hub.write(FILE, MODEL.replace("pumps/{id}", "spares/{id}").getBytes(UTF_8))
                .start();
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() ->
                        assertThat(retainedRows()).singleElement().asString().endsWith("/Spare"));
    }

    /** The topics that a new subscriber is told of, ahead of a message that marks their end. */
    private List<String> retainedRows() throws Exception {
        try (Subscriber late = new Subscriber(hub.brokerPort(), "rows/#")) {
            hub.rest().publish("rows/end", "end");
            await().atMost(Duration.ofSeconds(30)).until(() -> late.texts().contains("end"));
            return late.received().stream()
                    .filter(Subscriber.Received::retained)
                    .map(Subscriber.Received::topic)
                    .toList();
        }
    }

    @Test
    void aMigratedBridgeFolderIsValid(@TempDir Path bridge) throws Exception {
        Files.writeString(bridge.resolve("settings.config"), "{\"Atlas\":{\"Host\":\"atlas\"}}");
        Files.writeString(bridge.resolve("bridge.config"), """
                { "bridges": { "brg_0a0b0c": { "name": "out", "type": "MQTT", "enabled": true, "config": {
                  "Host": "127.0.0.1", "Subscriptions": {
                    "pumps": { "Branch": "main", "Domain": "water", "Mode": "Type", "TypeUri": "urn:w:Pump", "Topic": "p/[instance.uri]" },
                    "tank": { "Branch": "main", "Domain": "water", "Mode": "InstanceProperty", "InstanceUri": "urn:w:T1",
                              "PropertyUri": "urn:w:level", "Topic": "tank" } } } } } }""");
        Files.writeString(bridge.resolve("pump.json"), """
                { "typeUri": "urn:w:Pump", "kind": "entity", "parentUri": "urn:w:Asset", "schema": [
                  { "name": "state", "uri": "urn:w:state", "typeUri": "xsd:integer", "kind": "scalar", "enumTypeUri": "urn:w:State" },
                  { "name": "flow", "uri": "urn:w:flow", "typeUri": "urn:w:Flow", "kind": "compound", "fields": [
                    { "name": "Timestamp", "typeUri": "xsd:dateTime", "kind": "scalar", "isTimeAxis": true },
                    { "name": "Value", "typeUri": "xsd:double", "kind": "scalar" },
                    { "name": "UOM", "typeUri": "xsd:string", "kind": "scalar" } ] } ] }""");

        Output migrated = hub.cli("migrate", bridge.toString());

        assertThat(migrated.exitCode()).as(migrated.err()).isZero();
        assertThat(migrated.out())
                .contains("give the instance urn:w:T1 its topic")
                .doesNotContain("error: config/model");
        assertThat(hub.home().resolve("config/model/main/water.json")).content().contains("urn:w:Flow");
        Output validated = hub.cli("validate");
        assertThat(validated.exitCode()).as(validated.out()).isZero();
    }
}
