package io.tagwell.launcher.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The first line is a bridge.config, and the rest type descriptions. A refusal writes nothing, and nothing leaves config/. */
class MigrationFuzzTest {

    static Stream<byte[]> seeds() {
        String subscriptions = "{'Bridges':{'b':{'config':{'Subscriptions':{"
                + "'a':{'Branch':'f/v','Domain':'w','TypeUri':'u:P','Topic':'[instance.site]/[[',"
                + "'SourceColumns':{'F':'u:flow.Data.Value','T':'u:flow.Time'}},"
                + "'b':{'InstanceUri':'u:P1','PropertyUri':'u:s'},'c':{'Mode':'Topic'},}}}}}\n";
        return Inputs.json(
                subscriptions,
                subscriptions
                        + "{'typeUri':'u:P','parentUri':'u:A','generation':3,'schema':[{'uri':'u:s','enumTypeUri':'u:E'},"
                        + "{'name':'f','typeUri':'u:F','fields':[{'name':'At','isTimeAxis':true},{'name':'Value'},{'name':'U'}]}]}",
                "{'bridges':{}}\n[{'typeUri':'E','kind':'enum','schema':[],'enumType':{'members':[{'key':'0','name':'x'}]}},"
                        + "{'typeUri':'R','kind':'relationship','schema':[],'endpoints':{'sourceTypes':['P']}},"
                        + "{'typeUri':'P','schema':[{'kind':'composite','typeUri':'C','fields':[{'name':'a'}]}],'deleted':false}]",
                "{'bridges':{'b':{'config':{'Subscriptions':{'a':{'Branch':'../x','Domain':'\u00e9'}}}}}}",
                "{'Bridges':[]} // old");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        Path root = Files.createTempDirectory("tagwell-fuzz");
        try {
            Path folder = Files.createDirectory(root.resolve("bridge"));
            Path home = root.resolve("home");
            Files.writeString(
                    folder.resolve("bridge.config"), Inputs.twoTexts(input).get(0));
            Files.writeString(
                    folder.resolve("types.json"), Inputs.twoTexts(input).get(1));
            try {
                Migration.run(folder, home);
            } catch (IOException refused) {
                assertThat(home).as(refused.toString()).doesNotExist();
                return;
            }
            for (Path file : all(root)) {
                if (Files.isRegularFile(file) && !file.startsWith(folder)) {
                    assertThat(file).startsWith(home.resolve("config"));
                    assertThat(LenientJson.object(file)).isNotEmpty();
                }
            }
        } finally {
            for (Path file : all(root)) {
                Files.delete(file);
            }
        }
    }

    private static List<Path> all(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.sorted(Comparator.reverseOrder()).toList();
        }
    }
}
