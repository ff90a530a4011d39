package io.tagwell.it.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Output;
import io.tagwell.it.manual.BlockList.Entry;
import io.tagwell.it.manual.BlockList.Use;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's commands run, its configurations load, its tables match the plugins, and its links lead somewhere. */
class ManualIT {
    private static final String REWRITE = "tagwell.rewriteTables";
    private static final String NEXT_BLOCK = "=== next block: ";

    @TempDir
    static Path folder;

    private static Hub hub;
    private static Terminal terminal;
    private static List<Page> pages;
    private static List<Block> blocks;
    private static BlockList listed;

    @BeforeAll
    static void start() throws IOException {
        pages = Page.all();
        blocks = pages.stream().flatMap(page -> page.blocks().stream()).toList();
        listed = new BlockList(blocks);
        hub = Hub.create();
        terminal = new Terminal(hub.start(), folder);
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    @Test
    void everyBlockIsTriedOrHasAReasonWhyNot() {
        assertThat(listed.faults())
                .as("Mend integration-tests/src/test/resources/io/tagwell/it/manual/blocks.txt")
                .isEmpty();
    }

    @Test
    void theCommandsRunAndPrintWhatIsShown() throws Exception {
        List<Entry> steps = listed.with(Use.RUN, Use.REPLY);
        StringBuilder script = new StringBuilder(listed.with(Use.PRELUDE).stream()
                .map(entry -> entry.block().text())
                .collect(joining()));
        for (Entry step : listed.with(Use.RUN)) {
            script.append("echo '" + NEXT_BLOCK + step.block() + "'\n")
                    .append(step.block().text());
        }
        Output output = terminal.run(script.toString());
        String[] printed = output.out().split(NEXT_BLOCK, -1);
        assertThat(output.exitCode())
                .as("The exit code of %s%s", printed[printed.length - 1], output.err())
                .isZero();

        int ran = 0;
        for (Entry step : steps) {
            if (step.use() == Use.RUN) {
                ran++;
                assertThat(printed[ran]).startsWith(step.block().toString()).contains(step.detail());
            } else {
                assertThat(printed[ran].replace("\" :", "\":"))
                        .as("The reply shown at %s", step.block())
                        .contains(quotedKeys(Json.parse(step.block().text())));
            }
        }
        assertThat(ran).isPositive();
    }

    @Test
    void theConfigurationsAreValid() throws Exception {
        Configurations.write(blocks, folder.resolve("examples"));
        assertValid("tagwell validate --home examples");
    }

    @Test
    void theVariablesFitTheirPagesConfiguration() throws Exception {
        assertThat(listed.with(Use.ENVIRONMENT)).isNotEmpty();
        for (Entry entry : listed.with(Use.ENVIRONMENT)) {
            String page = entry.block().page();
            Path home = Files.createTempDirectory(folder, "variables");
            Configurations.write(
                    blocks.stream().filter(block -> block.page().equals(page)).toList(), home);
            assertValid("set -a\n" + entry.block().text() + "tagwell validate --home " + home.getFileName());
        }
    }

    @Test
    void theTablesOfSettingsAreThoseOfThePlugins() throws IOException {
        SettingsTables tables = new SettingsTables(hub.rest().get("/api/types"));
        List<String> stale = new ArrayList<>();
        for (Page page : pages) {
            String fresh = tables.refresh(page.text());
            if (fresh.equals(page.text())) {
                continue;
            }
            if (Boolean.getBoolean(REWRITE)) {
                Files.writeString(page.file(), fresh);
            } else {
                stale.add(page.name());
            }
        }
        assertThat(stale)
                .as("Stale tables. To rewrite them: mvn -Dquick verify -Dtest=none -Dit.test=ManualIT -D" + REWRITE)
                .isEmpty();
        assertThat(tables.missing())
                .as("Tables that no page has. Add <!-- settings: … --> and <!-- end --> for each")
                .isEmpty();
    }

    @Test
    void everySettingOfTheHubIsNamed() {
        String manual = pages.stream().map(Page::text).collect(joining());
        assertThat(hub.rest().get("/api/types").path("settings").findValuesAsText("key"))
                .isNotEmpty()
                .filteredOn(key -> !manual.contains(key + "`") && !manual.contains("`" + key + ":"))
                .isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhereAndEveryPageIsLinked() {
        List<String> broken = new ArrayList<>();
        Set<Path> linked = new HashSet<>();
        for (Page page : pages) {
            for (String link : page.relativeLinks()) {
                String[] parts = link.split("#", 2);
                Path file = parts[0].isEmpty()
                        ? page.file()
                        : page.file().resolveSibling(parts[0]).normalize();
                if (!Files.exists(file) || (parts.length == 2 && !hasAnchor(file, parts[1]))) {
                    broken.add(page.name() + " -> " + link);
                }
                if (!file.equals(page.file())) {
                    linked.add(file);
                }
            }
        }
        assertThat(broken).as("Broken links").isEmpty();
        assertThat(pages.stream()
                        .filter(page -> !linked.contains(page.file()))
                        .map(Page::name)
                        .filter(name -> name.startsWith("docs/")))
                .as("Pages that nothing links to")
                .isEmpty();
    }

    private static boolean hasAnchor(Path file, String anchor) {
        return pages.stream()
                .anyMatch(page -> page.file().equals(file) && page.anchors().contains(anchor));
    }

    private static void assertValid(String script) throws IOException, InterruptedException {
        Output output = terminal.run(script);
        assertThat(output.exitCode()).as(output.out() + output.err()).isZero();
        assertThat(output.out()).doesNotContainIgnoringCase("warning:");
    }

    private static List<String> quotedKeys(JsonNode json) {
        List<String> keys = new ArrayList<>();
        json.fieldNames().forEachRemaining(key -> keys.add("\"" + key + "\":"));
        json.forEach(child -> keys.addAll(quotedKeys(child)));
        return keys;
    }
}
