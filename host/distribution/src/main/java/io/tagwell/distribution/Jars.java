package io.tagwell.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds the installation's jars, and those inside them. Many do not name their group: Maven's repository does. */
final class Jars {
    private static final Pattern NOTICE =
            Pattern.compile("(?i)(.*/)?([\\w-]*(licen[cs]e|notice)[\\w-]*(\\.(txt|md|markdown))?)");
    private static final Pattern VERSION_START = Pattern.compile("-(?=\\d)");

    private record Group(String id, String licence, String owner) {}

    private final List<Group> groups;
    private final Path repository;

    Jars(Path table, Path repository) throws IOException {
        this.groups = Files.readAllLines(table).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" \\| ", 3))
                .map(cells -> new Group(cells[0], cells[1], cells[2]))
                .toList();
        this.repository = repository;
    }

    List<Library> in(Path installation) throws IOException {
        List<Library> libraries = new ArrayList<>();
        for (Map.Entry<String, List<String>> jar :
                placesByFileName(installation).entrySet()) {
            if (!jar.getKey().startsWith("tagwell-")) {
                identify(jar.getKey(), jar.getValue().stream().sorted().toList())
                        .ifPresentOrElse(
                                libraries::add,
                                () -> System.err.println("[WARNING] " + jar.getKey() + " has no notice: add its group"
                                        + " to host/distribution/src/main/licenses/libraries.txt"));
            }
        }
        return libraries;
    }

    private static Map<String, List<String>> placesByFileName(Path installation) throws IOException {
        Map<String, List<String>> places = new TreeMap<>();
        try (Stream<Path> files = Files.walk(installation, 2)) {
            for (Path jar :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                String place = installation.relativize(jar).toString().replace(File.separatorChar, '/');
                List<String> names = new ArrayList<>(List.of(place));
                try (ZipFile zip = new ZipFile(jar.toFile())) {
                    zip.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".jar"))
                            .forEach(names::add);
                }
                for (String name : names) {
                    places.computeIfAbsent(name.substring(name.lastIndexOf('/') + 1), key -> new ArrayList<>())
                            .add(place);
                }
            }
        }
        return places;
    }

    private Optional<Library> identify(String fileName, List<String> places) throws IOException {
        for (Matcher dash = VERSION_START.matcher(fileName); dash.find(); ) {
            String name = fileName.substring(0, dash.start());
            String version = fileName.substring(dash.end(), fileName.length() - ".jar".length());
            for (Group group : groups) {
                Path jar = repository.resolve(Path.of(group.id().replace('.', '/'), name, version, fileName));
                if (Files.exists(jar)) {
                    return Optional.of(new Library(
                            "maven", group.id(), name, version, group.licence(), group.owner(), places, notices(jar)));
                }
            }
        }
        return Optional.empty();
    }

    private static List<String> notices(Path jar) throws IOException {
        List<String> texts = new ArrayList<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.getName().endsWith(".class")
                        && NOTICE.matcher(entry.getName()).matches()) {
                    texts.add(new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
                }
            }
        }
        return texts;
    }
}
