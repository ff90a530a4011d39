package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.it.plugins.file.FileDestination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Sets up and reads {@link FileDestination}s. */
final class FileRows {
    static final String PLUGIN = "org.example.file";

    private FileRows() {}

    static byte[] plugin(String version, String... instructions) throws Exception {
        return PluginJars.build(PLUGIN, version, FileDestination.class, instructions);
    }

    /** A record with a raw subscription to {@code <name>/#} for each name. */
    static ObjectNode record(Path file, String... subscriptions) {
        ObjectNode record = (ObjectNode) Json.parse("{\"name\":\"a file\",\"type\":\"Test.File\"}");
        ObjectNode config = record.putObject("config").put("File", file.toString());
        for (String name : subscriptions) {
            config.withObjectProperty("Subscriptions")
                    .putObject(name)
                    .put("Mode", "Topic")
                    .put("TopicFilter", name + "/#")
                    .put("PayloadFormat", "Raw");
        }
        return record;
    }

    /** Waits until the file has these lines and no others, first deliveries in order. */
    static void awaitLines(Path file, String... lines) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            assertThat(file).exists();
            assertThat(Files.readAllLines(file).stream().distinct()).containsExactly(lines);
        });
    }
}
