package io.tagwell.launcher.framework;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The unpacked archive. Nothing is ever written to it. */
public record Installation(Path root) {
    /** The one that {@code bin/tagwell} started. */
    public static Installation current() throws IOException {
        String root = System.getProperty("tagwell.installation");
        if (root == null) {
            throw new IOException("The installation's folder is not known. Start Tagwell with bin/tagwell.");
        }
        return new Installation(Path.of(root));
    }

    public static String version() {
        try (InputStream in = requireNonNull(Installation.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The demo's come last, so that they stop first. */
    public List<Path> hostBundles(boolean withDemo) throws IOException {
        List<Path> bundles = new ArrayList<>(jarsIn(root.resolve("bundles")));
        if (withDemo) {
            bundles.addAll(jarsIn(root.resolve("demo")));
        }
        return bundles;
    }

    public List<Path> shippedPlugins() throws IOException {
        Path folder = root.resolve("plugins");
        return Files.exists(folder) ? jarsIn(folder) : List.of();
    }

    /** The Maven repository that plugins are built against. */
    public Path repository() {
        return root.resolve("repository");
    }

    private static List<Path> jarsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }
}
