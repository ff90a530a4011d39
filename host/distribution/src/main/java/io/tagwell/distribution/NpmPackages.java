package io.tagwell.distribution;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the console is built from, by its lock file. Vite's own list lacks the font, which only a style sheet names. */
final class NpmPackages {
    private static final String FOLDER = "node_modules/";

    private NpmPackages() {}

    static List<Library> of(Path console) throws IOException {
        JsonNode lock =
                new ObjectMapper().readTree(console.resolve("package-lock.json").toFile());
        List<Library> libraries = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : lock.path("packages").properties()) {
            String path = entry.getKey();
            JsonNode locked = entry.getValue();
            if (!path.isEmpty() && !locked.path("dev").asBoolean()) {
                String name = path.substring(path.lastIndexOf(FOLDER) + FOLDER.length());
                int slash = name.indexOf('/');
                libraries.add(new Library(
                        "npm",
                        name.substring(0, Math.max(slash, 0)),
                        name.substring(slash + 1),
                        locked.required("version").asText(),
                        locked.required("license").asText(),
                        "",
                        List.of("console/"),
                        notices(console.resolve(path))));
            }
        }
        return libraries;
    }

    private static List<String> notices(Path folder) throws IOException {
        List<String> texts = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "{LICEN,licen,NOTICE}*")) {
            for (Path file : files) {
                texts.add(Files.readString(file));
            }
        }
        return texts.stream().sorted().toList();
    }
}
