package io.tagwell.launcher.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.launcher.framework.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/** The Maven project of a new plugin. */
public final class PluginProject {
    private static final int LONGEST_NAME = 100;
    private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w*(\\.[A-Za-z]\\w*)*");
    private static final Pattern RESERVED_PACKAGE = Pattern.compile("(java|io\\.tagwell)(\\..*)?");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    private final PluginKind kind;
    private final String type;
    private final String javaPackage;

    /**
     * @param javaPackage or null for the type in lower case
     * @throws IllegalArgumentException if a name will not do
     */
    public PluginProject(PluginKind kind, String type, @Nullable String javaPackage) {
        if (!isName(type)) {
            throw new IllegalArgumentException("--type must be like Acme.Lake: words of letters and digits that begin"
                    + " with a letter, with dots between them, and at most 100 characters in all.");
        }
        this.kind = kind;
        this.type = type;
        this.javaPackage = javaPackage != null ? javaPackage : type.toLowerCase(Locale.ROOT);
        if (!isName(this.javaPackage)
                || !SourceVersion.isName(this.javaPackage)
                || RESERVED_PACKAGE.matcher(this.javaPackage).matches()) {
            throw new IllegalArgumentException("The package cannot be " + this.javaPackage
                    + ". Give --package a Java package of your own in ASCII, such as com.acme.lake.");
        }
    }

    private static boolean isName(String text) {
        return text.length() <= LONGEST_NAME && NAME.matcher(text).matches();
    }

    /** The jar is named after it. */
    public String artifactId() {
        return type.toLowerCase(Locale.ROOT).replace('.', '-');
    }

    /** Writes into a folder that is new, or has only hidden files such as those of a fresh git repository. */
    public void writeTo(Path folder, Installation installation) throws IOException {
        Files.createDirectories(folder);
        try (Stream<Path> files = Files.list(folder)) {
            if (files.anyMatch(file -> !file.getFileName().toString().startsWith("."))) {
                throw new IOException(folder + " is not empty. Name a new folder.");
            }
        }
        Map<String, String> values = Map.of(
                "kind", kind.toString(),
                "type", type,
                "package", javaPackage,
                "class", className(),
                "artifact", artifactId(),
                "version", Installation.version(),
                "repository", addressInXml(installation.repository()),
                "usage", fill(kind + "/usage", Map.of("type", type)));
        String source = javaPackage.replace('.', '/') + "/" + className();
        write(folder.resolve("pom.xml"), fill("pom.xml", values));
        write(folder.resolve("bnd.bnd"), fill("bnd.bnd", values));
        write(folder.resolve("README.md"), fill("README.md", values));
        write(folder.resolve("src/main/java/" + source + ".java"), fill(kind + "/main", values));
        write(folder.resolve("src/test/java/" + source + "Test.java"), fill(kind + "/test", values));
        if (Files.notExists(folder.resolve(".gitignore"))) {
            write(folder.resolve(".gitignore"), "target/\n");
        }
    }

    /** The type's last word and the kind. The ending keeps it apart from every class that a template imports. */
    private String className() {
        String word = type.substring(type.lastIndexOf('.') + 1);
        return Character.toUpperCase(word.charAt(0)) + word.substring(1) + kind.classSuffix() + "Factory";
    }

    /** Not Path.toUri, which escapes letters beyond ASCII in a way that Maven 3.8 does not read back. */
    private static String addressInXml(Path folder) {
        return folder.toAbsolutePath().normalize().toFile().toURI().toString().replace("&", "&amp;");
    }

    private static String fill(String template, Map<String, String> values) throws IOException {
        try (InputStream in = requireNonNull(PluginProject.class.getResourceAsStream(template + ".txt"))) {
            return PLACEHOLDER
                    .matcher(new String(in.readAllBytes(), UTF_8))
                    .replaceAll(match -> Matcher.quoteReplacement(requireNonNull(values.get(match.group(1)))));
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    }
}
