package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.model.live.ModelFiles;
import io.tagwell.engine.model.view.KnownInstances;
import io.tagwell.engine.model.view.Proposal;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelFilesTest {
    private static final WorldId PLANT = new WorldId("feature/v2", "plant");

    private final Rig rig = new Rig(3);

    @TempDir
    Path home;

    private ModelFiles files;

    @BeforeEach
    void start() throws IOException {
        rig.start();
        open();
    }

    private void open() {
        files = ModelFiles.open(
                home,
                new LocalDisk(),
                rig.engine.models(),
                (kind, severity, subject, message) -> rig.events.add(message));
    }

    private void restart() throws IOException {
        files.close();
        rig.restart();
        open();
    }

    @AfterEach
    void stop() throws IOException {
        files.close();
        rig.close();
    }

    private void save(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.writeString(home.resolve(name), text);
    }

    private String inForce() throws IOException {
        return rig.engine
                .models()
                .current(PLANT)
                .map(world -> world.generation() + " " + world.types())
                .orElse("none");
    }

    @Test
    void followsAFileThatIsSavedBrokenMendedAndDeleted() throws Exception {
        files.watch();
        save(PLANT.file(), "{\"types\":[{\"uri\":\"a\"}]}");
        eventually(() -> inForce().equals("1 [a]"));

        save(PLANT.file(), "{\"types\":[{\"uri\":\"b\",\"parentUri\":\"b\"}]}");
        eventually(() -> !files.warnings().isEmpty());
        assertThat(files.warnings())
                .singleElement()
                .asString()
                .contains("config/model/feature/v2/plant.json", "generation 1 stays in force", "b → b");

        save(PLANT.file(), "{\"types\":[{\"uri\":\"b\"}]}");
        eventually(() -> inForce().equals("2 [b]") && files.warnings().isEmpty());

        Files.delete(home.resolve(PLANT.file()));
        eventually(() -> inForce().equals("none"));
    }

    @Test
    void aStartTakesWhatChangedWhileTheHubWasDown() throws Exception {
        files.write(PLANT, "{\"types\":[{\"uri\":\"a\"}]}".getBytes(UTF_8));
        save(PLANT.file(), "// Only the layout is new.\n{ \"types\": [ { \"uri\": \"a\" }, ] }");
        restart();
        assertThat(inForce()).isEqualTo("1 [a]");

        save(PLANT.file(), "{\"types\":");
        restart();
        assertThat(inForce()).isEqualTo("1 [a]");
        assertThat(files.faults().get(PLANT)).extracting(Problem::path).containsExactly("line 1, column 10");

        save(PLANT.file(), "{\"types\":[{\"uri\":\"b\"}]}");
        restart();
        assertThat(inForce()).isEqualTo("2 [b]");

        rig.engine.models().put(WorldId.SPARKPLUG, new ObjectMapper().createObjectNode());
        Files.delete(home.resolve(PLANT.file()));
        restart();
        assertThat(rig.engine.models().inForce()).extracting(ModelChange::world).containsExactly(WorldId.SPARKPLUG);
    }

    @Test
    void validateNamesFaultyAndMisplacedFilesAndPassesOverAnEditorsOwn() throws Exception {
        for (String name : List.of(
                "plant.json",
                "main/a.json.txt",
                "main/sparkplug.json",
                "main/good.json",
                "main/.#good.json",
                "main/good.json~",
                ".git/x/y.json")) {
            save("config/model/" + name, "{}");
        }
        save("config/model/main/bad.json", "{\"typs\":[]}");

        assertThat(ModelFiles.validate(home))
                .extracting(finding -> finding.file().substring("config/model/".length()))
                .containsExactly("main/a.json.txt", "main/sparkplug.json", "plant.json", "main/bad.json");
    }

    @Test
    void aProposalCompilesAndItsInstancesArePagedWithTheirValues() throws Exception {
        rig.publish(
                "site/hall1/ovens/O1",
                "{\"temp\":180,\"door\":{\"open\":false},\"a:b c\":\"x\",\"count\":9007199254740993,\"mixed\":1}");
        rig.publish("site/hall1/ovens/O2", "{\"temp\":175.5,\"mixed\":\"one\",\"never\":null}");
        rig.publish("site/hall2/ovens/O1", "{\"temp\":20}");
        rig.publish("site/clock", "1");

        Proposal proposal = Proposal.of(rig.engine.series(), TopicFilter.parse("site/#"), null)
                .orElseThrow();
        World world = rig.engine.models().put(PLANT, proposal.model());

        assertThat(List.of(proposal.topics(), proposal.skipped())).containsExactly(3, 1);
        assertThat(proposal.model().at("/patterns/0/topic").asText()).isEqualTo("site/{level2}/ovens/{id}");
        assertThat(world.type("urn:plant:Ovens").leaves())
                .extracting(leaf -> leaf.field() + " " + leaf.type().uri())
                .containsExactly(
                        "temp xsd:double",
                        "door.open xsd:boolean",
                        "a:b c xsd:string",
                        "count xsd:long",
                        "mixed xsd:anyType",
                        "never xsd:anyType");
        KnownInstances known = new KnownInstances(world, rig.engine.series());
        List<KnownInstances.Entry> first = known.page(any -> true, "", 2);
        List<KnownInstances.Entry> rest = known.page(any -> true, first.get(1).place(), 2);
        assertThat(Stream.concat(first.stream(), rest.stream()).map(KnownInstances.Entry::instance))
                .extracting(oven -> oven.uri() + " "
                        + known.cell(oven, oven.type().leaves().get(0)).value())
                .containsExactly("urn:plant:hall1:O1 180.0", "urn:plant:hall1:O2 175.5", "urn:plant:hall2:O1 20.0");
    }
}
