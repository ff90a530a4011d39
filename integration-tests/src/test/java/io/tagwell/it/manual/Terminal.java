package io.tagwell.it.manual;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A reader's shell: its folder looks like a checkout whose {@code ./var} is the hub, and has the files that examples name. */
final class Terminal {
    /** Stops at the first failure, an HTTP error included, and answers prompts for a password. */
    private static final String SETUP = """
            set -euo pipefail
            PATH=$INSTALLATION/bin:$PATH
            tagwell() { command tagwell "$@" <<< 'a long password'; }
            curl() { command curl --fail-with-body --silent --show-error --noproxy '*' "$@"; }
            mosquitto_pub() { command mosquitto_pub -h 127.0.0.1 -p "$BROKER_PORT" "$@"; }
            mosquitto_sub() { command mosquitto_sub -h 127.0.0.1 -p "$BROKER_PORT" -W 60 "$@"; }
            """;

    private final Hub hub;
    private final Path folder;

    Terminal(Hub hub, Path folder) throws IOException {
        this.hub = hub;
        this.folder = folder;
        link("var", hub.home());
        link("admin.token", hub.home().resolve("config/admin.token"));
        link("host/distribution/target/tagwell", Distribution.FOLDER);
        Files.writeString(place("boiler.csv"), "Time;Flow\n01.07.2018 00:00;61,5\n01.07.2018 00:01;62,5\n");
        Files.writeString(place("Bridge/Settings/settings.config"), "{\"Atlas\": {\"Host\": \"localhost\"}}");
        Files.writeString(place("Bridge/Config/bridge.config"), """
                {"bridges": {"brg_000001": {"name": "uns", "type": "MQTT", "enabled": true, "config": {"Host": "localhost",
                  "Subscriptions": {"silos": {"Mode": "Type", "TypeUri": "urn:x:Silo", "Topic": "[instance.@name]"}}}}}}
                """);
    }

    /** The usual address and folders become this hub's and this folder's. */
    Output run(String script) throws IOException, InterruptedException {
        String local = script.replace("http://127.0.0.1:4571", hub.url())
                .replace("/var/lib/tagwell", "var")
                .replace("/srv/", "./");
        Map<String, String> environment = Map.of(
                "INSTALLATION", Distribution.FOLDER.toString(), "BROKER_PORT", Integer.toString(hub.brokerPort()));
        return Output.of(
                Distribution.command(Path.of("bash"), environment, "-c", SETUP + local)
                        .directory(folder.toFile()),
                Duration.ofMinutes(4));
    }

    private void link(String name, Path target) throws IOException {
        Files.createSymbolicLink(place(name), target);
    }

    private Path place(String name) throws IOException {
        Path path = folder.resolve(name);
        Files.createDirectories(path.getParent());
        return path;
    }
}
