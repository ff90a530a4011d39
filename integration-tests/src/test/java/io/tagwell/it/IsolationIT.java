package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.buffer.Unpooled;
import io.netty.util.Version;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.it.plugins.faulty.FaultyDestination;
import io.tagwell.it.plugins.faulty.FaultyDestination.Fault;
import io.tagwell.it.plugins.libraries.OwnLibraries;
import io.tagwell.mqtt.fixture.Publisher;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A plugin's bugs and libraries reach only its own destinations. */
class IsolationIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Map<Fault, String> REASONS = Map.of(
            Fault.HANGS_IN_WRITE, "The plugin did not answer within 2 s. The plugin has left",
            Fault.NEVER_COMPLETES, "The plugin did not answer within 2 s",
            Fault.RETURNS_NULL, "NullPointerException",
            Fault.OVERFLOWS_THE_STACK, "StackOverflowError",
            Fault.MISSES_A_CLASS, "NoClassDefFoundError: org/example/Driver",
            Fault.LEAKS_AT_EVERY_TRY, "or the plugin is replaced. The plugin has left 100 threads running");

    @RegisterExtension
    final Hub hub = new Hub();

    @TempDir
    private Path folder;

    @Test
    void onlyTheFaultyDestinationsSufferAndTheyLoseNothing() throws Exception {
        ObjectNode bridge = (ObjectNode) Json.parse("{}");
        ObjectNode records = bridge.putObject("bridges");
        records.set("sound", FileRows.record(folder.resolve("sound"), "plant"));
        records.set("own", FileRows.record(folder.resolve("own"), "plant").put("type", "Test.Libraries"));
        for (Fault fault : Fault.values()) {
            ObjectNode record = FileRows.record(folder, "plant").put("type", "Test.Faulty");
            record.withObjectProperty("config").put("Fault", fault.name()).remove("File");
            records.set(id(fault), record);
        }
        hub.settings("{\"Broker\": {\"Anonymous\": {\"Publish\": [\"plant/#\"]}}}")
                .bridge(bridge.toString())
                .deploy("file.jar", FileRows.plugin("1.0.0"))
                .deploy("faulty.jar", PluginJars.build("org.example.faulty", "1.0.0", FaultyDestination.class))
                .deploy("own.jar", withOwnLibraries())
                .start();

        hub.rest().publish("plant/a", "first");
        REASONS.forEach((fault, reason) -> await(id(fault)).atMost(PATIENCE).untilAsserted(() -> {
            JsonNode status = hub.rest().status(id(fault));
            assertThat(status.path("error").asText()).contains(reason);
            assertThat(status.path("status").asText()).isEqualTo("ConnectionFault");
            assertThat(status.path("backlog").asInt()).isOne();
        }));

        // The hub's own Netty takes this, and its own Jackson answers the REST calls.
        try (Publisher device = new Publisher(hub.brokerPort())) {
            device.publish("plant/a", "second");
        }
        FileRows.awaitLines(folder.resolve("sound"), "first", "second");
        FileRows.awaitLines(folder.resolve("own"), "2.12.7 4.1.128.Final first", "2.12.7 4.1.128.Final second");
        assertThat(hub.rest().history("plant/a", "value")).hasSize(2);
        assertThat(hub.rest().status("sound").path("status").asText()).isEqualTo("Running");

        hub.awaitStatus(id(Fault.LEAKS_A_THREAD), "Running");
        hub.rest()
                .call("PUT", route(Fault.LEAKS_A_THREAD), "{\"enabled\": false}")
                .expect(200);
        hub.awaitLog("leaks_a_thread: The plugin has left 1 thread running after it was closed (forgotten)");

        for (Fault fault : REASONS.keySet()) {
            records.set(id(fault), FileRows.record(folder.resolve(id(fault)), "plant"));
        }
        hub.bridge(bridge.toString());
        REASONS.keySet().forEach(fault -> FileRows.awaitLines(folder.resolve(id(fault)), "first", "second"));

        // One destination still hangs in open, and another will in close.
        hub.stop();
    }

    private static String id(Fault fault) {
        return fault.name().toLowerCase(Locale.ROOT);
    }

    private static String route(Fault fault) {
        return "/api/destinations/" + id(fault);
    }

    private static byte[] withOwnLibraries() throws Exception {
        return PluginJars.build(
                "org.example.libraries",
                "1.0.0",
                OwnLibraries.class,
                "-includeresource: a.jar=%s, b.jar=%s, c.jar=%s"
                        .formatted(
                                Distribution.CHECKOUT.resolve("integration-tests/target/dependency/old-jackson.jar"),
                                jarOf(Unpooled.class),
                                jarOf(Version.class)),
                "Bundle-ClassPath: ., a.jar, b.jar, c.jar",
                "Import-Package: io.tagwell.api.*, *;resolution:=optional");
    }

    private static Path jarOf(Class<?> member) throws URISyntaxException {
        return Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
