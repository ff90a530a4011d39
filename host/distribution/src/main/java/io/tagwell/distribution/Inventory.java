package io.tagwell.distribution;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes {@code THIRD-PARTY.txt} and {@code sbom.cdx.json} into the assembled installation. */
public final class Inventory {
    private static final String RULE = "=".repeat(100);

    private Inventory() {}

    /** Takes this module's folder, Maven's local repository, and Tagwell's version. */
    public static void main(String[] args) throws IOException {
        Path module = Path.of(args[0]);
        Path installation = module.resolve("target/tagwell");
        Path licences = module.resolve("src/main/licenses");
        List<Library> libraries =
                new ArrayList<>(new Jars(licences.resolve("libraries.txt"), Path.of(args[1])).in(installation));
        libraries.addAll(NpmPackages.of(module.resolveSibling("console")));
        Files.writeString(installation.resolve("THIRD-PARTY.txt"), notices(libraries, licences));
        Files.writeString(
                installation.resolve("sbom.cdx.json"), sbom(libraries, args[2]).toPrettyString() + "\n");
    }

    private static String notices(List<Library> libraries, Path licences) throws IOException {
        StringBuilder out = new StringBuilder("""
                Tagwell is under the Apache License 2.0, which is in LICENSE. It ships the works below, each under its own
                licence. The jars are unchanged and may be replaced: those inside a bundle are in its lib/ folder. The
                source of each is published under the same name and version, on Maven Central or npm.

                """);
        Map<String, List<String>> usersByText = new LinkedHashMap<>();
        for (Library library : libraries) {
            out.append(library.title()).append("\n    Licence: ").append(library.licence());
            if (!library.owner().isEmpty()) {
                out.append("\n    Copyright: ").append(library.owner());
            }
            out.append("\n    In: ").append(String.join(", ", library.places())).append('\n');
            List<String> texts = new ArrayList<>(library.notices());
            for (String licence : library.licence().split(" AND ")) {
                Path standard = licences.resolve(licence + ".txt");
                if (library.notices().isEmpty() && Files.exists(standard)) {
                    texts.add(Files.readString(standard));
                }
            }
            texts.stream()
                    .map(text -> text.replace("\r\n", "\n").stripTrailing())
                    .distinct()
                    .forEach(text -> usersByText
                            .computeIfAbsent(text, key -> new ArrayList<>())
                            .add(library.title()));
        }
        usersByText.forEach(
                (text, users) -> out.append(String.join("\n", "", RULE, String.join("\n", users), RULE, "", text, "")));
        return out.toString();
    }

    /** CycloneDX 1.6, with no time or serial number, so that the same sources give the same file. */
    private static ObjectNode sbom(List<Library> libraries, String version) {
        ObjectNode bom = JsonNodeFactory.instance
                .objectNode()
                .put("bomFormat", "CycloneDX")
                .put("specVersion", "1.6")
                .put("version", 1);
        ObjectNode product = bom.putObject("metadata")
                .putObject("component")
                .put("type", "application")
                .put("bom-ref", "tagwell")
                .put("name", "tagwell")
                .put("version", version);
        product.putArray("licenses").addObject().put("expression", "Apache-2.0");
        ArrayNode components = bom.putArray("components");
        ArrayNode used =
                bom.putArray("dependencies").addObject().put("ref", "tagwell").putArray("dependsOn");
        for (Library library : libraries) {
            ObjectNode component = components.addObject().put("type", "library").put("bom-ref", library.purl());
            if (!library.group().isEmpty()) {
                component.put("group", library.group());
            }
            component.put("name", library.name()).put("version", library.version());
            component.put("purl", library.purl());
            component.putArray("licenses").addObject().put("expression", library.licence());
            ArrayNode occurrences = component.putObject("evidence").putArray("occurrences");
            library.places().forEach(place -> occurrences.addObject().put("location", place));
            used.add(library.purl());
        }
        return bom;
    }
}
