package io.tagwell.launcher.migrate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Bridge folder holds.
 *
 * @param descriptions the newest of each type that has not been deleted, by URI
 */
record BridgeFolder(Path bridge, @Nullable Path settings, Map<String, JsonNode> descriptions) {
    static final String BRIDGE = "bridge.config";
    static final String SETTINGS = "settings.config";

    private static final int MAX_DEPTH = 6;
    private static final Pattern JSON_FILE =
            Pattern.compile(".*\\.(json|jsonl|ndjson)(\\.txt)?", Pattern.CASE_INSENSITIVE);

    /** @param home left out of the search, should it lie within the folder */
    static BridgeFolder read(Path folder, Path home, Report report) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("There is no folder at " + folder + ".");
        }
        List<Path> files = files(folder, home, report);
        Path bridge = nearest(files, BRIDGE)
                .orElseThrow(() -> new IOException("There is no " + BRIDGE + " in " + folder
                        + ". Name Bridge's data folder, the one that has Config and Settings in it."));
        Map<String, JsonNode> descriptions = new TreeMap<>();
        for (Path file : files) {
            if (JSON_FILE.matcher(String.valueOf(file.getFileName())).matches()) {
                readDescriptions(file, descriptions, report);
            }
        }
        descriptions
                .values()
                .removeIf(
                        description -> LenientJson.child(description, "deleted").asBoolean());
        return new BridgeFolder(bridge, nearest(files, SETTINGS).orElse(null), descriptions);
    }

    private static List<Path> files(Path folder, Path home, Report report) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path within, BasicFileAttributes attributes) {
                boolean other = within.equals(home)
                        || within.equals(home.resolve("config"))
                        || String.valueOf(within.getFileName()).startsWith(".");
                return other && !within.equals(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()
                        && !String.valueOf(file.getFileName()).startsWith(".")) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) {
                report.todo("Nothing was taken from " + file + ", which cannot be read.");
                return FileVisitResult.CONTINUE;
            }
        });
        files.sort(Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()));
        return files;
    }

    /** Bridge's own place for the file decides among several, and otherwise nothing does. */
    private static Optional<Path> nearest(List<Path> files, String name) throws IOException {
        String ownFolder = name.equals(BRIDGE) ? "Config" : "Settings";
        List<Path> named = files.stream().filter(file -> isNamed(file, name)).toList();
        List<Path> nearest = named.stream()
                .filter(file -> file.getNameCount() == named.get(0).getNameCount())
                .toList();
        List<Path> inPlace = nearest.stream()
                .filter(file -> isNamed(requireNonNull(file.getParent()), ownFolder))
                .toList();
        if (nearest.size() > 1 && inPlace.size() != 1) {
            throw new IOException("There is more than one " + name + ": " + nearest.get(0) + " and " + nearest.get(1)
                    + ". Name the folder of one Bridge.");
        }
        return (inPlace.isEmpty() ? nearest : inPlace).stream().findFirst();
    }

    private static boolean isNamed(Path path, String name) {
        return String.valueOf(path.getFileName()).equalsIgnoreCase(name);
    }

    /** A file holds one description, a list of them, or one after another as a subscriber saves them. */
    private static void readDescriptions(Path file, Map<String, JsonNode> newest, Report report) {
        List<JsonNode> values;
        try {
            values = LenientJson.values(file);
        } catch (IOException e) {
            report.todo("Mend this file and migrate again, if it holds type descriptions. " + Causes.of(e));
            return;
        }
        values.stream()
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(value -> !LenientJson.text(value, "typeUri").isEmpty()
                        && LenientJson.child(value, "schema").isArray())
                .forEach(found ->
                        newest.merge(LenientJson.text(found, "typeUri"), found, (a, b) -> newer(a, b, report)));
    }

    private static JsonNode newer(JsonNode a, JsonNode b, Report report) {
        JsonNode newer = LenientJson.child(b, "generation").asLong()
                        >= LenientJson.child(a, "generation").asLong()
                ? b
                : a;
        if (!LenientJson.child(a, "schema").equals(LenientJson.child(b, "schema"))) {
            report.todo("Check the type " + LenientJson.text(a, "typeUri")
                    + " in each world: its descriptions differ, and the one with the highest generation was used.");
        }
        return newer;
    }
}
