package io.tagwell.launcher.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationTest {
    private static final String BRIDGE = """
            \uFEFF// Edited by hand
            { "Bridges": { "brg_0a0b0c": { "type": "MQTT", "config": { "Password": "secret", "subscriptions": {
              "pumps": { "Branch": "feature/v2", "Domain": "water", "Mode": "Type", "TypeUri": "urn:w:Pump",
                         "Topic": "out/[instance.site]/[instance.@name]/[instance.label]/[[instance.no]]",
                         "SourceColumns": { "Flow": "urn:w:flow.Data.Value", "At": "urn:w:flow.Data.Time" } },
              "one": { "Mode": "InstanceProperty", "InstanceUri": "urn:w:P1", "PropertyUri": "urn:w:state" },
            } } } } }
            """;
    private static final String DESCRIPTIONS = """
            {"typeUri":"urn:w:Asset","kind":"entity","generation":3,
             "schema":[{"name":"site","uri":"urn:w:site","typeUri":"xsd:string","kind":"scalar"}]}
            {"typeUri":"urn:w:Pump","label":"Pump","kind":"entity","parentUri":"urn:w:Asset","generation":3,"schema":[
              {"name":"site","uri":"urn:w:site","typeUri":"xsd:string","kind":"scalar"},
              {"name":"state","uri":"urn:w:state","typeUri":"xsd:integer","kind":"scalar","enumTypeUri":"urn:w:State"},
              {"name":"flow","uri":"urn:w:flow","typeUri":"urn:w:Flow","kind":"compound","fields":[
                {"name":"At","typeUri":"xsd:dateTime","kind":"scalar","isTimeAxis":true},
                {"name":"Value","typeUri":"xsd:double","kind":"scalar"},
                {"name":"UOM","typeUri":"xsd:string","kind":"scalar"}]}]}
            [{"typeUri":"urn:w:State","kind":"enum","schema":[],"enumType":{"keyType":"xsd:int","members":[{"key":"0","name":"Off"}]}},
             {"typeUri":"urn:w:Gone","kind":"entity","schema":[],"generation":9,"deleted":true},
             {"typeUri":"urn:w:Gone","kind":"entity","schema":[],"generation":8,"deleted":false}]
            """;

    @TempDir
    Path folder;

    @TempDir
    Path home;

    private static void save(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private JsonNode model(String world) throws IOException {
        return LenientJson.object(home.resolve("config/model/" + world + ".json"));
    }

    private static JsonNode json(String text) throws IOException {
        return LenientJson.MAPPER.readTree(text.replace('\'', '"'));
    }

    @BeforeEach
    void saveBridge() throws IOException {
        save(folder.resolve("Config/bridge.config"), BRIDGE);
        save(folder.resolve("Settings/settings.config"), "{\"Queue\":{\"ChannelCapacity\":9}}");
    }

    @Test
    void takesTheTwoFilesAsTheyAreAndMakesAModelOfWhatSubscriptionsName() throws IOException {
        Report report = Migration.run(folder, home);

        assertThat(home.resolve("config/bridge.config")).hasSameBinaryContentAs(folder.resolve("Config/bridge.config"));
        assertThat(Files.getPosixFilePermissions(home.resolve("config/bridge.config")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(home.resolve("config/settings.config")).content().contains("ChannelCapacity");
        assertThat(model("feature/v2/water").path("types")).isEqualTo(json("""
                [{'uri':'urn:w:Pump','properties':[{'uri':'urn:w:flow','type':'urn:w:Pump-flow'},{'uri':'urn:w:site','type':'xsd:anyType'}]},
                 {'uri':'urn:w:Pump-flow','kind':'compound','fields':[{'name':'Data','type':'urn:w:Pump-flow-Data'}]},
                 {'uri':'urn:w:Pump-flow-Data','kind':'compound','fields':[
                   {'name':'Value','type':'xsd:anyType','from':'value'},{'name':'Time','type':'xsd:dateTime','from':'time'}]}]"""));
        assertThat(model("main/default").path("instances"))
                .isEqualTo(json("[{'uri':'urn:w:P1','type':'urn:w:P1-type','topic':null}]"));
        assertThat(String.join("\n", report.todo()))
                .contains(
                        "give the instance urn:w:P1 its topic",
                        "list the instances of urn:w:Pump",
                        "complete the type urn:w:Pump")
                .doesNotContain("secret");
    }

    @Test
    void takesTypesFromTheNewestDescriptions() throws IOException {
        save(folder.resolve("saved/types.jsonl"), DESCRIPTIONS);

        Report report = Migration.run(folder, home);

        assertThat(model("main/default")).isEqualTo(json("""
                {'types':[
                  {'uri':'urn:w:Asset','properties':[{'uri':'urn:w:site','type':'xsd:string'}]},
                  {'uri':'urn:w:Pump','label':'Pump','parentUri':'urn:w:Asset',
                   'properties':[{'uri':'urn:w:state','type':'urn:w:State'},{'uri':'urn:w:flow','type':'urn:w:Flow'}]},
                  {'uri':'urn:w:State','kind':'enum','keyType':'xsd:int','members':[{'key':'0','name':'Off'}]},
                  {'uri':'urn:w:Flow','kind':'compound','fields':[{'name':'At','type':'xsd:dateTime','from':'time','isTimeAxis':true},
                    {'name':'Value','type':'xsd:double','from':'value'},{'name':'UOM','type':'xsd:string','constant':null}]}],
                 'instances':[{'uri':'urn:w:P1','type':'urn:w:Pump','topic':null}],'patterns':[]}"""));
        assertThat(String.join("\n", report.todo()))
                .contains("the field UOM of urn:w:Flow")
                .doesNotContain("complete the type");
    }

    @Test
    void replacesWhatAFirstStartMadeAndNothingElse() throws IOException {
        save(
                home.resolve("config/bridge.config"),
                "// A saved change is read at once.\n{\n  \"brokers\": {},\n  \"sources\": {},\n  \"bridges\": {}\n}\n");
        save(home.resolve("config/settings.config"), "{ /* \"Http\": {} */ }");
        save(home.resolve("config/model/main/default.json"), "{\"types\":[]}");
        save(home.resolve("config/model/main/default.json.migrated"), "half merged");

        Report first = Migration.run(folder, home);
        Report again = Migration.run(folder, home);

        assertThat(home.resolve("config/bridge.config")).content().contains("brg_0a0b0c");
        assertThat(home.resolve("config/settings.config")).hasContent("{ /* \"Http\": {} */ }");
        assertThat(home.resolve("config/model/main/default.json")).hasContent("{\"types\":[]}");
        assertThat(home.resolve("config/model/main/default.json.migrated")).hasContent("half merged");
        assertThat(String.join("\n", first.todo())).contains("settings.config.migrated", "default.json.migrated-2");
        assertThat(again.done()).hasSize(4).allMatch(line -> line.endsWith("is there already."));
    }

    @Test
    void aWorldThatCannotNameAFileGetsNone() throws IOException {
        save(folder.resolve("Config/bridge.config"), BRIDGE.replace("feature/v2", "../../.."));

        Report report = Migration.run(folder, home);

        assertThat(report.done()).noneMatch(line -> line.contains("water"));
        assertThat(report.todo()).anyMatch(line -> line.contains("the subscription pumps of brg_0a0b0c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"Bridges": []}              | from before Timebase 2.0
            {"bridges": {"a": secret}}   | see line 1
            {}                           | has no bridges map
            [1]                          | must hold one JSON object
            """)
    void aBridgeFileThatCannotBeReadLeavesTheHomeUntouched(String text, String cause) throws IOException {
        save(folder.resolve("Config/bridge.config"), text);

        assertThatThrownBy(() -> Migration.run(folder, home))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
        assertThat(home).isEmptyDirectory();
    }
}
