package io.tagwell.api.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails the build when the API changes and the {@code @Version} of its package does not say so. */
class BaselineTest {
    private static final Path RECORDED = Path.of("baseline");
    private static final String RECORD = "tagwell.recordBaseline";

    @TempDir
    private Path temporary;

    @Test
    void everyChangeIsVersionedAndRecorded() throws Exception {
        SortedMap<String, String> built = Signatures.of(Path.of("target/classes"));
        assertThat(Signatures.unversionedChanges(recorded().values(), built.values()))
                .as("packages whose @Version is too low")
                .isEmpty();
        if (Boolean.getBoolean(RECORD)) {
            for (Map.Entry<String, String> each : built.entrySet()) {
                Files.writeString(RECORDED.resolve(each.getKey() + ".txt"), each.getValue());
            }
        }
        // Left behind, the baseline would let a second change pass under the version of the first.
        SortedMap<String, String> recorded = recorded();
        assertThat(Stream.concat(built.keySet().stream(), recorded.keySet().stream())
                        .distinct()
                        .filter(name -> !built.getOrDefault(name, "").equals(recorded.get(name))))
                .as("packages that differ from plugin-api/baseline: run mvn test -pl plugin-api -D" + RECORD + "=true")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ConsumerType, void a(); void b();,           1.0.0, 2.0.0",
        "ConsumerType, void a(); void b();,           1.1.0, 2.0.0",
        "ProviderType, void a(); void b();,           1.0.0, 1.1.0",
        "ProviderType, int a();,                      1.1.0, 2.0.0",
        "ProviderType, '',                            1.1.0, 2.0.0",
        "ConsumerType, void a(); default void b() {}, 1.0.0, 1.1.0"
    })
    void aChangeNeedsTheVersionThatBndAsksFor(String role, String members, String tooLow, String enough)
            throws Exception {
        Collection<String> older = compile(role, "void a();", "1.0.0");
        assertThat(Signatures.unversionedChanges(older, compile(role, members, tooLow)))
                .singleElement()
                .asString()
                .startsWith("p is " + tooLow + ", and must be " + enough);
        assertThat(Signatures.unversionedChanges(older, compile(role, members, enough)))
                .isEmpty();
    }

    private static SortedMap<String, String> recorded() throws Exception {
        SortedMap<String, String> texts = new TreeMap<>();
        try (Stream<Path> files = Files.list(RECORDED)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".txt")).toList()) {
                texts.put(file.getFileName().toString().replaceFirst("\\.txt$", ""), Files.readString(file));
            }
        }
        return texts;
    }

    private Collection<String> compile(String role, String members, String version) throws Exception {
        Path folder = Files.createTempDirectory(temporary, "api");
        Path classes = Files.createDirectory(folder.resolve("classes"));
        Path info = Files.writeString(
                folder.resolve("package-info.java"),
                "@org.osgi.annotation.bundle.Export @org.osgi.annotation.versioning.Version(\"%s\") package p;"
                        .formatted(version));
        Path type = Files.writeString(
                folder.resolve("T.java"),
                "package p; @org.osgi.annotation.versioning.%s public interface T { %s }".formatted(role, members));
        List<String> arguments = List.of("-proc:none", "-d", classes.toString(), info.toString(), type.toString());
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return Signatures.of(classes).values();
    }
}
