package io.tagwell.launcher.scaffold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.launcher.framework.Installation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginProjectTest {
    private final Installation installation =
            new Installation(Path.of("R&D <apps> ${x} 100%").toAbsolutePath());
    private final PluginProject example = new PluginProject(PluginKind.DESTINATION, "Example.File", null);

    @TempDir
    private Path folder;

    @Test
    void theDestinationHasUnderAHundredLines() throws IOException {
        example.writeTo(folder, installation);
        assertThat(Files.readAllLines(folder.resolve("src/main/java/example/file/FileDestinationFactory.java")))
                .hasSizeLessThan(100);
    }

    @Test
    void thePomNamesTheInstallationWhateverItsPathHolds() throws Exception {
        example.writeTo(folder, installation);
        String address = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("pom.xml").toFile())
                .getElementsByTagName("tagwell.repository")
                .item(0)
                .getTextContent();
        assertThat(Path.of(URI.create(address))).isEqualTo(installation.repository());
    }

    @Test
    void nothingIsOverwritten() throws IOException {
        Path ignored = Files.writeString(folder.resolve(".gitignore"), "mine");
        example.writeTo(folder, installation);
        Path pom = Files.writeString(folder.resolve("pom.xml"), "edited");
        assertThatThrownBy(() -> example.writeTo(folder, installation)).hasMessageContaining("is not empty");
        assertThat(ignored).hasContent("mine");
        assertThat(pom).hasContent("edited");
    }

    @ParameterizedTest
    @CsvSource({
        "Acme Lake,,--type",
        "Acme.\"Lake,,--type",
        "Acme.,,--type",
        "Acme.3D,,--type",
        "Acme.New,,cannot be acme.new",
        "Acme.Lake,../lake,--package",
        "Acme.Lake,java.lake,--package",
        "Acme.Lake,io.tagwell.api,--package"
    })
    void aNameThatWouldNotBuildIsRefused(String type, String javaPackage, String message) {
        assertThatThrownBy(() -> new PluginProject(PluginKind.SOURCE, type, javaPackage))
                .hasMessageContaining(message);
    }
}
