package io.tagwell.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Json;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Node-RED in {@code benchmarks/node-red}, with a flow from MQTT's {@code plant/#} to the table {@code readings}. */
public final class NodeRed implements Closeable {
    private static final Path MODULES = Distribution.CHECKOUT.resolve("benchmarks/node-red/node_modules");

    /** No editor, and a message passes between nodes without a turn of the event loop. */
    private static final String SETTINGS = """
            const { Pool } = require("pg");
            module.exports = {
                uiHost: "127.0.0.1", uiPort: %d, httpAdminRoot: false, flowFile: "flows.json", credentialSecret: false,
                telemetry: { enabled: false, updateNotification: false },
                externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
                logging: { console: { level: "warn" } },
                runtimeSyncDelivery: true,
                functionGlobalContext: {
                    pool: new Pool({ host: "127.0.0.1", port: %d, database: "%s", user: "%s", password: "%s" }),
                },
            };
            """;

    private static final String FLOW = """
            [{"id": "tab", "type": "tab"},
             {"id": "broker", "type": "mqtt-broker", "broker": "127.0.0.1", "port": %d, "clientid": "node-red",
              "protocolVersion": 4, "keepalive": 60, "cleansession": false, "autoConnect": true},
             {"id": "in", "z": "tab", "type": "mqtt in", "topic": "plant/#", "qos": "1", "datatype": "json",
              "broker": "broker", "inputs": 0, "wires": [["insert"]]},
             {"id": "insert", "z": "tab", "type": "function", "func": "collect(msg);", "outputs": 0, "wires": []},
             {"id": "ready", "z": "tab", "type": "http in", "url": "/ready", "method": "get", "wires": [["reply"]]},
             {"id": "reply", "z": "tab", "type": "http response", "wires": []}]
            """;

    /** One prepared statement takes a batch as arrays, while the next batch gathers. */
    private static final String BATCHING = """
            const { Date, Array } = globalThis;
            const pool = global.get("pool");
            const text = "INSERT INTO readings SELECT topic, to_timestamp(ms / 1000), n, temperature, running FROM"
                + " unnest($1::text[], $2::float8[], $3::int8[], $4::float8[], $5::bool[]) AS t(topic, ms, n, temperature, running)";
            const empty = () => Array.from({ length: 5 }, () => []);
            let columns = empty();
            let writing = false;
            function flush() {
                if (!writing && columns[0].length > 0) {
                    const values = columns;
                    columns = empty();
                    writing = true;
                    pool.query({ name: "insert", text, values })
                        .catch((error) => node.error(error))
                        .finally(() => { writing = false; });
                }
            }
            setInterval(flush, 50);
            globalThis.collect = ({ topic, payload }) => {
                columns[0].push(topic);
                columns[1].push(Date.now());
                columns[2].push(payload.n);
                columns[3].push(payload.temperature);
                columns[4].push(payload.running);
                if (columns[0].length >= 5000) {
                    flush();
                }
            };
            """;

    private final Server server;

    private NodeRed(Server server) {
        this.server = server;
    }

    /** Returns once the flow runs, which may be before it has subscribed. */
    public static NodeRed start(Path scratch, int brokerPort, int postgresPort, String database) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "node-red");
        int port = Mosquitto.freePort();
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("config")).resolve("node_modules"), MODULES);
        Path settings = Files.writeString(
                folder.resolve("config/settings.js"),
                SETTINGS.formatted(port, postgresPort, database, Postgres.USER, Postgres.PASSWORD));
        JsonNode flow = Json.parse(FLOW.formatted(brokerPort));
        ((ObjectNode) flow.get(3)).put("initialize", BATCHING);
        Files.writeString(folder.resolve("flows.json"), flow.toString());
        return new NodeRed(new Server(
                folder,
                port,
                "/ready",
                List.of(
                        "node",
                        "--max-semi-space-size=64",
                        MODULES.resolve("node-red/red.js").toString(),
                        "--no-telemetry",
                        "--userDir",
                        folder.toString(),
                        "--settings",
                        settings.toString())));
    }

    public String version() throws IOException {
        return Json.parse(Files.readString(MODULES.resolve("node-red/package.json")))
                .path("version")
                .asText();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
