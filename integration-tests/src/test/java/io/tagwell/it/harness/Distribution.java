package io.tagwell.it.harness;

import java.nio.file.Path;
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

    /** A command on the tests' own Java, free of any setting in the developer's environment. */
    public static ProcessBuilder command(Path script, Map<String, String> environment, String... args) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList());
        builder.environment()
                .keySet()
                .removeIf(name -> name.contains("__") || name.startsWith("TAGWELL_") || name.contains("JAVA_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        return builder;
    }
}
