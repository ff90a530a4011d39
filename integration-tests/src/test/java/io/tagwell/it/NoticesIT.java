package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The SBOM and the notices, against what the installation really holds. */
class NoticesIT {
    /** Those whose terms the notices are known to meet. */
    private static final Set<String> LICENCES = Set.of(
            "Apache-2.0",
            "BSD-2-Clause",
            "BSD-3-Clause",
            "EPL-2.0",
            "ISC",
            "LGPL-2.1-or-later",
            "MIT",
            "MPL-2.0",
            "OFL-1.1");

    private static final List<JsonNode> COMPONENTS = new ArrayList<>();
    private static String notices;

    @BeforeAll
    static void read() throws IOException {
        notices = Files.readString(Distribution.FOLDER.resolve("THIRD-PARTY.txt"));
        Json.parse(Files.readString(Distribution.FOLDER.resolve("sbom.cdx.json")))
                .path("components")
                .forEach(COMPONENTS::add);
    }

    @Test
    void theSbomListsExactlyTheJarsOfOthers() throws IOException {
        Set<String> shipped = new TreeSet<>();
        for (String file : Distribution.filesIn(Distribution.FOLDER)) {
            if (file.endsWith(".jar")) {
                shipped.add(file);
                try (ZipFile jar = new ZipFile(Distribution.FOLDER.resolve(file).toFile())) {
                    jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".jar"))
                            .forEach(shipped::add);
                }
            }
        }
        assertThat(COMPONENTS.stream()
                        .filter(each -> text(each, "purl").startsWith("pkg:maven/"))
                        .map(each -> text(each, "name") + "-" + text(each, "version") + ".jar"))
                .as("the jars of the groups in host/distribution/src/main/licenses/libraries.txt")
                .hasSameElementsAs(shipped.stream()
                        .map(file -> Path.of(file).getFileName().toString())
                        .filter(name -> !name.startsWith("tagwell-"))
                        .toList());
    }

    @Test
    void theSbomListsWhatViteBundledAndTheFont() throws IOException {
        List<String> bundled = Pattern.compile("(?m)^## (\\S+) - (\\S+)")
                .matcher(Files.readString(Distribution.FOLDER.resolve("console/licenses.md")))
                .results()
                .map(match -> "pkg:npm/" + match.group(1).replace("@", "%40") + "@" + match.group(2))
                .toList();
        assertThat(bundled).isNotEmpty();
        assertThat(COMPONENTS.stream().map(each -> text(each, "purl")))
                .containsAll(bundled)
                .anyMatch(purl -> purl.startsWith("pkg:npm/%40fontsource-variable/inter@"));
    }

    @Test
    void theNoticesNameEachAndGiveTheLicencesTexts() {
        for (JsonNode component : COMPONENTS) {
            String licence = component.at("/licenses/0/expression").asText();
            assertThat(licence.split(" AND ")).as(text(component, "purl")).isSubsetOf(LICENCES);
            assertThat(notices)
                    .contains(text(component, "name") + " " + text(component, "version") + "\n    Licence: " + licence);
        }
        assertThat(notices)
                .contains(
                        "Eclipse Public License - v 2.0",
                        "GNU LESSER GENERAL PUBLIC LICENSE",
                        "Mozilla Public License Version 2.0",
                        "The Inter Project Authors",
                        "SIL OPEN FONT LICENSE",
                        "This product includes software developed at");
    }

    private static String text(JsonNode component, String key) {
        return component.required(key).asText();
    }
}
