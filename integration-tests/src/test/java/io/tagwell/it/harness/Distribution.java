package io.tagwell.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where the build has left what is tested. */
public final class Distribution {
    public static final Path CHECKOUT = Path.of(System.getProperty("tagwell.checkout", ".."))
            .toAbsolutePath()
            .normalize();
    public static final Path FOLDER = CHECKOUT.resolve("host/distribution/target/tagwell");
    public static final Path SCRIPT = FOLDER.resolve("bin/tagwell");

    private Distribution() {}

    /** A shipped plugin, such as {@code mqtt}. */
    public static Path plugin(String name) {
        return FOLDER.resolve("plugins/tagwell-plugin-" + name + ".jar");
    }

    /** The archive or the Debian package, by its ending. */
    public static Path packed(String ending) throws IOException {
        try (Stream<Path> files = Files.list(FOLDER.getParent())) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchFileException("The build has left no " + ending));
        }
    }

    /** The files of an installation, by their paths from it, without a home that someone has made there. */
    public static List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .filter(name -> !name.startsWith("var"))
                    .sorted()
                    .toList();
        }
    }

    /** A command on the tests' own Java, free of any setting in the developer's environment. */
    public static ProcessBuilder command(Path script, Map<String, String> environment, String... args) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList());
        builder.environment()
                .keySet()
                .removeIf(name -> name.contains("__") || name.startsWith("TAGWELL_") || name.contains("JAVA_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        builder.environment()
                .merge("JAVA_OPTS", System.getProperty("tagwell.javaOptions", ""), (own, all) -> all + " " + own);
        return builder;
    }
}
